package hclgen

import (
	"regexp"
	"slices"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

const poolDefaults = "cluster_autoscaling.auto_provisioning_defaults"

func init() {
	styles[resource.Cluster] = &style{
		tidy:   tidyCluster,
		settle: settleLogsAndMetrics,
		explicit: []string{
			"release_channel", "logging_config", "master_authorized_networks_config",
			"master_authorized_networks_config.gcp_public_cidrs_access_enabled",
			"addons_config.gce_persistent_disk_csi_driver_config", "monitoring_config.managed_prometheus",
			"control_plane_endpoints_config.ip_endpoints_config",
			poolDefaults + ".management.auto_repair", poolDefaults + ".management.auto_upgrade",
		},
		optional: []string{"network_policy", "secret_manager_config", "secret_sync_config", "binary_authorization"},
		lenient: []string{
			"network_policy.provider", "node_pool_auto_config.linux_node_config.node_kernel_module_loading.policy",
		},
		credentials: []string{"node_pool_defaults.node_config_defaults.containerd_config.registry_hosts.hosts.header.value"},
	}
	styles[resource.AttachedCluster] = &style{
		explicit: []string{"monitoring_config.managed_prometheus_config"},
	}
}

func tidyCluster(d *draft) {
	d.dropAttribution("resource_labels")
	// Pools are resources of their own, and GKE moves versions and the endpoint's name.
	d.drop("node_pool", "node_config", "node_version", "control_plane_endpoints_config.dns_endpoint_config.endpoint")
	if d.at("control_plane_endpoints_config.ip_endpoints_config.enabled").True() {
		d.drop("control_plane_endpoints_config.ip_endpoints_config")
	}
	tidyClusterNetwork(d)
	tidyAutoscaling(d)
	if d.at("logging_config.enable_components").IsEmpty() && d.at("logging_service").Text() != "none" {
		d.drop("logging_config") // empty, it would turn logs off
	}
	if d.at("release_channel.channel").Text() == "UNSPECIFIED" && d.at("enable_autopilot").True() {
		d.drop("release_channel")
	}
	if d.at("database_encryption.state").Text() == "DECRYPTED" && d.at("database_encryption.key_name").IsEmpty() { // the API's default
		d.drop("database_encryption")
	}
	if d.at("fleet.pre_registered").True() {
		d.drop("fleet")
	}
	if !d.at("enable_autopilot").True() && d.at("initial_node_count").IsEmpty() {
		d.remarks = append(d.remarks, remark{routine: true, text: "To create this cluster anew, add initial_node_count = 1 and " +
			"remove_default_node_pool = true. On the imported cluster they would replace it."})
	}
}

// settleLogsAndMetrics leaves out the old way of choosing logs and metrics where the code has the new one.
// GKE refuses a request that has either _service beside either _config.
func settleLogsAndMetrics(d *draft) {
	if !d.at("logging_config").Exists() && !d.at("monitoring_config").Exists() {
		return
	}
	for _, subject := range []string{"logging", "monitoring"} {
		service, config := subject+"_service", subject+"_config"
		isOff := d.at(service).Text() == "none"
		d.drop(service)
		switch {
		case !isOff || d.at(config+".enable_components").Exists():
		case d.at(config).Exists():
			d.set(config+".enable_components", value.NewList())
		default:
			d.remark("", "The cluster has no "+subject+". To create it anew without, add a "+config+
				" block with enable_components = [].")
		}
	}
}

var rangeMadeByGKE = regexp.MustCompile(`^gke-.*-(pods|services)-[0-9a-f]{8}$`)

func tidyClusterNetwork(d *draft) {
	const policy = "ip_allocation_policy"
	if !d.at(policy).Exists() {
		return
	}
	d.drop("cluster_ipv4_cidr", "networking_mode") // the policy implies both
	// A range that GKE made goes with the cluster, so only its addresses can be asked for again.
	if pods := d.at(policy + ".cluster_secondary_range_name").Text(); pods == "" || rangeMadeByGKE.MatchString(pods) {
		d.drop(policy+".cluster_secondary_range_name", policy+".services_secondary_range_name")
	} else {
		d.drop(policy+".cluster_ipv4_cidr_block", policy+".services_ipv4_cidr_block")
	}
	if !d.at("private_cluster_config.master_ipv4_cidr_block").IsEmpty() { // GKE made the subnetwork from that range
		d.drop("private_cluster_config.private_endpoint_subnetwork")
	}
}

func tidyAutoscaling(d *draft) {
	const autoscaling = "cluster_autoscaling"
	switch {
	case d.at("enable_autopilot").True():
		// Autopilot sets these, and the provider hides whatever they are.
		d.drop(autoscaling+".enabled", autoscaling+".resource_limits")
		for _, path := range []string{autoscaling + ".autoscaling_profile", poolDefaults + ".disk_size", poolDefaults + ".disk_type", poolDefaults + ".image_type"} {
			if d.at(parentPath(path)).Exists() {
				d.set(path, value.NewUnknown(""))
			}
		}
		if d.at("dns_config.additive_vpc_scope_dns_domain").IsEmpty() {
			d.drop("dns_config")
		}
	case !d.at(autoscaling + ".enabled").True():
		d.drop(poolDefaults, autoscaling+".resource_limits", autoscaling+".auto_provisioning_locations")
		if d.at(autoscaling+".autoscaling_profile").IsEmpty() && !d.at(autoscaling+".default_compute_class_enabled").True() {
			d.drop(autoscaling)
		}
	}
	tidyUpgradeSettings(d, poolDefaults+".upgrade_settings")
}

// tidyUpgradeSettings keeps only what belongs to the strategy in use, as the provider demands.
func tidyUpgradeSettings(d *draft, settings string) {
	strategy := d.at(settings + ".strategy").Text()
	if strategy != "BLUE_GREEN" {
		d.drop(settings + ".blue_green_settings")
	}
	surges := slices.ContainsFunc([]string{".max_surge", ".max_unavailable"}, func(name string) bool { return !d.at(settings + name).IsEmpty() })
	if field := d.schema.Find(settings + ".max_surge"); surges && strategy != "SURGE" && !field.Computed {
		if d.drop(settings); strategy != "" { // being computed, the block as a whole can stay unsaid
			d.unplannable = "it refuses the live surge settings of auto-provisioned pools under the strategy " + strategy
		}
	} else if strategy != "SURGE" && strategy != "" {
		d.drop(settings+".max_surge", settings+".max_unavailable")
	}
}
