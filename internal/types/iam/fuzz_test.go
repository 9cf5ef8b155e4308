package iam

import (
	"slices"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

// No grant of a policy is lost, and the order of its bindings means nothing.
func FuzzPolicy(f *testing.F) {
	f.Add(`{"bindings": [{"role": "roles/a", "members": ["user:Ada@example.com", "deleted:group:b@example.com"]},
		{"role": "roles/a", "members": ["allUsers"], "condition": {"title": "t", "expression": "true"}},
		{"role": "roles/a_withcond_1f", "members": ["allUsers"]}],
		"auditConfigs": [{"service": "s", "auditLogConfigs": [{"logType": "DATA_READ", "exemptedMembers": ["a"]}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		entries := policyEntries(value.NewString(text))
		policy, err := value.Parse([]byte(text))
		if err != nil || policy.Kind() != value.Object {
			return
		}
		for _, g := range grantsOf(policy) {
			if !entries.Get(g.name()).IsSet() {
				t.Errorf("%q has no entry", g.name())
			}
			isWhole := g.role != "" && g.member != ""
			if isWhole && !grantPicker(policy)(g.id(nil, catalog.ID{})).Exists() {
				t.Errorf("%q is not found by its own id", g.name())
			}
		}
		bindings := slices.Clone(policy.Get("bindings").Items())
		slices.Reverse(bindings)
		reversed := value.NewString(policy.With("bindings", value.NewList(bindings...)).String())
		if !value.Equal(policyEntries(reversed), policyEntries(value.NewString(policy.String()))) {
			t.Errorf("reversed, its entries are %s", policyEntries(reversed))
		}
		stored := value.NewObject().With("policy_data", value.NewString(text))
		prepared := withHiddenConditions(normalize.Pair{Want: stored, Got: stored})
		after, _ := value.Parse([]byte(prepared.Want.Get("policy_data").Text()))
		if len(grantsOf(after)) != len(grantsOf(policy)) {
			t.Errorf("with its hidden conditions, it is %s", after)
		}
	})
}
