package compute

import (
	"slices"

	"driftscan/internal/base/resource"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

// RouterNAT is a Cloud NAT gateway, which is a part of its router.
var RouterNAT = catalog.Definition{
	Name:     "google_compute_router_nat",
	Default:  true,
	Identity: catalog.Path("projects/{project}/regions/{region}/routers/{router}/{name}"),
	Source:   catalog.Source{Parent: Router.Name, Within: "nats", Object: "RouterNat"},
	Attributes: catalog.Attributes{
		"initial_nat_ips":   catalog.SentOnCreation,
		"auto_network_tier": {Never: "providers from 6 on do not read it back"},
		"endpoint_types":    catalog.Unordered,

		"udp_idle_timeout_sec":             {Convert: convert.OrNumber(30)},
		"icmp_idle_timeout_sec":            {Convert: convert.OrNumber(30)},
		"tcp_established_idle_timeout_sec": {Convert: convert.OrNumber(1200)},
		"tcp_transitory_idle_timeout_sec":  {Convert: convert.OrNumber(30)},
		"tcp_time_wait_timeout_sec":        {Convert: convert.OrNumber(120)},

		"nat_ips":                               catalog.Link(addressLink),
		"drain_nat_ips":                         wholeAddressLinks,
		"subnetwork":                            {From: "subnetworks", Key: "name", KeyForm: nameOfLink},
		"subnetwork.name":                       catalog.Link(SubnetworkID),
		"nat64_subnetwork":                      {From: "nat64Subnetworks", Key: "name", KeyForm: nameOfLink},
		"nat64_subnetwork.name":                 catalog.Link(SubnetworkID),
		"rules":                                 {Key: "rule_number"},
		"rules.action.source_nat_active_ips":    catalog.Link(addressLink),
		"rules.action.source_nat_drain_ips":     catalog.Link(addressLink),
		"rules.action.source_nat_active_ranges": catalog.Link(SubnetworkID),
		"rules.action.source_nat_drain_ranges":  catalog.Link(SubnetworkID),
	},
	Variants: []catalog.Variant{{Before: "initial_nat_ips", Attributes: catalog.Attributes{"auto_network_tier": {}}}},
	Rules: []normalize.Rule{{
		Name: "default-timeout",
		Why:  "Provider 2 stored 0 for a timeout that the API omits, where later ones store the default.",
		Paths: []string{
			"udp_idle_timeout_sec", "icmp_idle_timeout_sec", "tcp_established_idle_timeout_sec",
			"tcp_transitory_idle_timeout_sec", "tcp_time_wait_timeout_sec",
		},
		Hides: func(d normalize.Difference) bool {
			return normalize.Added(d) && d.Got.Text() == d.Field.Default.Text()
		},
		Examples: []normalize.Example{{State: `0`, Hidden: `30`, Drift: `31`}},
	}},
	Claimants: []catalog.Claimant{{
		Name: "google_compute_router_nat_address",
		Path: "projects/{project}/regions/{region}/routers/{router}/{router_nat}",
		Claim: func(managed catalog.ManagedResource) catalog.Claim {
			return catalog.Claim{Object: managed.ID, Attributes: []string{"nat_ips", "drain_nat_ips"}}
		},
	}},
	Audit: Router.Audit,
	Code:  catalog.Code{File: "nat", Tidy: tidyNAT},
}

func nameOfLink(key string) string {
	if normalize.IsLink(key) {
		return resource.LastSegment(key)
	}
	return key
}

func tidyNAT(d *catalog.Draft) {
	if d.Data.Get("autoNetworkTier").Text() == "STANDARD" && !d.At("auto_network_tier").IsSet() {
		d.Remark("", `auto_network_tier is "STANDARD" live, but an import does not read it. `+
			"Add it before you recreate the NAT.")
	}
	if slices.Equal(d.At("endpoint_types").Texts(), []string{"ENDPOINT_TYPE_VM"}) { // the API's default
		d.Drop("endpoint_types")
	}
}

// wholeAddressLinks is for a set whose items the provider tells apart by their whole text.
var wholeAddressLinks = catalog.Attribute{Convert: convert.Link, RefersTo: []string{addressLink}}
