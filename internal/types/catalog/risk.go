package catalog

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
)

// Risk is a kind of drift that lets someone in, or takes a protection off.
type Risk struct {
	// Phrase says in a few words what the live side does, such as "IAP is off".
	Phrase string
	// Paths has the attributes whose changes can bear it, with what lies above and under them.
	Paths []string
	// When is asked of each such change. For an unmanaged resource it is asked of the value at each path,
	// and the state's side is absent.
	When func(Change) bool
}

// Change is a value that differs, in the resource that has it.
type Change struct {
	normalize.Pair
	// Key is the entry's key, in a map.
	Key      string
	Resource normalize.Pair
}

// Protection is the risk that something was on in the state, and is off live. isOn is asked of whole resources.
func Protection(phrase string, isOn func(resource value.Value) bool, paths ...string) Risk {
	return Risk{Phrase: phrase, Paths: paths, When: func(c Change) bool {
		return c.Resource.Want.Exists() && isOn(c.Resource.Want) && !isOn(c.Resource.Got)
	}}
}

// Setting is the Protection that is on while the value at a path is neither empty nor false.
func Setting(phrase, path string) Risk {
	return Protection(phrase, func(resource value.Value) bool { return !resource.At(path).IsEmpty() }, path)
}

// OpenToTheWorld is the risk that a list of address ranges has gained the one that holds every address.
func OpenToTheWorld(phrase string, paths ...string) Risk {
	return Risk{Phrase: phrase, Paths: paths, When: func(c Change) bool { return GainsTheWorld(c.Pair) }}
}

// GainsTheWorld reports whether the live side has 0.0.0.0/0 or ::/0 at any depth, and the state's lacks that one.
func GainsTheWorld(change normalize.Pair) bool {
	return Gains(change, "0.0.0.0/0") || Gains(change, "::/0")
}

// Gains reports whether the live side has a text at any depth, and the state's does not.
func Gains(change normalize.Pair, text string) bool {
	isText := func(v value.Value) bool { return v.Text() == text }
	return change.Got.Contains(isText) && !change.Want.Contains(isText)
}

// RiskOfChange returns the phrase of the first risk that a change at a dotted path bears, or "".
func (t *Type) RiskOfChange(path string, change Change) string {
	overlaps := func(watched string) bool { return value.Nested(path, watched) }
	for _, risk := range t.Risks {
		if slices.ContainsFunc(risk.Paths, overlaps) && risk.When(change) {
			return risk.Phrase
		}
	}
	return ""
}

// RiskOfNew returns the phrase of the first risk that an unmanaged resource bears, or "".
func (t *Type) RiskOfNew(live value.Value) string {
	resource := normalize.Pair{Got: live}
	for _, risk := range t.Risks {
		for _, path := range risk.Paths {
			if risk.When(Change{Pair: resource.At(path), Resource: resource}) {
				return risk.Phrase
			}
		}
	}
	return ""
}
