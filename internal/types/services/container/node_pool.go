package container

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/services/compute"
)

// NodePool is a pool of a cluster's nodes, be it a resource of its own or a node_pool block.
var NodePool = catalog.Definition{
	Name:     "google_container_node_pool",
	Default:  true,
	Identity: catalog.Path("projects/{project}/locations/{location}/clusters/{cluster}/nodePools/{name}"),
	Source: catalog.Source{
		Parent:    clusterType,
		Within:    "nodePools",
		AssetType: "container.googleapis.com/NodePool",
		Object:    "NodePool",
	},
	Needs: &catalog.Dependency{Collection: compute.GroupManagers, Join: withSize},
	Attributes: nodeConfigAttributes.With(catalog.Attributes{
		"name":              {From: "name"}, // pairs the pools inside a cluster
		"name_prefix":       catalog.ProviderOnly,
		ignoresSize:         catalog.ProviderOnly,
		"node_locations":    {From: "locations"},
		"node_count":        {From: nodeCount},
		"node_config":       {From: "config"},
		"node_drain_config": catalog.Unordered,
		"max_pods_per_node": {From: "maxPodsConstraint.maxPodsPerNode", KeptWithout: "maxPodsConstraint"},
		"autoscaling":       {Convert: convert.OnlyIf("enabled"), KeptWithout: "autoscaling"},
		"management":        {KeptWithout: "management"},
		"upgrade_settings":  {KeptWithout: "upgradeSettings"},
		"placement_policy":  {KeptWithout: "placementPolicy"},

		"maintenance_policy": catalog.Unordered,
		"maintenance_policy.exclusion_until_end_of_support": catalog.Unordered,

		"network_config.create_pod_range":                       catalog.SentOnCreation,
		"network_config.enable_private_nodes":                   {Explicit: true},
		"network_config.pod_cidr_overprovision_config.disabled": {From: "disable"},

		// Network interfaces are numbered in this order.
		"network_config.additional_node_network_configs": {Ordered: true, Planned: noneWithoutProfile},
		"network_config.additional_pod_network_configs":  catalog.Ordered,

		"network_config.additional_pod_network_configs.max_pods_per_node": {From: "maxPodsPerNode.maxPodsPerNode"},
	}),
	KeepsEmptyBlocks: true,
	Status:           status,
	Prepare:          func(p normalize.Pair) normalize.Pair { return withoutIgnoredSizes(oldNodeConfig(p)) },
	Rules:            slices.Concat(poolRules, nodeConfigRules),
	Risks:            []catalog.Risk{catalog.Setting(publicNodes, "network_config.enable_private_nodes")},
	Implicit:         isMadeByGKE,
	PartOfParent:     true,
	Audit: catalog.Audit{
		LoggedAs:      loggedAs,
		ParentMethods: []string{".CreateCluster", ".DeleteCluster"},
		NameInRequest: poolInRequest,
	},
	Code: catalog.Code{File: "clusters", Tidy: tidyPool},
}

// isMadeByGKE knows the pools of Autopilot and of auto-provisioning.
func isMadeByGKE(pool catalog.Object) bool {
	inAutopilot := pool.Parent != nil && pool.Parent.Data.At("autopilot.enabled").True()
	return inAutopilot || pool.Data.At("autoscaling.autoprovisioned").True()
}

// noneWithoutProfile is for the networks that only an accelerator's profile may fill in.
func noneWithoutProfile(networks, config value.Value) value.Value {
	profile := config.Get("accelerator_network_profile")
	if len(networks.Items()) == 0 && profile.Kind() != value.Unknown && profile.IsEmpty() {
		return value.NewList()
	}
	return value.Value{}
}

const ignoresSize = "ignore_node_count_changes"

// withoutIgnoredSizes is for a pool or cluster that tells the provider not to read sizes. Its state keeps an old one.
func withoutIgnoredSizes(p normalize.Pair) normalize.Pair {
	forget := func(pool value.Value) value.Value {
		isIgnored := pool.Get(ignoresSize).True() || p.Want.Get(ignoresSize).True()
		if isIgnored && pool.Get("node_count").Exists() {
			return pool.With("node_count", value.Unread())
		}
		return pool
	}
	pools := p.Want.Get("node_pool")
	if pools.Kind() == value.List {
		p.Want = p.Want.With("node_pool", pools.Map(forget))
	}
	p.Want = forget(p.Want)
	return p
}

// nodeCount is where withSize puts a pool's size per zone.
const nodeCount = "@nodeCount"

// withSize joins in a pool's size, which GKE does not report. It is that of the pool's instance group managers.
func withSize(pool value.Value, find func(link string) value.Value) (value.Value, bool) {
	var nodes, managers int64
	for _, link := range pool.Get("instanceGroupUrls").Texts() {
		manager := find(link)
		switch {
		case !manager.Exists(): // the provider skips a manager that is gone, too
		case manager.Kind() != value.Unknown:
			nodes += int64(manager.Get("targetSize").Float())
			managers++
		case pool.At("autoscaling.enabled").True():
			return pool.With(nodeCount, value.Unread()), false
		case manager.Doubt() == value.Failed:
			const why = "the instance group managers, which have the pool's size, could not be read"
			return pool.With(nodeCount, value.NewUnknown(value.Failed, why)), true
		default:
			const why = "the source lacks the pool's instance group managers"
			return pool.With(nodeCount, value.NewUnknown(value.Unavailable, why)), false
		}
	}
	return pool.With(nodeCount, value.NewInt(nodes/max(managers, 1))), false
}

// poolInRequest returns the pool that a call to a cluster is about, or "".
func poolInRequest(method string, request value.Value) string {
	if strings.HasSuffix(method, ".UpdateCluster") { // gcloud upgrades and autoscales a pool this way
		return request.At("update.desiredNodePoolId").Text()
	}
	if !strings.Contains(method, "NodePool") {
		return ""
	}
	_, inName, _ := strings.Cut(request.Get("name").Text(), "/nodePools/")
	return cmp.Or(request.At("nodePool.name").Text(), request.Get("nodePoolId").Text(), inName)
}
