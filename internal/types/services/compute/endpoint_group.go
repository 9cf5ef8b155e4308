package compute

import (
	"driftscan/internal/types/catalog"
)

// The list also has zonal and global groups, which are of other types.
var endpointGroups = collection("networkEndpointGroups", "NetworkEndpointGroup", catalog.Aggregated,
	"compute.networkEndpointGroups.list", "compute.regionNetworkEndpointGroups.list")

// RegionEndpointGroup is a regional network endpoint group, such as one for a Cloud Run service.
var RegionEndpointGroup = catalog.Definition{
	Name:     "google_compute_region_network_endpoint_group",
	Identity: catalog.Path("projects/{project}/regions/{region}/networkEndpointGroups/{name}"),
	Source:   catalog.Listed(endpointGroups, "NetworkEndpointGroup"),
	Attributes: catalog.Attributes{
		"network":                catalog.Link(NetworkID),
		"subnetwork":             catalog.Link(SubnetworkID),
		"app_engine":             {EvenEmpty: true, Switch: true},
		"psc_data.producer_port": catalog.NotReadBack,
		"cloud_run.service":      catalog.Refers("google_cloud_run_v2_service.name"),
		"cloud_function.function": catalog.Refers(
			"google_cloudfunctions_function.name", "google_cloudfunctions2_function.name",
		),
	},
	Owner: loadBalancerOwner,
	Code:  catalog.Code{File: "load_balancing"},
}
