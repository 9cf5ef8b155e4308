package iam

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

// WithTypes returns the definitions, each followed by those of the types that manage its policy, if it has one.
func WithTypes(definitions []catalog.Definition) []catalog.Definition {
	references := grantReferences(definitions)
	var all []catalog.Definition
	for _, definition := range definitions {
		all = append(all, definition)
		if definition.Policy != nil {
			all = append(all, typesOf(definition, references)...)
		}
	}
	return all
}

// grantReferences returns the entries that let a grant's member and role refer to other resources.
func grantReferences(definitions []catalog.Definition) catalog.Attributes {
	var members, roles []string
	for _, definition := range definitions {
		if definition.InGrants.Member != "" {
			members = append(members, definition.Name+"."+definition.InGrants.Member)
		}
		if definition.InGrants.Role != "" {
			roles = append(roles, definition.Name+"."+definition.InGrants.Role)
		}
	}
	return catalog.Attributes{"member": catalog.Refers(members...), "role": catalog.Refers(roles...)}
}

func typesOf(holder catalog.Definition, references catalog.Attributes) []catalog.Definition {
	f := family{holder: holder, policies: collectionOf(holder), stem: holder.Name, attribute: holder.Policy.Attribute}
	member := f.member(references)
	member.Source.Parts.All = allGrants
	definitions := []catalog.Definition{member, f.binding(), f.policy()}
	if holder.Policy.AuditConfigs {
		definitions = append(definitions, f.auditConfig())
	}
	for _, stem := range slices.Sorted(maps.Keys(holder.Policy.Aliases)) {
		f.stem, f.attribute = stem, holder.Policy.Aliases[stem]
		definitions = append(definitions, f.member(references), f.binding(), f.policy())
	}
	return definitions
}

// collectionOf asks for policy version 3, since older versions hide conditions.
func collectionOf(holder catalog.Definition) *catalog.Collection {
	policy, holders := holder.Policy, holder.Source.Collection
	policies := &catalog.Collection{
		API:            holders.API,
		Layout:         catalog.PolicyOfParent,
		Permissions:    []string{policy.Permission},
		NotInInventory: holders.NotInInventory,
		URL:            cmp.Or(policy.URL, "{path}:getIamPolicy"),
		Items:          "bindings",
	}
	switch {
	case !policy.ByPost:
		policies.Query = url.Values{cmp.Or(policy.VersionParameter, catalog.PolicyVersionParameter): {"3"}}
	case policy.VersionParameter != "":
		policies.Query, policies.Body = url.Values{policy.VersionParameter: {"3"}}, value.MustParse(`{}`)
	default:
		policies.Body = value.MustParse(`{"options": {"requestedPolicyVersion": 3}}`)
	}
	return policies
}

// family is the three types whose names start with one stem.
type family struct {
	holder   catalog.Definition
	policies *catalog.Collection
	stem     string
	// attribute names the holder in these types.
	attribute string
}

var lastPlaceholder = regexp.MustCompile(`\{\w+\}$`)

// definition has what the three types share. idEnd is what follows the resource in an id.
func (f family) definition(suffix, idEnd string, picker func(value.Value) catalog.Picker) catalog.Definition {
	path := lastPlaceholder.ReplaceAllString(f.holder.Identity.Path, "{"+f.attribute+"}")
	return catalog.Definition{
		Name:     f.stem + suffix,
		Optional: f.holder.Optional,
		Identity: catalog.Identity{
			Path:      path + "/" + catalog.WholeName,
			Report:    cmp.Or(f.holder.Policy.Resource, path) + idEnd,
			Worldwide: f.holder.Identity.Worldwide,
		},
		Source: catalog.Source{Collection: f.policies, Parent: f.holder.Name, Parts: &catalog.Parts{Picker: picker}},
		Code:   catalog.Code{File: cmp.Or(f.holder.Code.File, "iam")},
	}
}

// holderOf returns the id of the resource that a grant is on, finished as that resource's type would.
func (f family) holderOf(id catalog.ID) catalog.ID {
	holder := id.ParentID()
	resolve := f.holder.Identity.Resolve
	if resolve != nil {
		holder = resolve(holder, value.Value{})
	}
	return holder
}

