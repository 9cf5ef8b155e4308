package iam

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// SetPolicyMark is what the names of all methods that set a policy hold, in some case:
// SetIamPolicy, google.iam.admin.v1.SetIAMPolicy and storage.setIamPermissions.
const SetPolicyMark = "setiam"

// SetsPolicy reports whether an audit log's call sets a resource's policy.
func SetsPolicy(call value.Value) bool {
	return strings.Contains(strings.ToLower(call.Get("methodName").Text()), SetPolicyMark)
}

// audit takes the calls that log, in a list of deltas, one for which isOwn holds. Some services do not log what
// a call changed, and any of their calls that sets the policy then counts.
func (f family) audit(deltas string, isOwn func(id catalog.ID, delta value.Value) bool) catalog.Audit {
	return catalog.Audit{LoggedAs: f.holder.Audit.LoggedAs, Changes: func(id catalog.ID, call value.Value) bool {
		logged := call.At("serviceData.policyDelta")
		if !logged.Exists() {
			return SetsPolicy(call)
		}
		return slices.ContainsFunc(logged.Get(deltas).Items(), func(delta value.Value) bool { return isOwn(id, delta) })
	}}
}

func isMembersGrant(member catalog.ID, delta value.Value) bool {
	return grantIn(delta).name() == member.Name
}

func isBindingsGrant(binding catalog.ID, delta value.Value) bool {
	return grantIn(delta).binding().name() == binding.Name
}

// policyAudit takes every call that sets the policy, since its audit configuration is compared too.
func (f family) policyAudit() catalog.Audit {
	setsIt := func(_ catalog.ID, call value.Value) bool { return SetsPolicy(call) }
	return catalog.Audit{LoggedAs: f.holder.Audit.LoggedAs, Changes: setsIt}
}
