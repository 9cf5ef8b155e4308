// Package normalize decides which differences between a state and the cloud are not drift.
//
// It is the engine for the provider's diff suppressions and for ours, and has the rules that many types share.
// A type's own rules are in its definition.
package normalize

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// Pair is one value as a state or the code wants it, and as it is live.
type Pair struct{ Want, Got value.Value }

// At follows a dotted path on both sides.
func (p Pair) At(path string) Pair { return Pair{p.Want.At(path), p.Got.At(path)} }

// Either reports whether test holds with the sides in one order or the other.
func (p Pair) Either(test func(a, b value.Value) bool) bool {
	return test(p.Want, p.Got) || test(p.Got, p.Want)
}

// Difference is an attribute, a map entry or an item of a repeated block that is not the same on both sides.
type Difference struct {
	Pair
	Field *schema.Field
	// Path is dotted, from Resource.
	Path string
	// Key is the entry's key, in a map.
	Key string
	// Unordered is set for a set, and for a list whose order means nothing.
	Unordered bool
	// Parent is the block item that holds it.
	Parent Pair
	// Resource is the whole resource, or the one that it holds inline, such as a cluster's pool.
	Resource Pair
	// Projects knows the numbers of projects.
	Projects *Projects
}

// Rule hides one kind of difference.
type Rule struct {
	Name string
	// Why is a sentence that --explain shows.
	Why string
	// Paths are dotted, and cover what lies under them. None covers everything.
	Paths []string
	Hides func(Difference) bool
	// Note, if set, says what is worth knowing of a hidden difference. It may return "".
	Note func(Difference) string
	// Google is set instead, to what Google did, for a value that it changes by itself. That gives a note
	// against the code too.
	Google Doing
	// Examples are run as tests. A rule needs at least one.
	Examples []Example
}

// Example shows a rule at work. Its values are JSON.
type Example struct {
	// Path is the rule's first, if it is left out.
	Path string
	// State is the state's value, and Hidden a live one that the rule hides.
	State, Hidden string
	// Drift is the nearest live value that is drift. It is left out if the rule hides every value.
	Drift string
	// Around has other settings that both sides have, by path.
	Around Settings
	// DriftAround has other settings under which even Hidden is drift.
	DriftAround Settings
}

// Settings has JSON values by dotted path.
type Settings map[string]string

func (r *Rule) covers(path string) bool {
	within := func(covered string) bool { return value.Within(path, covered) }
	return len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, within)
}

// Hider returns the first of a type's rules, or of the common ones, that hides the difference. It is nil for drift.
func Hider(own []Rule, d Difference) *Rule {
	for _, rules := range [][]Rule{own, Common} {
		for i := range rules {
			if rules[i].covers(d.Path) && rules[i].Hides(d) {
				return &rules[i]
			}
		}
	}
	return nil
}

// Projects tells a project's number from its id, and notes what it could not tell.
type Projects struct {
	// Numbers has those that were looked up, by id. One that is not to be had is "".
	Numbers map[string]string
	// Doubted has the ids that Same was asked about, and has no number for.
	Doubted []string
}

// Same reports whether an id and a number are one project. In doubt it says yes, and notes the id.
func (p *Projects) Same(id, number string) bool {
	known := p.Numbers[id]
	if known == "" {
		p.Doubted = append(p.Doubted, id)
	}
	return known == "" || known == number
}
