package hclgen

import (
	"slices"
	"strings"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	styles[resource.NodePool] = &style{
		tidy: tidyPool,
		explicit: []string{
			"network_config.enable_private_nodes", "node_config.kubelet_config.cpu_cfs_quota",
		},
		lenient: []string{
			"node_config.linux_node_config.transparent_hugepage_defrag", "node_config.linux_node_config.node_kernel_module_loading.policy",
		},
		credentials: []string{"node_config.metadata", "node_config.containerd_config.registry_hosts.hosts.header.value"},
	}
}

func tidyPool(d *draft) {
	d.drop("name", "initial_node_count") // a resize can rewrite the count, and a change of it replaces the pool
	if d.at("management.auto_upgrade").True() {
		d.drop("version")
	}
	if !d.at("autoscaling").IsEmpty() {
		d.drop("node_count")
	}
	tidyUpgradeSettings(d, "upgrade_settings")
	tidyNodeConfig(d)
	if !d.at("network_config.pod_range").IsEmpty() { // the range's name says it
		d.drop("network_config.pod_ipv4_cidr_block")
	}
	if cluster := d.Parent(); cluster != nil {
		dropInherited(d, cluster.Data)
	}
}

// dropInherited leaves out what a pool has from its cluster, so that it goes on following the cluster.
func dropInherited(d *draft, cluster value.Value) {
	for own, inherited := range map[string]string{
		"node_locations":                      "locations",
		"max_pods_per_node":                   "defaultMaxPodsConstraint.maxPodsPerNode",
		"network_config.pod_range":            "ipAllocationPolicy.clusterSecondaryRangeName",
		"network_config.subnetwork":           "networkConfig.subnetwork",
		"network_config.enable_private_nodes": "networkConfig.defaultEnablePrivateNodes",
	} {
		mine, clusters := d.at(own), cluster.At(inherited)
		if value.Equal(mine, clusters) || mine.Kind() == value.List && slices.Equal(sortedTexts(mine), sortedTexts(clusters)) {
			d.drop(own)
		}
	}
}

func sortedTexts(list value.Value) []string { return slices.Sorted(slices.Values(list.Texts())) }

func tidyNodeConfig(d *draft) {
	const config = "node_config."
	if d.provider.Major > 5 { // the provider hides GKE's own labels from 6 on
		d.dropKeys(config+"resource_labels", func(key string) bool { return strings.HasPrefix(key, "goog-gke") })
	}
	// GKE adds these taints itself, and refuses them in a request.
	if taints := d.at(config + "taint"); taints.IsSet() {
		d.set(config+"taint", taints.Filter(func(taint value.Value) bool {
			return !strings.HasPrefix(taint.Get("key").Text(), "sandbox.gke.io/")
		}))
	}
	for own, twin := range map[string]string{"boot_disk.size_gb": "disk_size_gb", "boot_disk.disk_type": "disk_type"} {
		if value.Equal(d.at(config+own), d.at(config+twin)) {
			d.drop(config + own)
		}
	}
	if d.at(config + "windows_node_config").IsEmpty() { // written empty, it would plan its default osversion
		d.drop(config + "windows_node_config")
	}
	if d.at(config+"logging_variant").Text() == "DEFAULT" {
		d.drop(config + "logging_variant")
	}
}
