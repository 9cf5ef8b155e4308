package ignore

import (
	"maps"
	"slices"

	"driftscan/internal/base/value"
)

// labelTree holds rules by the labels that they ask for, one level for each label, in the order of the keys.
// A resource's labels lead to the rules that they satisfy, and no other rule is tried.
type labelTree struct {
	// rules are those that ask for no further label.
	rules []*compiled
	// values has the globs for each key's value. Where one ends, the next level begins.
	values map[string]*globTree
}

func (t *labelTree) add(rule *compiled) {
	for _, key := range slices.Sorted(maps.Keys(rule.Labels)) {
		if t.values == nil {
			t.values = map[string]*globTree{}
		}
		if t.values[key] == nil {
			t.values[key] = new(globTree)
		}
		end := t.values[key].placeFor(parseGlob(rule.Labels[key]))
		if end.furtherLabels == nil {
			end.furtherLabels = new(labelTree)
		}
		t = end.furtherLabels
	}
	t.rules = append(t.rules, rule)
}

// satisfiedBy returns the rules whose labels are all among a resource's.
func (t *labelTree) satisfiedBy(labels value.Value) []*compiled {
	rules := slices.Clone(t.rules)
	for _, label := range labels.Members() {
		globs := t.values[label.Name]
		if globs == nil {
			continue
		}
		for _, place := range globs.start().read(label.Value.Text(), false) {
			if place.furtherLabels != nil {
				rules = append(rules, place.furtherLabels.satisfiedBy(labels)...)
			}
		}
	}
	return rules
}
