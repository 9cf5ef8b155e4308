package readers

import (
	"slices"
	"strings"

	"driftscan/internal/gcp"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	registered[resource.NodePool] = &reader{
		within: "nodePools", status: "status", healthy: []string{"RUNNING"}, keepsEmptyBlocks: true,
		fields: nodeConfigFields.with(table{
			"name":              {}, // pairs the pools inside a cluster
			"cluster":           identity,
			"location":          identity,
			"name_prefix":       providerOnly,
			"node_locations":    {from: "locations"},
			"node_count":        {from: nodeCount},
			"node_config":       {from: "config"},
			"max_pods_per_node": {from: "maxPodsConstraint.maxPodsPerNode", keptWithout: "maxPodsConstraint"},
			"autoscaling":       {convert: onlyIf("enabled"), keptWithout: "autoscaling"},
			"management":        {keptWithout: "management"},
			"upgrade_settings":  {keptWithout: "upgradeSettings"},
			"placement_policy":  {keptWithout: "placementPolicy"},

			"network_config.create_pod_range":                                 sentOnCreation,
			"network_config.pod_cidr_overprovision_config.disabled":           {from: "disable"},
			"network_config.additional_pod_network_configs.max_pods_per_node": {from: "maxPodsPerNode.maxPodsPerNode"},
		}),
	}
}

var loggingVariant = field{from: "loggingConfig.variantConfig.variant", convert: orText("DEFAULT")}

var nodeConfigFields = table{
	"node_config.host_maintenance_policy": {never: "the provider does not read it back"},
	"node_config.logging_variant":         loggingVariant,
	"node_config.taint":                   {from: "taints"},
	"node_config.effective_taints":        {from: "taints"},
	"node_config.resource_manager_tags":   {from: "resourceManagerTags.tags"},
	"node_config.sandbox_config":          {convert: dropIfEmpty},
	"node_config.guest_accelerator":       {from: "accelerators"},
	"node_config.guest_accelerator.count": {from: "acceleratorCount"},
	"node_config.guest_accelerator.type":  {from: "acceleratorType"},

	"node_config.kubelet_config.insecure_kubelet_readonly_port_enabled": {convert: boolAsWord},
	"node_config.linux_node_config.hugepages_config":                    {from: "hugepages"},
	"node_config.sole_tenant_config.node_affinity":                      {from: "nodeAffinities"},
	"node_config.windows_node_config.osversion":                         {from: "osVersion"},
}

func boolAsWord(flag, _ value.Value) value.Value {
	if flag.True() {
		return value.NewString("TRUE")
	}
	return value.NewString("FALSE")
}

// GKE does not report a pool's size. It is that of the pool's instance group managers.
var groupManagers = &listing{
	assetType: "compute.googleapis.com/InstanceGroupManager", service: gcp.Compute, collection: "instanceGroupManagers",
	permission: "compute.instanceGroupManagers.list", layout: aggregatedOnly,
}

const (
	poolAssetType = "container.googleapis.com/NodePool"
	// nodeCount is where a pool's API object gets its size per zone.
	nodeCount = "@nodeCount"
)

// PartOfCluster reports whether the object is a pool that GKE makes and removes by itself.
func (o Object) PartOfCluster() bool {
	return o.ID.Type == resource.NodePool &&
		(o.Data.At("autoscaling.autoprovisioned").True() || o.parent != nil && o.parent.Data.At("autopilot.enabled").True())
}

// managerKey leaves the project out, which links may give by id or by number.
func managerKey(link string) string {
	_, key, _ := strings.Cut(link, "/zones/")
	return key
}

// Why a pool's size may be unknown.
const (
	SizeUnread      = "the instance group managers, which have the pool's size, could not be read"
	SizeNotInSource = "the source lacks the pool's instance group managers"
)

// withSize adds a pool's size. It also returns the failure, if any, that hides the size of a pool that is not autoscaled.
func (inv *Inventory) withSize(pool value.Value, sizes map[string]int64) (value.Value, *Gap) {
	var nodes, found int64
	for _, link := range pool.Get("instanceGroupUrls").Texts() {
		key := managerKey(link)
		if size, ok := sizes[key]; ok {
			nodes, found = nodes+size, found+1
			continue
		}
		zone, _, _ := strings.Cut(key, "/")
		i := slices.IndexFunc(inv.SizeGaps, func(gap Gap) bool { return gap.hides(zone) })
		switch {
		case i < 0: // the provider skips a manager that is gone, too
		case pool.At("autoscaling.enabled").True():
			return pool.With(nodeCount, value.NewUnknown("")), nil
		case inv.SizeGaps[i].Cause == SizeNotInSource:
			return pool.With(nodeCount, value.NewUnknown(SizeNotInSource)), nil
		default:
			return pool.With(nodeCount, value.NewUnknown(SizeUnread)), &inv.SizeGaps[i]
		}
	}
	return pool.With(nodeCount, value.NewInt(nodes/max(found, 1))), nil
}
