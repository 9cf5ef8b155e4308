// Package normalize decides which differences between a state and the cloud are not drift.
//
// It has the provider's diff-suppression rules and ours, each small, named, and in its family's file.
package normalize

import (
	"slices"

	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// Pair is one value as a state has it, and as it is live.
type Pair struct{ State, Live value.Value }

// At follows a dotted path on both sides.
func (p Pair) At(path string) Pair { return Pair{p.State.At(path), p.Live.At(path)} }

// either reports whether test holds with the sides in one order or the other.
func (p Pair) either(test func(a, b value.Value) bool) bool {
	return test(p.State, p.Live) || test(p.Live, p.State)
}

// Difference is an attribute, a map entry or an item of a repeated block that is not the same on both sides.
type Difference struct {
	Pair
	Field *schema.Field
	// Path is dotted, from Resource.
	Path string
	// Unordered is set for a list whose order means nothing.
	Unordered bool
	// Key is the entry's key, in a map.
	Key string
	// Parent is the block item that holds it. Resource is the resource, or the pool inside a cluster.
	Parent, Resource Pair
	// SameProject reports whether a project's id and a number are one project.
	SameProject func(id, number string) bool
}

// Rule hides one kind of difference.
type Rule struct {
	Name string
	// Paths are dotted, and cover what lies under them. None covers everything.
	Paths []string
	Hides func(Difference) bool
	// Note, if set, says what is worth knowing of a hidden difference. It may return "".
	Note func(Difference) string
}

func (r Rule) covers(path string) bool {
	return len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, func(covered string) bool { return value.Within(path, covered) })
}

// Spec is how one resource type is compared.
type Spec struct {
	// Prepare brings an old state's shape up to date, and drops what its provider did not read.
	Prepare func(Pair) Pair
	Rules   []Rule
	// Notes tells what attributes that are not compared show.
	Notes func(Pair) []string
	// Keys names the attribute by which the items of a repeated block are paired. Other blocks pair by position.
	Keys map[string]string
	// Ordered has the lists whose order means something. In all others it does not, whatever the schema says.
	Ordered []string
	// Credentials are the free-form attributes whose entries are checked, by name and value, for secrets.
	Credentials []string
	// Switches are the blocks that mean something by being there, even empty.
	Switches []string
	// Secrets are the attributes to mask besides those that the schema marks.
	Secrets []string
	// Owned has the computed attributes that are compared all the same.
	Owned []string
	// Nested has the blocks that hold resources of another type, whose Spec applies inside them.
	Nested map[string]resource.Type
}

var specs = map[resource.Type]*Spec{}

// For returns a type's Spec.
func For(t resource.Type) *Spec { return specs[t] }

// Hider returns the first rule that hides the difference, or nil if it is drift.
func (s *Spec) Hider(d Difference) *Rule {
	for _, rules := range [][]Rule{s.Rules, commonRules} {
		for i, rule := range rules {
			if rule.covers(d.Path) && rule.Hides(d) {
				return &rules[i]
			}
		}
	}
	return nil
}

// AllRules returns the type's own rules and the common ones.
func (s *Spec) AllRules() []Rule { return slices.Concat(s.Rules, commonRules) }

// ItemKey returns the natural key of an item of a repeated block, or "" if it has none.
func (s *Spec) ItemKey(path string, item value.Value) string {
	key := item.Get(s.Keys[path]).Text()
	if s.Keys[path] == "group" { // groups of one name are common, one in each zone
		return groupKey(key)
	}
	if isLink(key) && s.Keys[path] == "name" {
		return resource.LastSegment(key)
	}
	return key
}

func always(Difference) bool { return true }

// added reports whether only the live side has a value.
func added(d Difference) bool { return d.State.IsEmpty() }

// synonyms hides a difference between two spellings of one setting.
func synonyms(one, other string) func(Difference) bool {
	return func(d Difference) bool {
		return d.either(func(a, b value.Value) bool { return a.Text() == one && b.Text() == other })
	}
}

// sameItems reports whether two lists match item for item in some order.
func sameItems(a, b []string, same func(a, b string) bool) bool {
	within := func(these, those []string) bool {
		return !slices.ContainsFunc(these, func(this string) bool {
			return !slices.ContainsFunc(those, func(that string) bool { return same(this, that) })
		})
	}
	return len(a) == len(b) && within(a, b) && within(b, a)
}

// moved words a change of a computed attribute, if the state has one.
func moved(p Pair, format func(from, to string) string) []string {
	if from, to := p.State.Text(), p.Live.Text(); from != "" && to != "" && from != to {
		return []string{format(from, to)}
	}
	return nil
}
