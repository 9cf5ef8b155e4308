package gate

import (
	"maps"
	"slices"
	"strings"

	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// A plan agrees with the cloud where the code says the live value. But it also does where the code
// leaves a computed attribute out or sets it to null, and that mends nothing. This file tells the two apart.

// plannedModule is a module's call, as a plan's configuration has it.
type plannedModule struct {
	inputs value.Value // expressions by variable
	// variables are its declarations, with their defaults.
	variables value.Value
	caller    *plannedModule
	// known remembers the scalars of each input, and of all of them under "".
	known map[string]scalars
}

// plannedBlock is a resource block, as a plan's configuration has it.
type plannedBlock struct {
	value.Value
	module *plannedModule
}

// says reports whether the code decides the value at a path, which the plan shows to be live.
// dynamic says whether --config shows a dynamic block on the way, of which a plan has no trace.
func (b plannedBlock) says(root *schema.Field, path value.Path, live value.Value, dynamic bool) bool {
	var decides func(block *schema.Field, expressions value.Value, path value.Path) bool
	decides = func(block *schema.Field, expressions value.Value, path value.Path) bool {
		field := block.Find(path[0].Name)
		written := expressions.Get(field.Name)
		switch {
		case !written.Exists():
			return !field.Computed || dynamic && mentions(live, b.module.allInputs())
		case written.Kind() == value.List:
			itemDecides := func(item value.Value) bool { return decides(field, item, path[1:]) }
			return len(path) == 1 || slices.ContainsFunc(written.Items(), itemDecides)
		default:
			return !field.Computed || written.Get("constant_value").IsSet() || b.module.yields(written, live)
		}
	}
	return b.Exists() && decides(root, b.Get("expressions"), path)
}

// yields reports whether an expression that is no constant can be seen to give the live value.
func (m *plannedModule) yields(expression, live value.Value) bool {
	references := expression.Get("references").Texts()
	ownInputs := func(reference string) bool {
		root, _, _ := strings.Cut(reference, ".")
		return slices.Contains([]string{"var", "local", "each", "count"}, root)
	}
	if len(references) > 0 && !slices.ContainsFunc(references, ownInputs) {
		return true // another resource's attribute
	}
	return mentions(live, m.drawnOn(expression)...)
}

// drawnOn returns the constants that an expression may draw on. A plan has no locals, so a
// reference to one may draw on any of the module's inputs.
func (m *plannedModule) drawnOn(expression value.Value) []scalars {
	sources := []scalars{scalarsOf(expression.Get("constant_value"))}
	for _, reference := range expression.Get("references").Texts() {
		parts := strings.FieldsFunc(reference, func(r rune) bool { return r == '.' || r == '[' })
		switch {
		case len(parts) < 2:
		case parts[0] == "var":
			sources = append(sources, m.input(parts[1]))
		case parts[0] == "local" || parts[0] == "each":
			return []scalars{m.allInputs()}
		}
	}
	return sources
}

func (m *plannedModule) input(name string) scalars {
	return m.remember(name, func() scalars {
		given := m.inputs.Get(name)
		switch {
		case !given.Exists():
			return scalarsOf(m.variables.Get(name).Get("default"))
		case m.caller == nil:
			return scalarsOf(given.Get("value"))
		default:
			return union(m.caller.drawnOn(given))
		}
	})
}

func (m *plannedModule) allInputs() scalars {
	return m.remember("", func() scalars {
		var inputs []scalars
		for _, name := range value.Names(m.inputs, m.variables) {
			if name != "" {
				inputs = append(inputs, m.input(name))
			}
		}
		return union(inputs)
	})
}

// remember keeps inputs that pass through many modules from being traced once for each way down.
func (m *plannedModule) remember(name string, trace func() scalars) scalars {
	if m.known == nil {
		m.known = map[string]scalars{}
	}
	if m.known[name] == nil {
		m.known[name] = trace()
	}
	return m.known[name]
}

// mentions reports whether live has any scalar, and each of them is in one of the sources.
func mentions(live value.Value, sources ...scalars) bool {
	wanted := scalarsOf(live)
	for text := range wanted {
		has := func(source scalars) bool { return source[text] || source[resource.LastSegment(text)] }
		if !slices.ContainsFunc(sources, has) {
			return false
		}
	}
	return len(wanted) > 0
}

// scalars is a set of the strings, numbers and booleans in some values, as text.
type scalars map[string]bool

func scalarsOf(v value.Value) scalars {
	found := scalars{}
	found.add(v)
	return found
}

func (s scalars) add(v value.Value) {
	if v.Text() != "" {
		s[resource.Relative(v.Text())] = true
	}
	for _, item := range v.Items() {
		s.add(item)
	}
	for _, m := range v.Members() {
		s.add(m.Value)
	}
}

func union(sets []scalars) scalars {
	all := scalars{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}
