// Package gkemulticloud defines attached clusters.
package gkemulticloud

import (
	"net/url"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

var attachedClusters = &catalog.Collection{
	API: &catalog.API{
		Name:             "gkemulticloud.googleapis.com",
		EndpointVariable: "GOOGLE_CONTAINER_ATTACHED_CUSTOM_ENDPOINT",
		Endpoint:         "https://{{location}}-gkemulticloud.googleapis.com/v1/",
	},
	Name:        "attachedClusters",
	Layout:      catalog.KnownRegions,
	Permissions: []string{"gkemulticloud.attachedClusters.list"},
	AssetType:   "gkemulticloud.googleapis.com/AttachedCluster",
	Query:       url.Values{"pageSize": {"1000"}},
	// The API can list neither its regions nor clusters across them. These are known to offer it.
	Regions: []string{
		"us-central1", "asia-east2", "asia-northeast2", "asia-south1", "asia-southeast1", "asia-southeast2",
		"australia-southeast1", "europe-north1", "europe-west1", "europe-west2", "europe-west3", "europe-west4",
		"europe-west6", "europe-west9", "northamerica-northeast1", "southamerica-east1", "us-east4", "us-west1",
	},
}

// AttachedCluster is a Kubernetes cluster outside Google Cloud that is attached to a fleet.
var AttachedCluster = catalog.Definition{
	Name:     "google_container_attached_cluster",
	Default:  true,
	Identity: catalog.Path("projects/{project}/locations/{location}/attachedClusters/{name}"),
	Source:   catalog.Listed(attachedClusters, "AttachedCluster"),
	Attributes: catalog.Attributes{
		"annotations":                {Adopted: true},
		"effective_annotations":      {From: "annotations"},
		"binary_authorization":       {EvenEmpty: true},
		"authorization.admin_users":  {Convert: convert.Pluck("username"), Unordered: true},
		"authorization.admin_groups": {Convert: convert.Pluck("group"), Unordered: true},

		"logging_config": {EvenEmpty: true},
		"logging_config.component_config.enable_components": catalog.Unordered,

		"monitoring_config":                           {EvenEmpty: true},
		"monitoring_config.managed_prometheus_config": {EvenEmpty: true, Explicit: true},
	},
	Status:  catalog.Status{Field: "state", Steady: []string{"RUNNING"}},
	Updated: "updateTime",
	Rules: []normalize.Rule{
		normalize.ForeignEntries("annotation", "annotations", "effective_annotations"),
		{
			Name:  "logging-components-left-to-google",
			Why:   "Google picks the components to log if the code names none.",
			Paths: []string{"logging_config"},
			Hides: normalize.Added,
			Examples: []normalize.Example{
				{Path: "logging_config.component_config.enable_components", State: `[]`, Hidden: `["WORKLOADS"]`},
			},
		},
	},
	Risks: []catalog.Risk{catalog.Protection("Binary Authorization is off", checksImages, "binary_authorization")},
	Audit: catalog.Audit{LoggedAs: []string{"audited_resource"}},
	Code:  catalog.Code{File: "clusters"},
}

func checksImages(cluster value.Value) bool {
	return cluster.At("binary_authorization.evaluation_mode").Text() == "PROJECT_SINGLETON_POLICY_ENFORCE"
}
