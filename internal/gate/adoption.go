package gate

import (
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
		switch written := expressions.Get(field.Name); {
		case !written.Exists():
			return !field.Computed || dynamic && mentions(b.module.allInputs(), live)
		case written.Kind() == value.List:
			return len(path) == 1 || slices.ContainsFunc(written.Items(), func(item value.Value) bool { return decides(field, item, path[1:]) })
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
	return mentions(m.valuesIn(expression), live)
}

// valuesIn returns the constants that an expression may draw on. A plan has no locals, so a
// reference to one may draw on any of the module's inputs.
func (m *plannedModule) valuesIn(expression value.Value) []value.Value {
	values := []value.Value{expression.Get("constant_value")}
	for _, reference := range expression.Get("references").Texts() {
		switch parts := strings.FieldsFunc(reference, func(r rune) bool { return r == '.' || r == '[' }); {
		case len(parts) < 2:
		case parts[0] == "var":
			values = append(values, m.input(parts[1])...)
		case parts[0] == "local" || parts[0] == "each":
			return m.allInputs()
		}
	}
	return values
}

func (m *plannedModule) input(name string) []value.Value {
	given := m.inputs.Get(name)
	switch {
	case !given.Exists():
		return []value.Value{m.variables.Get(name).Get("default")}
	case m.caller == nil:
		return []value.Value{given.Get("value")}
	default:
		return m.caller.valuesIn(given)
	}
}

func (m *plannedModule) allInputs() []value.Value {
	var values []value.Value
	for _, name := range value.Names(m.inputs, m.variables) {
		values = append(values, m.input(name)...)
	}
	return values
}

// mentions reports whether live has any scalar, and each of them is among the values.
func mentions(values []value.Value, live value.Value) bool {
	known, wanted := scalars(value.NewList(values...)), scalars(live)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(text string) bool {
		return !slices.Contains(known, text) && !slices.Contains(known, resource.LastSegment(text))
	})
}

func scalars(v value.Value) []string {
	var texts []string
	if v.Text() != "" {
		texts = append(texts, resource.Relative(v.Text()))
	}
	for _, item := range v.Items() {
		texts = append(texts, scalars(item)...)
	}
	for _, m := range v.Members() {
		texts = append(texts, scalars(m.Value)...)
	}
	return texts
}
