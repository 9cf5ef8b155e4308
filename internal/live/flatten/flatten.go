// Package flatten reads an API object into the provider's schema shape, as the provider would.
//
// The schema drives it: most attributes are the API's camelCase field in snake_case, and a type's definition
// has the rest.
package flatten

import (
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/schema"
)

// Dialect reports whether a provider has a top-level attribute or block.
type Dialect func(attribute string) bool

// Newest is the dialect of a provider that has every attribute.
func Newest(string) bool { return true }

// DialectOf returns the dialect of the provider that stored a resource.
func DialectOf(state value.Value) Dialect {
	return func(attribute string) bool { return state.Get(attribute).Exists() }
}

// Object returns a live resource as a provider of that dialect would read it. What the API omits is absent, and
// what the provider would not read is unknown. Labels and taints are all that are live.
func Object(o catalog.Object, dialect Dialect) value.Value {
	return readItem(Plan(o.ID.Type, dialect), o.Data, o.Data)
}

// readItem reads one item of a block from its API object. root is the resource's, for paths that start with "/".
func readItem(steps []Step, object, root value.Value) value.Value {
	members := make([]value.Member, 0, min(len(steps), len(object.Members())+2))
	for i := range steps {
		v := steps[i].read(object, root)
		if v.Exists() {
			members = append(members, value.Member{Name: steps[i].Field.Name, Value: v})
		}
	}
	return value.NewObject(members...)
}

func (s *Step) read(object, root value.Value) value.Value {
	switch {
	case s.IsIdentity || s.Never != "":
		return value.Unread()
	case s.KeptWithout != "" && !lookUp(s.KeptWithout, object, root).IsSet():
		return convert.Omitted
	}
	found := lookUp(s.From, object, root)
	if s.Convert != nil {
		found = s.Convert(found, root)
	}
	switch {
	case found.Kind() == value.Unknown:
		return found
	case !found.IsSet():
		return value.Value{}
	case s.Field.IsBlock():
		return s.readBlock(found, root)
	case s.Field.Element == schema.Number && found.Kind() == value.List:
		return found.Map(s.coerce)
	default:
		return s.coerce(found)
	}
}

func (s *Step) readBlock(found, root value.Value) value.Value {
	if !s.EvenEmpty && len(found.Members())+len(found.Items()) == 0 {
		return value.Value{}
	}
	if found.Kind() != value.List {
		found = value.NewList(found)
	} else if !s.EvenEmpty {
		found = found.Filter(func(item value.Value) bool { return len(item.Members()) > 0 })
	}
	return found.Map(func(item value.Value) value.Value {
		if s.Holds != "" {
			return readItem(s.Inner, item, item)
		}
		return readItem(s.Inner, item, root)
	})
}

// coerce gives a scalar the schema's type. APIs spell 64-bit integers as strings.
func (s *Step) coerce(found value.Value) value.Value {
	switch {
	case s.Field.Element == schema.Number && found.Kind() == value.String:
		if number, ok := value.ParseNumber(found.Text()); ok {
			return number
		}
	case s.Field.Element == schema.String && found.Kind() == value.Number:
		return value.NewString(found.Text())
	}
	return found
}

// lookUp follows a path in the form of catalog.Attribute's From.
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
