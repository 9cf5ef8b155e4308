package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// Step leads to an element of a collection.
type Step struct {
	Key, Value cty.Value
	// ByValue is set where the element's place is not to be trusted, as in a set.
	ByValue bool
	// IsNew marks an element that is to be added. It needs a key only in a map.
	IsNew bool
}

// Named is the step to an attribute or a map's entry.
func Named(name string) Step { return Step{Key: cty.StringVal(name)} }

// Holding is the step to the item of a list or a set that has a value.
func Holding(item value.Value) Step { return Step{Value: ToCty(item), ByValue: true} }

// NewItem is the step to an item that a list or a set is to gain.
func NewItem() Step { return Step{IsNew: true} }

func (s Step) name() string {
	if s.Key == cty.NilVal {
		return ""
	}
	return textOf(s.Key)
}

// leadsTo reports whether the step is to an element.
func (s Step) leadsTo(element Step) bool {
	switch {
	case s.IsNew:
		return false
	case s.ByValue:
		return resembles(toValue(element.Value), toValue(s.Value))
	default:
		return s.name() == element.name()
	}
}

// resembles allows for the optional attributes that a type has filled in since a value was written.
func resembles(written, final value.Value) bool {
	if written.Kind() != value.Object {
		return value.Equal(written, final)
	}
	return !slices.ContainsFunc(written.Members(), func(m value.Member) bool {
		return m.Value.IsSet() && !resembles(m.Value, final.Get(m.Name))
	})
}

// child returns the element of a collection that a step leads to.
func child(collection cty.Value, step Step) (cty.Value, bool) {
	collection = unmarked(collection)
	switch {
	case !isSet(collection) || step.IsNew:
		return cty.NilVal, false
	case !step.ByValue && collection.Type().IsObjectType():
		if !collection.Type().HasAttribute(step.name()) {
			return cty.NilVal, false
		}
		return collection.GetAttr(step.name()), true
	case !step.ByValue && collection.CanIterateElements() && !collection.Type().IsSetType():
		found, problems := hcl.Index(collection, step.Key, nil)
		return found, !problems.HasErrors()
	}
	elements, _ := elementsOf(collection)
	i := slices.IndexFunc(elements, step.leadsTo)
	if i >= 0 {
		return elements[i].Value, true
	}
	return cty.NilVal, false
}

// descendant is child for several steps.
func descendant(in cty.Value, path []Step) (_ cty.Value, has bool) {
	for _, step := range path {
		if in, has = child(in, step); !has {
			return cty.NilVal, false
		}
	}
	return in, true
}