func (f family) identifyByGrant(definition *catalog.Definition) {
	definition.Identity.Resolve = func(id catalog.ID, attributes value.Value) catalog.ID {
		return grantIn(attributes).id(id.Type, f.holderOf(id))
	}
}

func (f family) member(references catalog.Attributes) catalog.Definition {
	member := f.definition("_iam_member", " "+catalog.WholeName, grantPicker)
	f.identifyByGrant(&member)
	member.Identity.Reads = []string{"role", "member", "condition"}
	member.Attributes = references
	member.Rules = []normalize.Rule{emailCase("member", `"user:Ada@example.com"`, `"user:ada@example.com"`)}
	member.Risks = memberRisks
	member.Audit = f.audit("bindingDeltas", isMembersGrant)
	member.Claims = func(managed catalog.ManagedResource) []catalog.Claim {
		holder := managed.ID.ParentID()
		return []catalog.Claim{{Object: grantIn(managed.State).id(holder.Type.Grants(), holder)}}
	}
	member.Owner, member.Removal = f.owner, f.removal
	member.Implicit = func(o catalog.Object) bool {
		g, implicit := grantIn(o.Data), f.holder.Policy.Implicit
		return implicit != nil && implicit(o.ID.ParentID(), g.role, g.member)
	}
	member.WhyNoEffect = func(o catalog.Object) string { return grantIn(o.Data).whyNoEffect() }
	member.Code.Label, member.Code.Distinction, member.Code.Tidy = label, distinction, checkImportable
	member.Code.NeedsProviderProject = f.holder.Policy.ImportLacksProject
	return member
}

func (f family) binding() catalog.Definition {
	binding := f.definition("_iam_binding", " "+catalog.WholeName, bindingPicker)
	f.identifyByGrant(&binding)
	binding.Identity.Reads = []string{"role", "condition"}
	binding.Attributes = catalog.Attributes{
		"role":      {Never: "it names the binding"},
		"condition": {Never: "it names the binding"},
		"members":   {Accepts: areAllThere},
	}
	binding.Rules = []normalize.Rule{emailCase("members", `["user:Ada@example.com"]`, `["user:ada@example.com"]`)}
	binding.Risks = bindingRisks
	binding.Audit = f.audit("bindingDeltas", isBindingsGrant)
	binding.Claims = claimGrantsOfBinding
	return binding
}

func (f family) policy() catalog.Definition {
	policy := f.definition("_iam_policy", "", policyPicker)
	policy.Identity.Resolve = func(id catalog.ID, _ value.Value) catalog.ID {
		return f.holderOf(id).Child(id.Type, "policy")
	}
	policy.Attributes = catalog.Attributes{"policy_data": {Entries: policyEntries}}
	policy.Prepare = withHiddenConditions
	policy.Risks = append(slices.Clip(policyRisks), policyAuditRisk)
	policy.Audit = f.policyAudit()
	policy.Claims = claimAllParts
	return policy
}

func claimGrantsOfBinding(binding catalog.ManagedResource) []catalog.Claim {
	holder := binding.ID.ParentID()
	var claims []catalog.Claim
	for _, o := range binding.LiveChildren(holder, holder.Type.Grants()) {
		if grantIn(o.Data).binding().is(binding.ID) {
			claims = append(claims, catalog.Claim{Object: o.ID})
		}
	}
	return claims
}

// claimAllParts claims the holder's grants and its audit configurations.
func claimAllParts(managed catalog.ManagedResource) []catalog.Claim {
	holder := managed.ID.ParentID()
	var claims []catalog.Claim
	for _, t := range holder.Type.Children {
		if t.ListsAllParts() {
			for _, o := range managed.LiveChildren(holder, t) {
				claims = append(claims, catalog.Claim{Object: o.ID})
			}
		}
	}
	return claims
}

func emailCase(path, state, live string) normalize.Rule {
	return normalize.Rule{
		Name:     "email-case",
		Why:      "IAM compares email addresses without case.",
		Paths:    []string{path},
		Hides:    normalize.EachString(func(a, b string) bool { return canonicalMember(a) == canonicalMember(b) }),
		Examples: []normalize.Example{{State: state, Hidden: live, Drift: `null`}},
	}
}
