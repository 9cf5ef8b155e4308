package compute

import (
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var firewalls = collection("firewalls", "Firewall", catalog.Global, "compute.firewalls.list")

const accountEmail = "google_service_account.email"

// Firewall is a firewall rule of a VPC network.
var Firewall = catalog.Definition{
	Name:     "google_compute_firewall",
	Identity: catalog.Path("projects/{project}/global/firewalls/{name}"),
	Source:   catalog.Listed(firewalls, "Firewall"),
	Attributes: catalog.Attributes{
		"params":         catalog.SentOnCreation,
		"enable_logging": {Never: "it is an older way to ask for log_config, which is compared"},
		"network":        catalog.Link(NetworkID),
		"log_config":     {Convert: unlessDisabled, Switch: true},
		"allow":          {From: "allowed", Key: "protocol", KeyForm: strings.ToLower},
		"deny":           {From: "denied", Key: "protocol", KeyForm: strings.ToLower},

		"source_service_accounts": catalog.Refers(accountEmail),
		"target_service_accounts": catalog.Refers(accountEmail),
	}.With(catalog.Attributes{
		"protocol": {From: "IPProtocol"},
		"ports":    catalog.Unordered,
	}.Under("allow", "deny")),
	Rules: []normalize.Rule{
		normalize.CaseRule("allow.protocol", "deny.protocol"),
		normalize.RangesRule("source_ranges", "destination_ranges"),
	},
	Risks: []catalog.Risk{{
		Phrase: "ingress is allowed from the whole internet",
		Paths:  []string{"source_ranges", "allow", "disabled", "direction"},
		When:   func(c catalog.Change) bool { return opensMore(c.Resource) },
	}},
	Owner: firewallOwner,
	Code:  catalog.Code{File: "network", Tidy: tidyFirewall},
}

// opensMore reports whether a live rule lets in something from everywhere that the state's does not.
func opensMore(rule normalize.Pair) bool {
	if !isOpen(rule.Got) {
		return false
	}
	if !isOpen(rule.Want) || catalog.GainsTheWorld(rule.At("source_ranges")) {
		return true
	}
	known := openings(rule.Want)
	isNew := func(o opening) bool { return !slices.ContainsFunc(known, o.isWithin) }
	return slices.ContainsFunc(openings(rule.Got), isNew)
}

func isOpen(rule value.Value) bool {
	if rule.Get("direction").Text() == "EGRESS" || rule.Get("disabled").True() || rule.Get("allow").IsEmpty() {
		return false
	}
	return catalog.GainsTheWorld(normalize.Pair{Got: rule.Get("source_ranges")})
}

// opening is a range of ports that a rule allows.
type opening struct {
	protocol    string
	first, last int
}

func (o opening) isWithin(other opening) bool {
	coversProtocol := other.protocol == "all" || other.protocol == o.protocol
	return coversProtocol && other.first <= o.first && o.last <= other.last
}

func openings(rule value.Value) []opening {
	var all []opening
	for _, allow := range rule.Get("allow").Items() {
		ports := allow.Get("ports").Texts()
		if len(ports) == 0 {
			ports = []string{"0-65535"}
		}
		for _, text := range ports {
			ends := strings.Split(text, "-")
			first, _ := strconv.Atoi(ends[0])
			last, _ := strconv.Atoi(ends[len(ends)-1])
			all = append(all, opening{strings.ToLower(allow.Get("protocol").Text()), first, last})
		}
	}
	return all
}

func tidyFirewall(d *catalog.Draft) { d.DropIf("direction", "INGRESS") }
