package compute

import (
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var (
	clusterRule   = regexp.MustCompile(`^(gke|gk3)-.+-[0-9a-f]{8}-(all|vms|master|ssh|mcsd|(in|ex)kubelet|ipv6-\w+)$`)
	connectorRule = regexp.MustCompile(`^(aet|vpc-connector)-.+-(egrfw|earfw|hcfw|rsgfw|sbntfw|tagfw)$`)
	probeRule     = regexp.MustCompile(`-hc(-fw)?(-ipv6)?$`)
)

// firewallOwner does not go by the name alone, since anyone can edit such a rule, or take its name.
func firewallOwner(o catalog.Object) string {
	if isDefaultRule(o) {
		return catalog.Google
	}
	owner := controllerOfRule(o)
	// Only a Service's own rule lets the whole internet in.
	mayBeOpen := owner == gkeService && !probeRule.MatchString(o.ID.Name)
	isOpenToAll := allowsIngress(o.Data) && catalog.GainsTheWorld(normalize.Pair{Got: o.Data.Get("sourceRanges")})
	if isOpenToAll && !mayBeOpen {
		return ""
	}
	return owner
}

func controllerOfRule(o catalog.Object) string {
	switch {
	case clusterRule.MatchString(o.ID.Name):
		return "GKE"
	case connectorRule.MatchString(o.ID.Name):
		return "Serverless VPC Access"
	default:
		return loadBalancerOwner(o)
	}
}

func allowsIngress(rule value.Value) bool {
	return rule.Get("direction").Text() != "EGRESS" && !rule.Get("disabled").True() && !rule.Get("allowed").IsEmpty()
}

// defaultRules has what the rules of a new project say, in the words of trafficOf.
var defaultRules = map[string]string{
	"default-allow-icmp":     "0.0.0.0/0 to icmp",
	"default-allow-internal": "10.128.0.0/9 to icmp tcp:0-65535 udp:0-65535",
	"default-allow-rdp":      "0.0.0.0/0 to tcp:3389",
	"default-allow-ssh":      "0.0.0.0/0 to tcp:22",
}

// ruleLimits are the fields that narrow a rule. A default one has none.
var ruleLimits = []string{
	"destinationRanges", "sourceServiceAccounts", "sourceTags", "targetServiceAccounts", "targetTags",
}

func isDefaultRule(o catalog.Object) bool {
	const defaultPriority = 65534
	traffic, hasTheName := defaultRules[o.ID.Name]
	if !hasTheName || !isOnDefaultNetwork(o) || !allowsIngress(o.Data) {
		return false
	}
	isNarrowed := slices.ContainsFunc(ruleLimits, func(field string) bool { return !o.Data.Get(field).IsEmpty() })
	return !isNarrowed && o.Data.Get("priority").Float() == defaultPriority && trafficOf(o.Data) == traffic
}

func trafficOf(rule value.Value) string {
	var allowed []string
	for _, allow := range rule.Get("allowed").Items() {
		ports := strings.Join(allow.Get("ports").Texts(), ",")
		allowed = append(allowed, strings.TrimSuffix(allow.Get("IPProtocol").Text()+":"+ports, ":"))
	}
	slices.Sort(allowed)
	return strings.Join(rule.Get("sourceRanges").Texts(), " ") + " to " + strings.Join(allowed, " ")
}
