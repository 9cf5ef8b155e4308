package compute

import (
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var networks = collection("networks", "Network", catalog.Global, "compute.networks.list")

// defaultNetwork is the name of the network that a new project gets, and of its subnetworks.
const defaultNetwork = "default"

// Network is a VPC network.
var Network = catalog.Definition{
	Name:     "google_compute_network",
	Identity: catalog.Path("projects/{project}/global/networks/{name}"),
	Source:   catalog.Listed(networks, "Network"),
	Attributes: catalog.Attributes{
		"params":                          catalog.SentOnCreation,
		"network_profile":                 catalog.RefersByLink(),
		"delete_default_routes_on_create": catalog.ProviderOnly,
		"delete_bgp_always_compare_med":   catalog.ProviderOnly,

		"routing_mode":                 routing("routingMode"),
		"bgp_always_compare_med":       routing("bgpAlwaysCompareMed"),
		"bgp_best_path_selection_mode": routing("bgpBestPathSelectionMode"),
		"bgp_inter_region_cost":        routing("bgpInterRegionCost"),
	},
	Rules: []normalize.Rule{normalize.RangeRule("internal_ipv6_range")},
	Owner: networkOwner,
	Code:  catalog.Code{File: "network", Tidy: tidyNetwork},
}

func routing(field string) catalog.Attribute {
	return catalog.Attribute{From: "routingConfig." + field, KeptWithout: "routingConfig"}
}

func networkOwner(o catalog.Object) string {
	isCustom := o.Data.Get("autoCreateSubnetworks").Text() == "false" // Google makes it in auto mode
	if o.ID.Name == defaultNetwork && !isCustom {
		return catalog.Google
	}
	return ""
}

func tidyNetwork(d *catalog.Draft) {
	d.DropIf("routing_mode", "REGIONAL")
	d.DropIf("bgp_best_path_selection_mode", "LEGACY")
}
