package normalize

import (
	"fmt"

	"driftscan/internal/base/value"
)

// ForeignEntries is the rule for labels or annotations, of which Terraform owns only the keys in the code.
// Providers that work this way have an effective_ attribute. In older ones every key is owned.
func ForeignEntries(noun, own, effective string) Rule {
	return Rule{
		Name:  "foreign-" + noun,
		Why:   "Terraform leaves alone the " + noun + "s that its code does not have.",
		Paths: []string{own},
		Hides: func(d Difference) bool {
			state := d.Resource.Want
			return state.Get(effective).Exists() && !state.Get(own).Get(d.Key).IsSet()
		},
		Note: func(d Difference) string {
			state := d.Resource.Want
			isDefault := state.Get("terraform_labels").Get(d.Key).IsSet()
			if isDefault || value.Equal(state.Get(effective).Get(d.Key), d.Got) {
				return ""
			}
			return fmt.Sprintf("%s %q was set outside Terraform, which leaves it alone", noun, d.Key)
		},
		Examples: []Example{
			{
				State:  `{"a": "1"}`,
				Hidden: `{"a": "1", "b": "2"}`,
				Drift:  `{"b": "2"}`,
				Around: Settings{effective: "{}"},
			},
		},
	}
}

// LabelRules also compare the provider's default_labels, which only terraform_labels shows.
func LabelRules(own string) []Rule {
	onlyDefaults := Rule{
		Name:  "not-a-default-label",
		Why:   "Only the provider's `default_labels` are compared here. The resource's own have their attribute.",
		Paths: []string{"terraform_labels"},
		Hides: func(d Difference) bool {
			return !d.Want.IsSet() || d.Resource.Want.Get(own).Get(d.Key).IsSet()
		},
		Examples: []Example{{State: `{"a": "1"}`, Hidden: `{"a": "1", "b": "2"}`, Drift: `{"a": "2"}`}},
	}
	return []Rule{ForeignEntries("label", own, "effective_labels"), onlyDefaults}
}
