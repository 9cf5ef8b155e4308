// Package servicestest gives tests short names for the default types.
package servicestest

import "driftscan/internal/types/services"

// Catalog has the default types.
var Catalog = services.All().Defaults()

// The default types.
var (
	Function        = Catalog.Find("google_cloudfunctions_function")
	Function2       = Catalog.Find("google_cloudfunctions2_function")
	Cluster         = Catalog.Find("google_container_cluster")
	NodePool        = Catalog.Find("google_container_node_pool")
	AttachedCluster = Catalog.Find("google_container_attached_cluster")
	Router          = Catalog.Find("google_compute_router")
	NAT             = Catalog.Find("google_compute_router_nat")
	Backend         = Catalog.Find("google_compute_backend_service")
	RegionBackend   = Catalog.Find("google_compute_region_backend_service")
)
