package iam

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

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
	project, isOfProject := strings.CutSuffix(domain, ".iam.gserviceaccount.com")
	return isAccount && (domain == "cloudservices.gserviceaccount.com" || isOfProject && isAgentProject(project))
}

// agentProjects has the projects in which Google keeps its service agents, one to a line. They are those of
// Google's list of service agents, as Cloud Foundation Fabric had it in July 2026, and Firebase's own.
//
//go:embed agent_projects.txt
var agentProjects string

var agentProjectList = sync.OnceValue(func() []string { return strings.Fields(agentProjects) })

func isAgentProject(project string) bool { return slices.Contains(agentProjectList(), project) }
