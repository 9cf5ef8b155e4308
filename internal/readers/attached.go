package readers

import (
	"driftscan/internal/gcp"
	"driftscan/internal/resource"
)

// AttachedRegions are the regions known to offer attached clusters. The API can list neither its
// regions nor clusters across them.
var AttachedRegions = []string{
	"us-central1", "asia-east2", "asia-northeast2", "asia-south1", "asia-southeast1", "asia-southeast2",
	"australia-southeast1", "europe-north1", "europe-west1", "europe-west2", "europe-west3", "europe-west4",
	"europe-west6", "europe-west9", "northamerica-northeast1", "southamerica-east1", "us-east4", "us-west1",
}

func init() {
	registered[resource.AttachedCluster] = &reader{
		list: &listing{
			assetType: "gkemulticloud.googleapis.com/AttachedCluster", service: gcp.MultiCloud, collection: "attachedClusters",
			permission: "gkemulticloud.attachedClusters.list", layout: regionByRegion, regions: AttachedRegions,
		},
		status: "state", healthy: []string{"RUNNING"}, updated: "updateTime",
		fields: table{
			"location":              identity,
			"effective_annotations": {from: "annotations"},
			"logging_config":        {evenEmpty: true},
			"monitoring_config":     {evenEmpty: true},
			"monitoring_config.managed_prometheus_config": {evenEmpty: true},
			"binary_authorization":                        {evenEmpty: true},
			"authorization.admin_users":                   {convert: pluck("username")},
			"authorization.admin_groups":                  {convert: pluck("group")},
		},
	}
}
