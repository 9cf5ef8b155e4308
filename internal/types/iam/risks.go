package iam

import (
	"slices"
	"strings"

	"driftscan/internal/types/catalog"
)

// danger is a kind of grant that is a risk.
type danger struct {
	phrase string
	in     func(role, member string) bool
}

var dangers = []danger{
	{"grants access to everyone", func(_, member string) bool { return member == "allUsers" }},
	{"grants access to every Google account", func(_, member string) bool { return member == "allAuthenticatedUsers" }},
	{"grants the owner role", hasRole("owner")},
	{"grants the editor role", hasRole("editor")},
	{"grants a role that can grant others", hasRole(
		"resourcemanager.projectIamAdmin", "resourcemanager.folderIamAdmin", "resourcemanager.folderAdmin",
		"resourcemanager.organizationAdmin", "iam.securityAdmin", "iam.roleAdmin",
	)},
	{"grants a role that can act as a service account", hasRole(
		"iam.serviceAccountAdmin", "iam.serviceAccountKeyAdmin", "iam.serviceAccountTokenCreator",
	)},
}

// hasRole takes the names of predefined roles, without "roles/".
func hasRole(names ...string) func(role, member string) bool {
	return func(role, member string) bool {
		name, isPredefined := strings.CutPrefix(role, "roles/")
		return isPredefined && slices.Contains(names, name) && !isDeleted(member)
	}
}

// risk returns the phrase of the grant's first danger, or "".
func (g grant) risk() string {
	for _, d := range dangers {
		if d.in(g.role, g.member) {
			return d.phrase
		}
	}
	return ""
}

// risksAt makes a risk of each danger, in the grants that gained finds in a change.
func risksAt(path string, gained func(catalog.Change) []grant) []catalog.Risk {
	risks := make([]catalog.Risk, len(dangers))
	for i, d := range dangers {
		risks[i] = catalog.Risk{Phrase: d.phrase, Paths: []string{path}, When: func(change catalog.Change) bool {
			return slices.ContainsFunc(gained(change), func(g grant) bool { return d.in(g.role, g.member) })
		}}
	}
	return risks
}

var memberRisks = risksAt("member", func(change catalog.Change) []grant {
	return []grant{grantIn(change.Resource.Got)}
})

var bindingRisks = risksAt("members", func(change catalog.Change) []grant {
	had := map[string]bool{}
	for _, member := range change.Want.Texts() {
		had[canonicalMember(member)] = true
	}
	var gained []grant
	for _, member := range change.Got.Texts() {
		if !had[canonicalMember(member)] {
			gained = append(gained, grant{role: change.Resource.Want.Get("role").Text(), member: member})
		}
	}
	return gained
})

var policyRisks = risksAt("policy_data", func(change catalog.Change) []grant {
	words := strings.Fields(change.Key)
	if !change.Got.Exists() || len(words) < 2 {
		return nil
	}
	return []grant{{role: words[0], member: words[1]}}
})
