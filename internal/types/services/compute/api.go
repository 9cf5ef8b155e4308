// Package compute defines the types of the Compute Engine API.
package compute

import (
	"driftscan/internal/types/catalog"
)

var api = &catalog.API{
	Name:                 "compute.googleapis.com",
	EndpointVariable:     "GOOGLE_COMPUTE_CUSTOM_ENDPOINT",
	Endpoint:             "https://compute.googleapis.com/compute/v1/",
	Discovery:            "compute/v1",
	BillsResourceProject: true,
}

// collection declares one of Compute's lists. kind is the last part of its asset type.
func collection(name, kind string, layout catalog.Layout, permissions ...string) *catalog.Collection {
	return &catalog.Collection{
		API:         api,
		Name:        name,
		Layout:      layout,
		Permissions: permissions,
		AssetType:   "compute.googleapis.com/" + kind,
	}
}

// GroupManagers are no type of ours, but have the sizes of GKE's node pools.
var GroupManagers = collection("instanceGroupManagers", "InstanceGroupManager", catalog.AggregatedOnly,
	"compute.instanceGroupManagers.list")

// The references by which code names the resources of this API.
const (
	// NetworkID stands for a network in code.
	NetworkID = "google_compute_network.id"
	// SubnetworkID stands for a subnetwork in code.
	SubnetworkID = "google_compute_subnetwork.id"

	addressLink      = "google_compute_address.self_link"
	backendServiceID = "google_compute_backend_service.id"
	backendBucketID  = "google_compute_backend_bucket.id"
	securityPolicyID = "google_compute_security_policy.id"
	urlMapID         = "google_compute_url_map.id"
)
