// Package container defines GKE's clusters and node pools.
package container

import (
	"driftscan/internal/types/catalog"
)

var api = &catalog.API{
	Name:             "container.googleapis.com",
	EndpointVariable: "GOOGLE_CONTAINER_CUSTOM_ENDPOINT",
	Endpoint:         "https://container.googleapis.com/v1/",
	Discovery:        "container/v1",
}

var loggedAs = []string{"gke_cluster", "gke_nodepool"}

var status = catalog.Status{Field: "status", Steady: []string{"RUNNING"}}
