package readers

import (
	"maps"
	"regexp"
	"strings"

	"driftscan/internal/value"
)

// Conversions that several types share. Each is a field's convert function, or makes one.

type conversion = func(found, in value.Value) value.Value

func orDefault(fallback value.Value) conversion {
	return func(found, _ value.Value) value.Value {
		if found.IsEmpty() {
			return fallback
		}
		return found
	}
}

func orText(fallback string) conversion { return orDefault(value.NewString(fallback)) }

// always keeps a block although the API omits its object.
var always = orDefault(value.NewObject())

func dropIfEmpty(found, _ value.Value) value.Value {
	if found.IsEmpty() {
		return value.Value{}
	}
	return found
}

// onlyIf keeps a block while a flag inside it is on.
func onlyIf(flag string) conversion {
	return func(found, _ value.Value) value.Value {
		if !found.At(flag).True() {
			return value.Value{}
		}
		return found
	}
}

func isPresent(found, _ value.Value) value.Value { return value.NewBool(found.IsSet()) }

// pluck turns a list of objects into a list of one member of each.
func pluck(member string) conversion {
	return func(found, _ value.Value) value.Value {
		return found.Map(func(item value.Value) value.Value { return item.Get(member) })
	}
}

func seconds(duration, _ value.Value) value.Value {
	return value.NewString(strings.TrimSuffix(duration.Text(), "s"))
}

var computeVersion = regexp.MustCompile(`/compute/[a-zA-Z0-9]*/projects/`)

// v1Link rewrites a Compute link, or a list of them, to the API version that states have.
func v1Link(found, in value.Value) value.Value {
	switch {
	case found.Kind() == value.List:
		return found.Map(func(link value.Value) value.Value { return v1Link(link, in) })
	case found.Kind() != value.String || strings.Contains(found.Text(), "/compute/v1/"):
		return found
	default:
		return value.NewString(computeVersion.ReplaceAllString(found.Text(), "/compute/v1/projects/"))
	}
}

var link = field{convert: v1Link}

// with returns a table of the entries of all, later ones winning.
func (t table) with(more ...table) table {
	merged := maps.Clone(t)
	for _, part := range more {
		maps.Copy(merged, part)
	}
	return merged
}
