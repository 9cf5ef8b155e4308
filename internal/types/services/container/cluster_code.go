package container

import (
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/compute"
)

func tidyCluster(d *catalog.Draft) {
	// Pools are resources of their own, and GKE moves versions and the endpoint's name.
	d.Drop("node_pool", "node_config", "node_version", "control_plane_endpoints_config.dns_endpoint_config.endpoint")
	if d.At("control_plane_endpoints_config.ip_endpoints_config.enabled").True() {
		d.Drop("control_plane_endpoints_config.ip_endpoints_config")
	}
	tidyClusterNetwork(d)
	tidyAutoscaling(d)
	if d.At("logging_config.enable_components").IsEmpty() && d.At("logging_service").Text() != "none" {
		d.Drop("logging_config") // empty, it would turn logs off
	}
	if d.At("release_channel.channel").Text() == "UNSPECIFIED" && d.At("enable_autopilot").True() {
		d.Drop("release_channel")
	}
	encryption := d.At("database_encryption")
	if encryption.At("state").Text() == "DECRYPTED" && encryption.At("key_name").IsEmpty() { // the API's default
		d.Drop("database_encryption")
	}
	if d.At("fleet.pre_registered").True() {
		d.Drop("fleet")
	}
	if !d.At("enable_autopilot").True() && d.At("initial_node_count").IsEmpty() {
		d.Remarks = append(d.Remarks, catalog.Remark{Routine: true, Text: "To create this cluster anew, " +
			"add initial_node_count = 1 and " +
			"remove_default_node_pool = true. On the imported cluster they would replace it."})
	}
}

// settleLogsAndMetrics leaves out the old way of choosing logs and metrics where the code has the new one.
// GKE refuses a request that has either _service beside either _config.
func settleLogsAndMetrics(d *catalog.Draft) {
	if !d.At("logging_config").Exists() && !d.At("monitoring_config").Exists() {
		return
	}
	for _, subject := range []string{"logging", "monitoring"} {
		service, config := subject+"_service", subject+"_config"
		isOff := d.At(service).Text() == "none"
		d.Drop(service)
		switch {
		case !isOff || d.At(config+".enable_components").Exists():
		case d.At(config).Exists():
			d.Set(config+".enable_components", value.NewList())
		default:
			d.Remark("", "The cluster has no "+subject+". To create it anew without, add a "+config+
				" block with enable_components = [].")
		}
	}
}

func tidyClusterNetwork(d *catalog.Draft) {
	const policy = "ip_allocation_policy"
	if !d.At(policy).Exists() {
		return
	}
	d.Drop("cluster_ipv4_cidr", "networking_mode") // the policy implies both
	// A range that GKE made goes with the cluster, so only its addresses can be asked for again.
	pods := d.At(policy + ".cluster_secondary_range_name").Text()
	if pods == "" || compute.IsRangeOfGKE(pods) {
		d.Drop(policy+".cluster_secondary_range_name", policy+".services_secondary_range_name")
	} else {
		d.Drop(policy+".cluster_ipv4_cidr_block", policy+".services_ipv4_cidr_block")
	}
	if !d.At("private_cluster_config.master_ipv4_cidr_block").IsEmpty() { // GKE made the subnetwork from that range
		d.Drop("private_cluster_config.private_endpoint_subnetwork")
	}
}

func tidyAutoscaling(d *catalog.Draft) {
	const autoscaling = "cluster_autoscaling"
	switch {
	case d.At("enable_autopilot").True():
		// Autopilot sets these, and the provider hides whatever they are.
		d.Drop(autoscaling+".enabled", autoscaling+".resource_limits")
		for _, path := range []string{
			autoscaling + ".autoscaling_profile",
			poolDefaults + ".disk_size", poolDefaults + ".disk_type", poolDefaults + ".image_type",
		} {
			if d.At(value.Above(path)).Exists() {
				d.Set(path, value.Unread())
			}
		}
		if d.At("dns_config.additive_vpc_scope_dns_domain").IsEmpty() {
			d.Drop("dns_config")
		}
	case !d.At(autoscaling + ".enabled").True():
		d.Drop(poolDefaults, autoscaling+".resource_limits", autoscaling+".auto_provisioning_locations")
		hasComputeClass := d.At(autoscaling + ".default_compute_class_enabled").True()
		if d.At(autoscaling+".autoscaling_profile").IsEmpty() && !hasComputeClass {
			d.Drop(autoscaling)
		}
	}
	tidyUpgradeSettings(d, poolDefaults+".upgrade_settings")
}

// tidyUpgradeSettings keeps only what belongs to the strategy in use, as the provider demands.
func tidyUpgradeSettings(d *catalog.Draft, settings string) {
	strategy := d.At(settings + ".strategy").Text()
	if strategy != "BLUE_GREEN" {
		d.Drop(settings + ".blue_green_settings")
	}
	surges := !d.At(settings+".max_surge").IsEmpty() || !d.At(settings+".max_unavailable").IsEmpty()
	if surges && strategy != "SURGE" && !d.Schema.Find(settings+".max_surge").Computed {
		d.Drop(settings) // being computed, the block as a whole can be left out
		if strategy != "" {
			d.Unplannable = "it refuses the live surge settings of auto-provisioned pools " +
				"under the strategy " + strategy
		}
	} else if strategy != "SURGE" && strategy != "" {
		d.Drop(settings+".max_surge", settings+".max_unavailable")
	}
}
