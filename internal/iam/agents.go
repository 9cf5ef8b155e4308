package iam

import (
	"slices"
	"strings"

	"driftscan/internal/catalog"
)

// owner knows the grants that Google makes by itself.
func (f family) owner(o catalog.Object) string {
	g := grantIn(o.Data)
	if isServiceAgent(g.member) {
		return "Google, for one of its service agents"
	}
	if f.holder.Policy.Owner != nil {
		return f.holder.Policy.Owner(*o.Parent, g.role, g.member)
	}
	return ""
}

// isServiceAgent goes by whole domains. A customer can choose an account's name, and a project's id too.
func isServiceAgent(member string) bool {
	email, isAccount := strings.CutPrefix(member, "serviceAccount:")
	_, domain, _ := strings.Cut(strings.ToLower(email), "@")
	return isAccount && slices.Contains(agentDomains, domain)
}

var agentDomains = []string{
	"cloudbuild.gserviceaccount.com",
	"cloudservices.gserviceaccount.com",
	"gcp-sa-pubsub.iam.gserviceaccount.com",
	"serverless-robot-prod.iam.gserviceaccount.com",
}
