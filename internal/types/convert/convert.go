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

// Omitted is the value of an attribute whose API object is left out.
var Omitted = value.NewUnknown(value.Omitted,
	"the API does not return it, and the provider then keeps the state's value")

func orDefault(fallback value.Value) Func {
	return func(found, _ value.Value) value.Value {
		if found.IsEmpty() {
			return fallback
		}
		return found
	}
}

// OrText puts a string in the place of what is absent or empty.
func OrText(fallback string) Func { return orDefault(value.NewString(fallback)) }

// OrNumber is OrText for a whole number.
func OrNumber(fallback int64) Func { return orDefault(value.NewInt(fallback)) }

// Always keeps a block although the API omits its object.
var Always = orDefault(value.NewObject())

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

// Equals makes a flag of whether the API's field has a text.
func Equals(text string) Func {
	return func(found, _ value.Value) value.Value { return value.NewBool(found.Text() == text) }
}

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

// EachText changes a string, or those of a list.
func EachText(change func(string) string) Func {
	one := func(v value.Value) value.Value {
		if v.Kind() != value.String {
			return v
		}
		return value.NewString(change(v.Text()))
	}
	return func(found, _ value.Value) value.Value {
		if found.Kind() == value.List {
			return found.Map(one)
		}
		return one(found)
	}
}

var computeVersion = regexp.MustCompile(`/compute/[a-zA-Z0-9]*/projects/`)

// Link rewrites a Compute link, or a list of them, to the API version that states have.
var Link = EachText(func(link string) string {
	if strings.Contains(link, "/compute/v1/") {
		return link
	}
	return computeVersion.ReplaceAllString(link, "/compute/v1/projects/")
})
