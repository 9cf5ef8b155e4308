package iam

import (
	"slices"

	"driftscan/internal/types/catalog"
)

// owner knows the grants that Google makes by itself.
func (f family) owner(o catalog.Object) string {
	g := grantIn(o.Data)
	if f.isForOwnAgent(g, o.Parent.Containers) {
		return "Google, for one of its service agents"
	}
	if f.holder.Policy.Owner != nil {
		return f.holder.Policy.Owner(*o.Parent, g.role, g.member)
	}
	return ""
}

// isForOwnAgent takes another container's agent for a stranger, since whoever has that container can steer it.
func (f family) isForOwnAgent(g grant, containers []string) bool {
	agent, isAgent := agentOf(g.member)
	switch {
	case !isAgent:
		return false
	case agent.container == "":
		return agent.isOwnRole(g.role)
	case !slices.Contains(containers, agent.container):
		return false
	case agent.isOwnRole(g.role):
		return true
	default: // Google's tools grant other roles too, but only on the resource that a feature uses
		return !f.holder.Policy.OfContainer && g.risk() == ""
	}
}
