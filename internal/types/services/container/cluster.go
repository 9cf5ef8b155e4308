package container

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/compute"
	"driftscan/internal/types/services/owners"
)

var clusters = &catalog.Collection{
	API:         api,
	Name:        "clusters",
	Layout:      catalog.AllLocations,
	Permissions: []string{"container.clusters.list"},
	AssetType:   "container.googleapis.com/Cluster",
}

const (
	clusterType   = "google_container_cluster"
	poolDefaults  = "cluster_autoscaling.auto_provisioning_defaults"
	newerWindow   = "maintenance_policy.recurring_maintenance_window"
	relayMode     = "monitoring_config.advanced_datapath_observability_config.relay_mode"
	skipsPools    = "skip_node_pool_refresh"
	partnersOfGKE = "gke://*"
)

// Cluster is a GKE cluster. It is large enough to have a file each for its attributes, rules, pools and code.
var Cluster = catalog.Definition{
	Name:     clusterType,
	Default:  true,
	Identity: catalog.Path("projects/{project}/locations/{location}/clusters/{name}"),
	Source:   catalog.Listed(clusters, "Cluster"),
	Needs:    &catalog.Dependency{Collection: compute.GroupManagers, Join: withPoolSizes},
	Attributes: clusterAttributes.With(
		clusterNetworkAttributes,
		clusterAutoscalingAttributes,
		maintenanceAttributes,
		nodeConfigAttributes,
		containerdAttributes.Under("node_pool_defaults.node_config_defaults"),
	),
	Variants:         clusterVariants,
	KeepsEmptyBlocks: true,
	Labels:           "resource_labels",
	DefaultLabels:    true,
	Status:           status,
	Prepare:          func(p normalize.Pair) normalize.Pair { return withoutIgnoredSizes(oldCluster(p)) },
	Rules:            slices.Concat(nodeConfigRules, clusterRules),
	Notes:            noteUpgrade,
	Risks:            clusterRisks,
	Shorthand:        defaultPoolShorthand,
	Claims:           claimPools,
	Share:            withTrustedPools,
	Owner:            owners.ByLabels,
	Audit:            catalog.Audit{LoggedAs: loggedAs},
	Code:             catalog.Code{File: "clusters", Tidy: tidyCluster, Settle: settleLogsAndMetrics},
}

func noteUpgrade(p normalize.Pair) []string {
	from, to, moved := normalize.Moved(p.At("master_version"))
	if !moved {
		return nil
	}
	return []string{"the control plane moved from " + from + " to " + to}
}

const (
	authorizedNetworks = "master_authorized_networks_config"
	publicNodes        = "nodes get public addresses"
)

var clusterRisks = []catalog.Risk{
	catalog.Protection("authorized networks are off", limitsNetworks, authorizedNetworks),
	catalog.OpenToTheWorld("the control plane is open to the whole internet", authorizedNetworks),
	catalog.Setting(publicNodes, "private_cluster_config.enable_private_nodes"),
	catalog.Protection(
		"Binary Authorization is off", checksImages, "binary_authorization", "enable_binary_authorization",
	),
}

func limitsNetworks(cluster value.Value) bool {
	return len(cluster.Get(authorizedNetworks).Items()) > 0
}

func checksImages(cluster value.Value) bool {
	settings := cluster.Get("binary_authorization")
	isEnabled := settings.At("enabled").True() || cluster.Get("enable_binary_authorization").True()
	return isEnabled || strings.HasSuffix(settings.At("evaluation_mode").Text(), "_ENFORCE")
}
