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
	if taints := d.at(config + "taint"); taints.IsSet() {
		d.set(config+"taint", taints.Filter(func(taint value.Value) bool { return !isTaintOfGKE(d, taint) }))
	}
	dropSandboxLabels(d)
	// GKE adds this entry. Beside others it must stay, or the provider would plan to remove it.
	if value.Equal(d.at(config+"metadata"), defaultMetadata) {
		d.drop(config + "metadata")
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

var defaultMetadata = value.MustParse(`{"disable-legacy-endpoints": "true"}`)

const sandboxPrefix = "sandbox.gke.io/"

// isTaintOfGKE reports whether GKE adds the taint to such a pool by itself.
// The provider leaves alone the taints that the code lacks.
func isTaintOfGKE(d *draft, taint value.Value) bool {
	key := taint.Get("key").Text()
	if strings.HasPrefix(key, sandboxPrefix) {
		return true
	}
	if taint.Get("effect").Text() != "NO_SCHEDULE" {
		return false
	}
	switch key + "=" + taint.Get("value").Text() {
	case "nvidia.com/gpu=present":
		return !d.at("node_config.guest_accelerator").IsEmpty()
	case "cloud.google.com/gke-queued=true":
		return d.at("queued_provisioning.enabled").True()
	case "google.com/tpu=present", "kubernetes.io/arch=arm64", "node.kubernetes.io/os=windows":
		return true
	default:
		return false
	}
}

// dropSandboxLabels leaves out the labels of GKE Sandbox, which GKE refuses in a request.
func dropSandboxLabels(d *draft) {
	const labels = "node_config.labels"
	keys := value.Names(d.at(labels))
	ofSandbox := func(key string) bool { return strings.HasPrefix(key, sandboxPrefix) }
	d.dropKeys(labels, ofSandbox)
	// The provider overlooks them if the code has no labels at all, or has a sandbox.
	hasSandbox := d.schema.Has("node_config.sandbox_config") && !d.at("node_config.sandbox_config").IsEmpty()
	if d.at(labels).IsEmpty() || hasSandbox {
		return
	}
	for _, key := range keys {
		if ofSandbox(key) {
			why := "GKE sets this label, and refuses it in a request."
			d.ignored = append(d.ignored, remark{path: labels, key: key, text: why})
		}
	}
}
