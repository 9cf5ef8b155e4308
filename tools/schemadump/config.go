package main

import (
	"fmt"
	"maps"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// settings are a configuration to try, by dotted path. A block's value is oneItem.
type settings map[string]cty.Value

var (
	oneItem = cty.True
	unset   = cty.NilVal
)

// with returns a copy that also has the other settings, which win.
func (s settings) with(others settings) settings {
	merged := settings{}
	maps.Copy(merged, s)
	maps.Copy(merged, others)
	return merged
}

func (s settings) has(path string) bool { return path == "" || s[path].Type() != cty.NilType }

// around returns the least configuration in which a field has a value: the blocks on its way, and what they require.
func around(root, field *schema.Field, v cty.Value) settings {
	set := settings{}
	var add func(*schema.Field)
	add = func(f *schema.Field) {
		if f == nil {
			return
		}
		if f != root {
			if set.has(f.Path) {
				return
			}
			set[f.Path] = sample(f, 1)
			add(root.Find(value.Above(f.Path)))
		}
		for _, inner := range f.Fields {
			if inner.Required {
				add(inner)
			}
		}
		for _, path := range f.RequiredWith {
			add(root.Find(path))
		}
	}
	add(root)
	if field != root {
		add(field)
		set[field.Path] = v
	}
	return set
}

// filled returns the least configuration in which a block has everything set.
func filled(root, block *schema.Field) settings {
	set := around(root, block, oneItem)
	block.Walk(func(inner *schema.Field) bool {
		if inner.Settable() {
			set[inner.Path] = sample(inner, 2)
		}
		return inner.Settable()
	})
	return set
}

// sample returns the nth value to try for a field. A flag is off but for the second.
func sample(field *schema.Field, n int) cty.Value {
	switch field.Element {
	case schema.Block:
		return oneItem
	case schema.Bool:
		return shaped(field, cty.BoolVal(n == 2))
	case schema.Number:
		return shaped(field, cty.NumberIntVal(int64(n)))
	case schema.String:
		return shaped(field, cty.StringVal(fmt.Sprintf("projects/probe/regions/us-central1/probes/probe-%d", n)))
	default:
		return unset
	}
}

// shaped returns the elements as a field holds them. A scalar or a map takes the first.
func shaped(field *schema.Field, elements ...cty.Value) cty.Value {
	switch field.Shape {
	case schema.List:
		return cty.ListVal(elements)
	case schema.Set:
		return cty.SetVal(elements)
	case schema.Map:
		return cty.MapVal(map[string]cty.Value{"probe": elements[0]})
	default:
		return elements[0]
	}
}

// object builds a value of an object type in which all but the settings is unset.
func object(t cty.Type, set settings) cty.Value { return objectAt("", t, set) }

func objectAt(prefix string, t cty.Type, set settings) cty.Value {
	members := map[string]cty.Value{}
	for name, memberType := range t.AttributeTypes() {
		members[name] = member(prefix+name, memberType, set)
	}
	return cty.ObjectVal(members)
}

func member(path string, t cty.Type, set settings) cty.Value {
	holdsObjects := t.IsCollectionType() && t.ElementType().IsObjectType()
	switch {
	case !set.has(path) && holdsObjects:
		return emptyCollection(t)
	case !set.has(path):
		return cty.NullVal(t)
	case t.IsObjectType():
		return objectAt(path+".", t, set)
	case !holdsObjects:
		return set[path]
	}
	item := objectAt(path+".", t.ElementType(), set)
	switch {
	case t.IsSetType():
		return cty.SetVal([]cty.Value{item})
	case t.IsMapType():
		return cty.MapVal(map[string]cty.Value{"probe": item})
	default:
		return cty.ListVal([]cty.Value{item})
	}
}

func emptyCollection(t cty.Type) cty.Value {
	switch {
	case t.IsSetType():
		return cty.SetValEmpty(t.ElementType())
	case t.IsMapType():
		return cty.MapValEmpty(t.ElementType())
	default:
		return cty.ListValEmpty(t.ElementType())
	}
}

// lookUp follows a dotted path through the first item of each block. It returns null where the way ends.
func lookUp(v cty.Value, path string) cty.Value {
	for name := range strings.SplitSeq(path, ".") {
		if isPresent(v) && v.Type().IsCollectionType() {
			v = v.AsValueSlice()[0]
		}
		if !isPresent(v) || !v.Type().IsObjectType() {
			return cty.NullVal(cty.String)
		}
		v = v.GetAttr(name)
	}
	return v
}

// isPresent reports whether a value is known, and neither null nor a collection of nothing.
func isPresent(v cty.Value) bool {
	if !v.IsKnown() || v.IsNull() {
		return false
	}
	return !v.Type().IsCollectionType() || v.LengthInt() > 0
}
