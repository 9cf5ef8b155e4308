// Package dns defines Cloud DNS's zones and record sets.
package dns

import (
	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/services/owners"
)

var api = &catalog.API{
	Name:             "dns.googleapis.com",
	EndpointVariable: "GOOGLE_DNS_CUSTOM_ENDPOINT",
	Endpoint:         "https://dns.googleapis.com/dns/v1/",
	Discovery:        "dns/v1",
}

var zones = &catalog.Collection{
	API:         api,
	Name:        "managedZones",
	Permissions: []string{"dns.managedZones.list"},
	AssetType:   "dns.googleapis.com/ManagedZone",
	OtherName:   func(zone value.Value) string { return zone.Get("id").Text() },
}

var network = catalog.RefersByLink("google_compute_network.id")

// ManagedZone is a DNS zone.
var ManagedZone = catalog.Definition{
	Name:     "google_dns_managed_zone",
	Identity: catalog.Path("projects/{project}/managedZones/{name}"),
	Source:   catalog.Listed(zones, "ManagedZone"),
	Attributes: catalog.Attributes{
		"force_destroy":                   catalog.ProviderOnly,
		"visibility":                      {Convert: convert.OrText("public")},
		"dnssec_config.default_key_specs": {Key: "key_type", Unordered: true},

		"peering_config.target_network.network_url":      network,
		"private_visibility_config.networks":             {Key: "network_url", KeyForm: resource.Relative},
		"private_visibility_config.networks.network_url": network,
		"private_visibility_config.gke_clusters":         {Key: "gke_cluster_name", Unordered: true},

		"private_visibility_config.gke_clusters.gke_cluster_name": catalog.Refers("google_container_cluster.id"),
	},
	Labels:        "labels",
	DefaultLabels: true,
	Rules: []normalize.Rule{
		normalize.CaseRule("visibility"),
		normalize.DefaultRule("visibility", "public"),
		normalize.RangeRule("forwarding_config.target_name_servers.ipv6_address"),
	},
	Owner: owners.ByName(owners.Name{Owner: "GKE", Pattern: `gke-.+-[0-9a-f]{8}-(dns|rp)(-.+)?`}),
	Audit: zoneAudit,
	Code:  catalog.Code{File: "dns"},
}
