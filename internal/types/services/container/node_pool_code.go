package container

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

func tidyPool(d *catalog.Draft) {
	d.Drop("name", "initial_node_count") // a resize can rewrite the count, and a change of it replaces the pool
	if d.At("management.auto_upgrade").True() {
		d.Drop("version")
	}
	if !d.At("autoscaling").IsEmpty() {
		d.Drop("node_count")
	}
	tidyUpgradeSettings(d, "upgrade_settings")
	tidyNodeConfig(d)
	if !d.At("network_config.pod_range").IsEmpty() { // the range's name says it
		d.Drop("network_config.pod_ipv4_cidr_block")
	}
	if d.Parent != nil {
		dropInherited(d, d.Parent.Data)
	}
}

// dropInherited leaves out what a pool has from its cluster, so that it goes on following the cluster.
func dropInherited(d *catalog.Draft, cluster value.Value) {
	for own, inherited := range map[string]string{
		"node_locations":                      "locations",
		"max_pods_per_node":                   "defaultMaxPodsConstraint.maxPodsPerNode",
		"network_config.pod_range":            "ipAllocationPolicy.clusterSecondaryRangeName",
		"network_config.subnetwork":           "networkConfig.subnetwork",
		"network_config.enable_private_nodes": "networkConfig.defaultEnablePrivateNodes",
	} {
		ofPool, ofCluster := d.At(own), cluster.At(inherited)
		sameItems := ofPool.Kind() == value.List && slices.Equal(ofPool.Sorted().Texts(), ofCluster.Sorted().Texts())
		if value.Equal(ofPool, ofCluster) || sameItems {
			d.Drop(own)
		}
	}
}

func tidyNodeConfig(d *catalog.Draft) {
	const config = "node_config."
	if d.Provider.Major > 5 { // the provider hides GKE's own labels from 6 on
		d.DropKeys(config+"resource_labels", func(key string) bool { return strings.HasPrefix(key, "goog-gke") })
	}
	taints := d.At(config + "taint")
	if taints.IsSet() {
		d.Set(config+"taint", taints.Filter(func(taint value.Value) bool { return !isTaintOfGKE(d, taint) }))
	}
	dropSandboxLabels(d)
	// GKE adds this entry. Beside others it must stay, or the provider would plan to remove it.
	if value.Equal(d.At(config+"metadata"), defaultMetadata) {
		d.Drop(config + "metadata")
	}
	for own, twin := range map[string]string{"boot_disk.size_gb": "disk_size_gb", "boot_disk.disk_type": "disk_type"} {
		if value.Equal(d.At(config+own), d.At(config+twin)) {
			d.Drop(config + own)
		}
	}
	if d.At(config + "windows_node_config").IsEmpty() { // written empty, it would plan its default osversion
		d.Drop(config + "windows_node_config")
	}
	if d.At(config+"logging_variant").Text() == "DEFAULT" {
		d.Drop(config + "logging_variant")
	}
}

var defaultMetadata = value.MustParse(`{"disable-legacy-endpoints": "true"}`)

const sandboxPrefix = "sandbox.gke.io/"

// isTaintOfGKE reports whether GKE adds the taint to such a pool by itself.
// The provider leaves alone the taints that the code lacks.
func isTaintOfGKE(d *catalog.Draft, taint value.Value) bool {
	key := taint.Get("key").Text()
	if strings.HasPrefix(key, sandboxPrefix) {
		return true
	}
	if taint.Get("effect").Text() != "NO_SCHEDULE" {
		return false
	}
	switch key + "=" + taint.Get("value").Text() {
	case "nvidia.com/gpu=present":
		return !d.At("node_config.guest_accelerator").IsEmpty()
	case "cloud.google.com/gke-queued=true":
		return d.At("queued_provisioning.enabled").True()
	case "google.com/tpu=present", "kubernetes.io/arch=arm64", "node.kubernetes.io/os=windows":
		return true
	default:
		return false
	}
}

// dropSandboxLabels leaves out the labels of GKE Sandbox, which GKE refuses in a request.
func dropSandboxLabels(d *catalog.Draft) {
	const labels = "node_config.labels"
	keys := value.Names(d.At(labels))
	ofSandbox := func(key string) bool { return strings.HasPrefix(key, sandboxPrefix) }
	d.DropKeys(labels, ofSandbox)
	// The provider overlooks them if the code has no labels at all, or has a sandbox.
	hasSandbox := d.Schema.Has("node_config.sandbox_config") && !d.At("node_config.sandbox_config").IsEmpty()
	if d.At(labels).IsEmpty() || hasSandbox {
		return
	}
	for _, key := range keys {
		if ofSandbox(key) {
			d.IgnoreKey(labels, key, "GKE sets this label, and refuses it in a request.")
		}
	}
}
