package readers

import (
	"cmp"
	"strings"
	"sync"

	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// table holds a type's exceptions, by dotted schema path.
type table map[string]field

// field says how an attribute or block is read. Its zero value takes the API's field of the same name.
type field struct {
	// from is a dotted API path below the enclosing block's object, or below the resource if it
	// starts with "/". "." is that object itself.
	from string
	// convert reshapes what from found, which may be absent. in is the resource's API object.
	convert func(found, in value.Value) value.Value
	// keptWithout is an API path like from. Where it is absent, the provider keeps the state's value.
	keptWithout string
	// never says why the provider does not read the field back.
	never string
	// identity marks a field that names the resource, and so comes from its id.
	identity bool
	// evenEmpty keeps a block whose object is {}, in a type that otherwise drops those.
	evenEmpty bool
	// copyOf marks a block that holds resources of another type, to be read as those are.
	copyOf resource.Type
}

// variant overrides part of a table for providers from before an attribute was added. A state
// does not name its provider's version, but the attributes that it has tell.
type variant struct {
	before string
	fields table
}

// Dialect reports whether a provider has a top-level attribute or block.
type Dialect func(attribute string) bool

// Reasons that several types share.
var (
	identity       = field{identity: true}
	providerOnly   = field{never: "it only steers the provider"}
	sentOnCreation = field{never: "it is sent on creation, and the API does not return it"}
)

var commonFields = table{"id": identity, "name": identity, "project": identity, "deletion_policy": providerOnly}

// step is a schema field joined with its table entry.
type step struct {
	*schema.Field
	field
	inner []step
}

type planKey struct {
	resource.Type
	variants uint
}

var plans sync.Map // planKey -> []step

func planFor(t resource.Type, dialect Dialect) []step {
	r, key := registered[t], planKey{Type: t}
	for i, v := range r.variants {
		if !dialect(v.before) {
			key.variants |= 1 << i
		}
	}
	if plan, ok := plans.Load(key); ok {
		return plan.([]step)
	}
	fields := commonFields.with(r.fields)
	for i, v := range r.variants {
		if key.variants&(1<<i) != 0 {
			fields = fields.with(v.fields)
		}
	}
	plan := compile(schema.Of(t), fields, "", r.keepsEmptyBlocks)
	plans.Store(key, plan)
	return plan
}

func compile(block *schema.Field, fields table, prefix string, keepEmpty bool) []step {
	steps := make([]step, len(block.Fields))
	for i, f := range block.Fields {
		s := step{Field: f, field: fields[strings.TrimPrefix(f.Path, prefix)]}
		s.from, s.evenEmpty = cmp.Or(s.from, camelCase(f.Name)), s.evenEmpty || keepEmpty
		if s.copyOf != "" {
			s.inner = compile(f, registered[s.copyOf].fields, f.Path+".", keepEmpty)
		} else {
			s.inner = compile(f, fields, prefix, keepEmpty)
		}
		steps[i] = s
	}
	return steps
}

func camelCase(snake string) string {
	words := strings.Split(snake, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// Flatten returns the object as a provider of that dialect would read it. What the API omits is
// absent, and what the provider would not read is unknown. Labels and taints are all that are live.
func (o Object) Flatten(dialect Dialect) value.Value {
	return flatten(planFor(o.ID.Type, dialect), o.Data, o.Data)
}

func flatten(steps []step, object, root value.Value) value.Value {
	members := make([]value.Member, 0, min(len(steps), len(object.Members())+2))
	for i := range steps {
		if v := steps[i].read(object, root); v.Exists() {
			members = append(members, value.Member{Name: steps[i].Name, Value: v})
		}
	}
	return value.NewObject(members...)
}

func (s *step) read(object, root value.Value) value.Value {
	switch {
	case s.identity || s.never != "":
		return value.NewUnknown("")
	case s.keptWithout != "" && !lookUp(s.keptWithout, object, root).IsSet():
		return value.NewUnknown(Omitted)
	}
	found := lookUp(s.from, object, root)
	if s.convert != nil {
		found = s.convert(found, root)
	}
	switch {
	case found.Kind() == value.Unknown:
		return found
	case !found.IsSet(), s.IsBlock() && !s.evenEmpty && len(found.Members())+len(found.Items()) == 0:
		return value.Value{}
	case s.IsBlock():
		if found.Kind() != value.List {
			found = value.NewList(found)
		} else if !s.evenEmpty {
			found = found.Filter(func(item value.Value) bool { return len(item.Members()) > 0 })
		}
		return found.Map(func(item value.Value) value.Value {
			if s.copyOf != "" {
				return flatten(s.inner, item, item)
			}
			return flatten(s.inner, item, root)
		})
	case s.Element == schema.Number && found.Kind() == value.String: // JSON has no 64-bit integers
		if number, ok := value.ParseNumber(found.Text()); ok {
			return number
		}
	case s.Element == schema.String && found.Kind() == value.Number:
		return value.NewString(found.Text())
	}
	return found
}

// Omitted is why a value is unknown when the API leaves out the object that would hold it.
const Omitted = "the API does not return it, and the provider then keeps the state's value"

func lookUp(path string, object, root value.Value) value.Value {
	switch {
	case path == ".":
		return object
	case path[0] == '/':
		return root.At(path[1:])
	default:
		return object.At(path)
	}
}

// NeverRead maps the type's settable attributes that are never compared to the reason.
func NeverRead(t resource.Type) map[string]string {
	reasons := map[string]string{}
	var collect func([]step)
	collect = func(steps []step) {
		for _, s := range steps {
			if s.never != "" && s.Settable() {
				reasons[s.Path] = s.never
			} else if s.copyOf == "" {
				collect(s.inner)
			}
		}
	}
	collect(planFor(t, func(string) bool { return true }))
	return reasons
}
