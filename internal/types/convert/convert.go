// Package convert has the conversions from an API's values to the provider's that several types share.
package convert

import (
	"regexp"
	"strings"

	"driftscan/internal/base/value"
)

// Func reshapes what was found at an attribute's API field, which may be absent.
// object is the whole resource's API object.
type Func func(found, object value.Value) value.Value

// OrDefault puts a value in the place of one that is absent or empty.
func OrDefault(fallback value.Value) Func {
	return func(found, _ value.Value) value.Value {
		if found.IsEmpty() {
			return fallback
		}
		return found
	}
}

// OrText is OrDefault for a string.
func OrText(fallback string) Func { return OrDefault(value.NewString(fallback)) }

// OrNumber is OrDefault for a whole number.
func OrNumber(fallback int64) Func { return OrDefault(value.NewInt(fallback)) }

// Always keeps a block although the API omits its object.
var Always = OrDefault(value.NewObject())

// DropIfEmpty leaves out a block in which nothing is set.
func DropIfEmpty(found, _ value.Value) value.Value {
	if found.IsEmpty() {
		return value.Value{}
	}
	return found
}

// OnlyIf keeps a block while a flag inside it is on.
func OnlyIf(flag string) Func {
	return func(found, _ value.Value) value.Value {
		if !found.At(flag).True() {
			return value.Value{}
		}
		return found
	}
}

// IsPresent makes a flag of whether the API has the field.
func IsPresent(found, _ value.Value) value.Value { return value.NewBool(found.IsSet()) }

// Pluck turns a list of objects into a list of one member of each.
func Pluck(member string) Func {
	return func(found, _ value.Value) value.Value {
		return found.Map(func(item value.Value) value.Value { return item.Get(member) })
	}
}

// MapKey is where Entries puts each entry's key.
const MapKey = "@key"

// Entries turns an API's map of objects into the items of a block.
func Entries(byKey, _ value.Value) value.Value {
	var items []value.Value
	for _, m := range byKey.Members() {
		items = append(items, m.Value.With(MapKey, value.NewString(m.Name)))
	}
	return value.NewList(items...)
}

// Seconds takes the unit off a duration such as "60s".
func Seconds(duration, _ value.Value) value.Value {
	return value.NewString(strings.TrimSuffix(duration.Text(), "s"))
}

var computeVersion = regexp.MustCompile(`/compute/[a-zA-Z0-9]*/projects/`)

// Link rewrites a Compute link, or a list of them, to the API version that states have.
func Link(found, object value.Value) value.Value {
	switch {
	case found.Kind() == value.List:
		return found.Map(func(link value.Value) value.Value { return Link(link, object) })
	case found.Kind() != value.String || strings.Contains(found.Text(), "/compute/v1/"):
		return found
	default:
		return value.NewString(computeVersion.ReplaceAllString(found.Text(), "/compute/v1/projects/"))
	}
}
