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

// audit takes the calls that add or remove a grant for which isOwn holds. Some services do not log which grants
// a call changed, and any of their calls that sets the policy then counts.
func (f family) audit(isOwn func(id catalog.ID, changed grant) bool) catalog.Audit {
	return catalog.Audit{LoggedAs: f.holder.Audit.LoggedAs, Changes: func(id catalog.ID, call value.Value) bool {
		delta := call.At("serviceData.policyDelta")
		if !delta.Exists() {
			return SetsPolicy(call)
		}
		return slices.ContainsFunc(delta.Get("bindingDeltas").Items(), func(change value.Value) bool {
			return isOwn(id, grantIn(change))
		})
	}}
}

func isMembersGrant(member catalog.ID, changed grant) bool { return changed.name() == member.Name }

func isBindingsGrant(binding catalog.ID, changed grant) bool {
	return changed.binding().name() == binding.Name
}

// policyAudit takes every call that sets the policy, since its audit configuration is compared too.
func (f family) policyAudit() catalog.Audit {
	setsIt := func(_ catalog.ID, call value.Value) bool { return SetsPolicy(call) }
	return catalog.Audit{LoggedAs: f.holder.Audit.LoggedAs, Changes: setsIt}
}
