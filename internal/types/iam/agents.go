package iam

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/base/value"
)

// agentList has a line for each domain of Google's service agents, without ".gserviceaccount.com", and then the
// roles that Google gives them, without "roles/". An account that serves every customer is there by its address.
//
// The facts are from Google's list of service agents of October 2026, from the older ones that Cloud Foundation
// Fabric kept, which have retired products, and from the policies in gcpdiag's test data. Newer lists drop
// ".google.com" from two domains. Without it they name projects that need not be Google's, so it stays.
//
//go:embed agents.txt
var agentList string

var agentRoles = sync.OnceValue(func() map[string][]string {
	roles := map[string][]string{}
	for line := range strings.Lines(agentList) {
		words := strings.Fields(line)
		roles[words[0]] = words[1:]
	}
	return roles
})

// agentNames are the forms in which an agent's name has the number of the container that it works for.
// An agent of a single resource has a suffix.
var agentNames = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		"projects/":      regexp.MustCompile(`^(?:` + projectPrefixes + `)?(\d+)(?:-.+)?$`),
		"folders/":       regexp.MustCompile(`^(?:service-folder-|service-f|f)(\d+)(?:-.+)?$`),
		"organizations/": regexp.MustCompile(`^(?:service-org-|service-o|organizations-|o)(\d+)(?:-.+)?$`),
	}
})

const projectPrefixes = `service-(?:project-|p)?|(?:project|bq|bqcx|blirc|connection|vault|c|p)-|p|b`

// serviceAgent is an account through which one of Google's services works for a customer.
type serviceAgent struct {
	// container is whom it works for: projects/NUMBER, folders/NUMBER or organizations/NUMBER.
	// It is "" for an account that serves everyone.
	container string
	domain    string
	roles     []string
}

// agentOf goes by whole domains, since a customer can choose an account's name, and a project's id too.
func agentOf(member string) (serviceAgent, bool) {
	email, isAccount := strings.CutPrefix(member, "serviceAccount:")
	address, isGoogles := strings.CutSuffix(strings.ToLower(email), ".gserviceaccount.com")
	name, domain, hasDomain := strings.Cut(address, "@")
	if !isAccount || !isGoogles || !hasDomain {
		return serviceAgent{}, false
	}
	if roles, isShared := agentRoles()[address]; isShared {
		return serviceAgent{domain: domain, roles: roles}, true
	}
	roles, isListed := agentRoles()[domain]
	if !isListed {
		return serviceAgent{}, false
	}
	for kind, form := range agentNames() {
		if match := form.FindStringSubmatch(name); match != nil {
			return serviceAgent{container: kind + match[1], domain: domain, roles: roles}, true
		}
	}
	return serviceAgent{}, false
}

// isOwnRole reports whether Google gives the agent a role. It renames and splits agents' roles, so any
// service agent role of the same service counts.
func (a serviceAgent) isOwnRole(role string) bool {
	name, isPredefined := strings.CutPrefix(role, "roles/")
	if !isPredefined {
		return false
	}
	if !strings.HasSuffix(strings.ToLower(name), "serviceagent") {
		return slices.Contains(a.roles, name)
	}
	service, _, _ := strings.Cut(name, ".")
	isOfService := func(own string) bool { return strings.HasPrefix(own, service+".") }
	return a.domain == "gcp-sa-"+service+".iam" || slices.ContainsFunc(a.roles, isOfService)
}

// NamesAgent reports whether a policy has a grant that can be judged only with its project's number.
func NamesAgent(policy value.Value) bool {
	return slices.ContainsFunc(grantsOf(policy), func(g grant) bool {
		agent, _ := agentOf(g.member)
		return agent.container != ""
	})
}
