package iam

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

func allGrants(t *catalog.Type, holder catalog.ID, policy value.Value) []catalog.Object {
	var objects []catalog.Object
	for _, g := range grantsOf(policy) {
		objects = append(objects, catalog.Object{ID: g.id(t, holder), Data: g.data()})
	}
	markNamesakes(objects)
	return objects
}

// partKey tells grants apart, or bindings, within one policy.
type partKey struct{ name, detail string }

func grantPicker(policy value.Value) catalog.Picker {
	grants := map[partKey]value.Value{}
	for _, g := range slices.Backward(grantsOf(policy)) {
		grants[partKey{g.name(), g.detail()}] = g.data()
	}
	return func(id catalog.ID) value.Value { return grants[partKey{id.Name, id.Detail}] }
}

// bindingPicker finds a binding even if it has lost all its members, as the provider does.
func bindingPicker(policy value.Value) catalog.Picker {
	members := map[partKey][]value.Value{}
	for _, g := range grantsOf(policy) {
		key := partKey{g.binding().name(), g.detail()}
		members[key] = append(members[key], value.NewString(g.member))
	}
	return func(id catalog.ID) value.Value {
		return value.NewObject().With("members", value.NewList(members[partKey{id.Name, id.Detail}]...))
	}
}

func policyPicker(policy value.Value) catalog.Picker {
	return func(catalog.ID) value.Value {
		return value.NewObject().With("policyData", value.NewString(policy.String()))
	}
}

// withHiddenConditions is for the kinds whose policy the provider reads in version 1. That version has a
// conditional binding as ROLE_withcond_HASH, so the live condition of that role and member stands in.
func withHiddenConditions(p normalize.Pair) normalize.Pair {
	const marker = "_withcond_"
	stored := p.Want.Get("policy_data").Text()
	if !strings.Contains(stored, marker) {
		return p
	}
	state, _ := value.Parse([]byte(stored))
	live, _ := value.Parse([]byte(p.Got.Get("policy_data").Text()))
	unmatched := slices.DeleteFunc(grantsOf(live), func(g grant) bool { return !g.condition.IsSet() })
	var bindings []value.Value
	for _, g := range grantsOf(state) {
		role, _, isHidden := strings.Cut(g.role, marker)
		isIt := func(other grant) bool { return other.role == role && other.member == g.member }
		i := slices.IndexFunc(unmatched, isIt)
		if isHidden && i >= 0 {
			g = unmatched[i]
			unmatched = slices.Delete(unmatched, i, i+1)
		}
		bindings = append(bindings, g.data().With("members", value.NewList(value.NewString(g.member))))
	}
	p.Want = p.Want.With("policy_data", value.NewString(state.With("bindings", value.NewList(bindings...)).String()))
	return p
}

// policyEntries has an entry for each grant and each kind of audit log, so that a report shows just what changed.
func policyEntries(policyData value.Value) value.Value {
	policy, _ := value.Parse([]byte(policyData.Text())) // the provider validates it, and an empty one grants nothing
	entries := map[string][]string{}
	for _, g := range grantsOf(policy) {
		granted := "granted"
		if g.detail() != "" {
			granted += " if " + g.detail()
		}
		entries[g.name()] = append(entries[g.name()], granted)
	}
	for _, config := range policy.Get("auditConfigs").Items() {
		for _, log := range config.Get("auditLogConfigs").Items() {
			name := "audit " + config.Get("service").Text() + " " + log.Get("logType").Text()
			entries[name] = append(entries[name], "logged")
			for _, member := range log.Get("exemptedMembers").Texts() {
				entries[name] = append(entries[name], "not for "+canonicalMember(member))
			}
		}
	}
	members := make([]value.Member, 0, len(entries))
	for name, texts := range entries {
		slices.Sort(texts)
		text := strings.Join(slices.Compact(texts), "; ")
		members = append(members, value.Member{Name: name, Value: value.NewString(text)})
	}
	return value.NewObject(members...)
}
