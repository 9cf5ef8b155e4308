package schema

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
)

// Zero returns what the provider reads for a field that the API omits.
func (f *Field) Zero() value.Value {
	switch {
	case f.Shape == Map:
		return value.NewObject()
	case f.Shape == Object:
		return value.NewNull()
	case f.Shape != Scalar:
		return value.NewList()
	case f.Element == Bool:
		return value.NewBool(false)
	case f.Element == Number:
		return value.NewInt(0)
	default:
		return value.NewString("")
	}
}

// Accepts reports whether a configuration may give the attribute this value.
func (f *Field) Accepts(v value.Value) bool {
	if v.IsEmpty() {
		return !f.RefusesEmpty
	}
	return len(f.Allowed) == 0 || !slices.ContainsFunc(append(v.Texts(), v.Text()), f.isOutsideEnum)
}

func (f *Field) isOutsideEnum(text string) bool {
	matches := func(allowed string) bool { return strings.EqualFold(allowed, text) }
	return text != "" && !slices.ContainsFunc(f.Allowed, matches)
}

// Chosen reports whether a live value is one that someone set, and not a default. Nothing tells
// the default of what is computed, which the server fills in, but a flag is off unless set.
func (f *Field) Chosen(live value.Value) bool {
	switch {
	case !f.Settable() || live.IsEmpty():
		return false
	case f.IsBlock():
		return slices.ContainsFunc(f.Items(live), func(item value.Value) bool {
			return slices.ContainsFunc(f.Fields, func(inner *Field) bool {
				filledIn := f.Computed && inner.Element == String && inner.Required
				return !filledIn && inner.Chosen(item.Get(inner.Name))
			})
		})
	default:
		isDefault := value.Equal(live, f.Default) || strings.HasSuffix(live.Text(), "UNSPECIFIED")
		isNotFilledIn := !f.Computed || live.True()
		return isNotFilledIn && !isDefault
	}
}
