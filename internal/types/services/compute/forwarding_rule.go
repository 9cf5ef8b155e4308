package compute

import (
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

// One aggregated list has the global and the regional ones.
var forwardingRules = collection("forwardingRules", "ForwardingRule", catalog.Aggregated,
	"compute.forwardingRules.list", "compute.globalForwardingRules.list")

// GlobalForwardingRule is the front end of a global load balancer.
var GlobalForwardingRule = catalog.Definition{
	Name:     "google_compute_global_forwarding_rule",
	Identity: catalog.Path("projects/{project}/global/forwardingRules/{name}"),
	Source: catalog.Source{
		Collection:      forwardingRules,
		AssetType:       "compute.googleapis.com/GlobalForwardingRule",
		OtherAssetTypes: []string{forwardingRules.AssetType},
		Object:          "ForwardingRule",
	},
	Attributes: forwardingAttributes.With(catalog.Attributes{
		"ip_address": {From: "IPAddress", RefersTo: []string{"google_compute_global_address.address"}},
		"target": catalog.RefersByLink(
			"google_compute_target_http_proxy.id", "google_compute_target_https_proxy.id",
		),
		"metadata_filters":               catalog.Unordered,
		"metadata_filters.filter_labels": catalog.Unordered,
	}),
	Labels:        "labels",
	DefaultLabels: true,
	Rules:         forwardingRuleRules,
	Owner:         loadBalancerOwner,
	Code:          catalog.Code{File: "load_balancing", Tidy: tidyForwardingRule},
}

// ForwardingRule is the front end of a regional load balancer, or an endpoint of Private Service Connect.
var ForwardingRule = catalog.Definition{
	Name:     "google_compute_forwarding_rule",
	Identity: catalog.Path("projects/{project}/regions/{region}/forwardingRules/{name}"),
	Source:   catalog.Listed(forwardingRules, "ForwardingRule"),
	Attributes: forwardingAttributes.With(catalog.Attributes{
		"ip_address":          {From: "IPAddress", RefersTo: []string{"google_compute_address.address"}},
		"backend_service":     catalog.Link("google_compute_region_backend_service.id"),
		"target":              {Replaces: movesBetweenAttachments, ShortLink: true},
		"allow_global_access": {Replaces: isInternalManaged},
		"recreate_closed_psc": catalog.ProviderOnly,
	}),
	Labels:        "labels",
	DefaultLabels: true,
	Rules:         append([]normalize.Rule{ipCollectionRule}, forwardingRuleRules...),
	Owner:         loadBalancerOwner,
	Code:          catalog.Code{File: "load_balancing", Tidy: tidyForwardingRule},
}

var forwardingAttributes = catalog.Attributes{
	"ip_protocol":           {From: "IPProtocol"},
	"network":               catalog.Link(NetworkID),
	"subnetwork":            catalog.Link(SubnetworkID),
	"source_ip_ranges":      catalog.Unordered,
	"no_automate_dns_zone":  catalog.NotReadBack,
	"load_balancing_scheme": {Explicit: true}, // provider 8 is to change the default
}

var forwardingRuleRules = []normalize.Rule{
	ipSpellingRule("ip_address"),
	normalize.RangesRule("source_ip_ranges"),
	{
		Name:  "address-by-name",
		Why:   "Code may name a reserved address, and the API reports its number.",
		Paths: []string{"ip_address"},
		Hides: func(d normalize.Difference) bool {
			return !d.Want.IsEmpty() && !isAddress(d.Want.Text()) && isAddress(d.Got.Text())
		},
		Examples: []normalize.Example{{State: `"projects/p/global/addresses/web"`, Hidden: `"192.0.2.1"`, Drift: `""`}},
	},
	normalize.CaseRule("ip_protocol"),
	{
		Name:     "range-of-one-port",
		Why:      "The API writes a single port as a range.",
		Paths:    []string{"port_range"},
		Hides:    normalize.EachString(func(a, b string) bool { return shortPortRange(a) == shortPortRange(b) }),
		Examples: []normalize.Example{{State: `"443"`, Hidden: `"443-443"`, Drift: `"443-444"`}},
	},
}

func shortPortRange(ports string) string {
	first, last, _ := strings.Cut(ports, "-")
	if first == last {
		return first
	}
	return ports
}

func movesBetweenAttachments(c catalog.Change) bool {
	const attachments = "/serviceAttachments/"
	return strings.Contains(c.Want.Text(), attachments) && strings.Contains(c.Got.Text(), attachments)
}

func isInternalManaged(c catalog.Change) bool {
	return c.Resource.Want.Get("load_balancing_scheme").Text() == "INTERNAL_MANAGED"
}

func tidyForwardingRule(d *catalog.Draft) {
	d.DropIf("network_tier", "PREMIUM")
	d.DropIf("ip_protocol", "TCP")
	ports := d.At("port_range")
	if ports.IsSet() {
		d.Set("port_range", value.NewString(shortPortRange(ports.Text())))
	}
}
