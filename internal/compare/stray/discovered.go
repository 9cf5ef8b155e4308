package stray

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// An object whose type has no reader has no id that code could be shown to give. An import block names it. Once the
// provider has read it, code also stands for it if that says just what the provider needs for an empty plan.

// AddDiscovered takes in an object that only the inventory shows.
func (x *Index) AddDiscovered(result *drift.Result, importID string) {
	s := &Stray{Result: result}
	x.add(s)
	if importID != "" {
		x.byImport[importKey{result.ID.Type.Name, importID}] = s
	}
}

// Reading is what the provider makes of such an object.
type Reading struct {
	Schema *schema.Field
	// Live is all that it reads, and Arguments what code must say.
	Live, Arguments value.Value
}

// Describe gives a discovered object its values.
func (x *Index) Describe(s *Stray, reading Reading) {
	s.reading, s.Attributes = reading, func() value.Value { return reading.Live }
	x.described[s.ID.Type] = append(x.described[s.ID.Type], s)
}

func (f Finder) findDescribed(t *catalog.Type, arguments, provider value.Value) []*Stray {
	return slices.DeleteFunc(slices.Clone(f.described[t]), func(s *Stray) bool {
		return !says(s.reading.Schema, f.withDefaults(s.reading.Schema, "region", arguments, provider), s.reading)
	})
}

// says reports whether a block's arguments have all that is needed, and nothing that is not live.
func says(block *schema.Field, arguments value.Value, r Reading) bool {
	return !slices.ContainsFunc(block.Fields, func(field *schema.Field) bool {
		written, needed, live := arguments.Get(field.Name), r.Arguments.Get(field.Name), r.Live.Get(field.Name)
		switch {
		case !written.IsSet() && written.Kind() != value.Unknown:
			return needed.IsSet() && !field.Computed
		case !field.IsBlock():
			return !isSame(field, written, needed) && !isSame(field, written, live)
		case written.Kind() != value.List || len(written.Items()) != len(needed.Items()):
			return true
		}
		for i, item := range written.Items() {
			inner := Reading{Arguments: needed.Items()[i], Live: needed.Items()[i]}
			if len(live.Items()) == 1 {
				inner.Live = live.First()
			}
			if !says(field, item, inner) {
				return true
			}
		}
		return false
	})
}

func isSame(field *schema.Field, written, live value.Value) bool {
	a, b := written.Text(), live.Text()
	switch {
	case !written.IsWhollyKnown():
		return false
	case a != "":
		return a == b || normalize.AreLinksToSame(a, b)
	case field.Shape == schema.Set:
		return value.Equal(written.Sorted(), live.Sorted())
	default:
		bothAreEmpty := written.IsEmpty() && live.IsEmpty()
		return bothAreEmpty || value.Equal(written, live)
	}
}
