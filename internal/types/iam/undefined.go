package iam

import (
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// Grant is one on a resource whose type has no definition of its policy.
type Grant struct {
	// Name is the role, the member and the condition's title. Detail is the rest of the condition.
	Name, Detail string
	Risk         string
	// Owner is set if Google made it, and WhyNoEffect if it grants nothing.
	Owner, WhyNoEffect string

	binding string
}

// GrantsIn judges the grants of a single resource's policy. containers are as in catalog.Object.
func GrantsIn(policy value.Value, containers []string) []Grant {
	f := family{holder: catalog.Definition{Policy: new(catalog.Policy)}}
	holder := &catalog.Object{Containers: containers}
	var grants []Grant
	for _, g := range grantsOf(policy) {
		judged := Grant{Name: strings.Clone(g.name()), Detail: g.detail(), binding: strings.Clone(g.binding().name())}
		judged.Owner = f.owner(catalog.Object{Data: g.data(), Parent: holder})
		judged.WhyNoEffect, judged.Risk = g.whyNoEffect(), g.risk()
		grants = append(grants, judged)
	}
	return grants
}

// IsClaimedBy reports whether a member, a binding or a policy on the grant's resource stands for it.
func (g Grant) IsClaimedBy(typeName string, attributes value.Value) bool {
	claimed := grantIn(attributes)
	switch {
	case strings.HasSuffix(typeName, "_iam_policy"):
		return true
	case strings.HasSuffix(typeName, "_iam_binding"):
		return claimed.binding().name() == g.binding && claimed.detail() == g.Detail
	default:
		return claimed.name() == g.Name && claimed.detail() == g.Detail
	}
}
