package normalize

import (
	"fmt"

	"driftscan/internal/value"
)

// foreignEntries is the rule for labels or annotations in providers that own only the keys in
// the configuration. Those have an effective_ attribute; in older ones, every key is owned.
func foreignEntries(noun, own, effective string) Rule {
	return Rule{
		Name: "foreign-" + noun, Paths: []string{own},
		Hides: func(d Difference) bool {
			return d.Resource.State.Get(effective).Exists() && !d.Resource.State.Get(own).Get(d.Key).IsSet()
		},
		Note: func(d Difference) string {
			state := d.Resource.State
			if state.Get("terraform_labels").Get(d.Key).IsSet() || value.Equal(state.Get(effective).Get(d.Key), d.Live) {
				return ""
			}
			return fmt.Sprintf("%s %q was set outside Terraform, which leaves it alone", noun, d.Key)
		},
	}
}

// labelRules also compare the provider's default_labels, which only terraform_labels shows.
func labelRules(own string) []Rule {
	return []Rule{
		foreignEntries("label", own, "effective_labels"),
		{Name: "not-a-default-label", Paths: []string{"terraform_labels"}, Hides: func(d Difference) bool {
			return !d.State.IsSet() || d.Resource.State.Get(own).Get(d.Key).IsSet()
		}},
	}
}

var defaultLabels = []string{"terraform_labels"}
