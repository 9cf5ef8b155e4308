package container

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/services/compute"
)

var clusterAttributes = catalog.Attributes{
	"deletion_protection":      catalog.ProviderOnly,
	"remove_default_node_pool": catalog.ProviderOnly,
	skipsPools:                 catalog.ProviderOnly,
	ignoresSize:                catalog.ProviderOnly,
	"desired_emulated_version": catalog.NotReadBack,
	"rollback_safe_upgrade":    catalog.NotReadBack,
	"emulated_version":         {From: "currentEmulatedVersion"},
	"min_master_version":       {Never: "it is a lower bound, which the API does not keep"},
	"master_version":           {From: "currentMasterVersion"},
	"node_version":             {From: "currentNodeVersion"},
	"node_locations":           {From: "locations", Convert: withoutOwnZone},
	"node_pool":                {From: "nodePools", Holds: NodePool.Name, Key: "name", Unordered: true},

	"enable_autopilot": {From: "autopilot.enabled", KeptWithout: "autopilot"},
	"allow_net_admin": {
		From:        "autopilot.workloadPolicyConfig.allowNetAdmin",
		KeptWithout: "autopilot.workloadPolicyConfig",
	},
	"autopilot_privileged_admission": {
		Unordered:   true,
		From:        "autopilot.privilegedAdmissionConfig.allowlistPaths",
		KeptWithout: "autopilot.privilegedAdmissionConfig",
		Planned:     onlyPartnersOfGKE,
	},
	"autopilot_cluster_policy_config": {From: "autopilot.clusterPolicyConfig"},
	"enable_legacy_abac":              {From: "legacyAbac.enabled"},
	"enable_shielded_nodes":           {From: "shieldedNodes.enabled", KeptWithout: "shieldedNodes"},
	"default_max_pods_per_node": {
		From:        "defaultMaxPodsConstraint.maxPodsPerNode",
		KeptWithout: "defaultMaxPodsConstraint",
	},

	"addons_config.cloudrun_config":                    {From: "cloudRunConfig"},
	"addons_config.cloudrun_config.load_balancer_type": {Convert: onlyInternal},
	"logging_config.enable_components":                 {Unordered: true, From: "componentConfig.enableComponents"},
	"monitoring_config.enable_components":              {Unordered: true, From: "componentConfig.enableComponents"},
	"monitoring_config.managed_prometheus":             {Explicit: true, From: "managedPrometheusConfig"},

	"master_auth.client_certificate_config": {From: "."},
	"master_auth.client_certificate_config.issue_client_certificate": {
		// GKE withholds the certificate from a caller who may only view the cluster.
		From: "clientCertificate", Convert: isNotEmpty, KeptWithout: "clientCertificate",
	},

	"release_channel":          {Explicit: true, Convert: convert.Always},
	"release_channel.channel":  {Convert: convert.OrText("UNSPECIFIED")},
	"secret_manager_config":    {OffIsAbsent: true, Convert: convert.Always},
	"secret_sync_config":       {OffIsAbsent: true, Convert: convert.Always},
	"user_managed_keys_config": {Convert: convert.DropIfEmpty},
	"gke_auto_upgrade_config":  {Convert: convert.DropIfEmpty},

	"resource_usage_export_config.enable_resource_consumption_metering": {From: "consumptionMeteringConfig.enabled"},

	"node_pool_auto_config.resource_manager_tags": {
		From: "resourceManagerTags.tags",
	},
	"node_pool_auto_config.node_kubelet_config.insecure_kubelet_readonly_port_enabled": {Convert: boolAsWord},
	"node_pool_defaults.node_config_defaults.logging_variant":                          loggingVariant,
	"node_pool_defaults.node_config_defaults.insecure_kubelet_readonly_port_enabled": {
		From: "nodeKubeletConfig.insecureKubeletReadonlyPortEnabled", Convert: boolAsWord,
	},

	"enable_binary_authorization": {Retired: "4.84.0", From: "binaryAuthorization.enabled"},
	relayMode:                     {Retired: "5.42.0"},

	"logging_config":                                      {Explicit: true},
	"binary_authorization":                                {OffIsAbsent: true},
	"enable_k8s_beta_apis.enabled_apis":                   {Replaces: anAPICannotBeTurnedOff},
	"notification_config.pubsub.topic":                    catalog.Refers("google_pubsub_topic.id"),
	"notification_config.pubsub.filter.event_type":        catalog.Unordered,
	"addons_config.ray_operator_config":                   catalog.Unordered,
	"addons_config.gce_persistent_disk_csi_driver_config": {Explicit: true},

	"node_pool_auto_config.network_tags.tags":                                   catalog.Unordered,
	"node_pool_auto_config.linux_node_config.node_kernel_module_loading.policy": {EmptyIsUnset: true},
}

const ipEndpoints = "/controlPlaneEndpointsConfig.ipEndpointsConfig"

var clusterNetworkAttributes = catalog.Attributes{
	"network": {From: "networkConfig.network", RefersTo: []string{compute.NetworkID}},
	"subnetwork": {
		From:     "networkConfig.subnetwork",
		RefersTo: []string{compute.SubnetworkID},
	},
	"datapath_provider": {From: "networkConfig.datapathProvider"},
	"dataplane_optimization_mode": {
		From:        "networkConfig.dataplaneV2Config.scalabilityMode",
		KeptWithout: "networkConfig.dataplaneV2Config",
	},
	"default_snat_status":                      {From: "networkConfig.defaultSnatStatus"},
	"disable_l4_lb_firewall_reconciliation":    {From: "networkConfig.disableL4LbFirewallReconciliation"},
	"dns_config":                               {From: "networkConfig.dnsConfig"},
	"enable_cilium_clusterwide_network_policy": {From: "networkConfig.enableCiliumClusterwideNetworkPolicy"},
	"enable_fqdn_network_policy": {
		Replaces: catalog.CannotBeTurnedOff,
		From:     "networkConfig.enableFqdnNetworkPolicy",
	},
	"enable_intranode_visibility": {From: "networkConfig.enableIntraNodeVisibility"},
	"enable_l4_ilb_subsetting": {
		Replaces: catalog.CannotBeTurnedOff,
		From:     "networkConfig.enableL4ilbSubsetting",
	},
	"enable_multi_networking":      {From: "networkConfig.enableMultiNetworking"},
	"gateway_api_config":           {From: "networkConfig.gatewayApiConfig"},
	"in_transit_encryption_config": {From: "networkConfig.inTransitEncryptionConfig"},
	"network_performance_config":   {From: "networkConfig.networkPerformanceConfig"},
	"private_ipv6_google_access":   {From: "networkConfig.privateIpv6GoogleAccess"},
	"service_external_ips_config":  {From: "networkConfig.serviceExternalIpsConfig"},
	"network_policy":               {OffIsAbsent: true, Convert: networkPolicy},

	"networking_mode": {
		From:    "ipAllocationPolicy.useIpAliases",
		Convert: wordFor("VPC_NATIVE", "ROUTES"),
	},
	"ip_allocation_policy":            {Convert: convert.OnlyIf("useIpAliases")},
	"ip_allocation_policy.stack_type": {Convert: convert.OrText("IPV4")},
	"ip_allocation_policy.additional_ip_ranges_config": {
		Key:       "subnetwork",
		Unordered: true,
		From:      "additionalIpRangesConfigs",
	},
	"ip_allocation_policy.additional_pod_ranges_config":           {Convert: convert.DropIfEmpty},
	"ip_allocation_policy.pod_cidr_overprovision_config.disabled": {From: "disable"},

	"master_authorized_networks_config": {
		Switch:      true,
		Explicit:    true,
		From:        ipEndpoints + ".authorizedNetworksConfig",
		Convert:     convert.OnlyIf("enabled"),
		KeptWithout: ipEndpoints,
	},

	"private_cluster_config":                      {From: "."},
	"private_cluster_config.enable_private_nodes": {From: "/networkConfig.defaultEnablePrivateNodes"},
	"private_cluster_config.enable_private_endpoint": {
		From:    ipEndpoints + ".enablePublicEndpoint",
		Convert: privateEndpointOnly,
	},
	"private_cluster_config.private_endpoint_subnetwork":         {From: ipEndpoints + ".privateEndpointSubnetwork"},
	"private_cluster_config.master_ipv4_cidr_block":              {From: "/privateClusterConfig.masterIpv4CidrBlock"},
	"private_cluster_config.master_global_access_config":         {From: ipEndpoints},
	"private_cluster_config.master_global_access_config.enabled": {From: "globalAccess"},

	"network_policy.provider":                            {EmptyIsUnset: true},
	"dns_config.additive_vpc_scope_dns_domain":           {Replaces: isAutopilot},
	"control_plane_endpoints_config.ip_endpoints_config": {Explicit: true},

	"master_authorized_networks_config.cidr_blocks": {Key: "cidr_block", KeyForm: normalize.RangeKey},

	"master_authorized_networks_config.gcp_public_cidrs_access_enabled": {Explicit: true},

	"ip_allocation_policy.additional_ip_ranges_config.pod_ipv4_range_names": catalog.Unordered,
}

var clusterAutoscalingAttributes = catalog.Attributes{
	"cluster_autoscaling":                                      {From: "autoscaling", Convert: convert.Always},
	"cluster_autoscaling.enabled":                              {From: "enableNodeAutoprovisioning"},
	"cluster_autoscaling.auto_provisioning_locations":          {Unordered: true, From: "autoprovisioningLocations"},
	"cluster_autoscaling.default_compute_class_enabled":        {From: "defaultComputeClassConfig.enabled"},
	"cluster_autoscaling.auto_provisioning_defaults":           {From: "autoprovisioningNodePoolDefaults"},
	"cluster_autoscaling.auto_provisioning_defaults.disk_size": {From: "diskSizeGb"},

	"cluster_autoscaling.resource_limits":     {Key: "resource_type", Unordered: true},
	poolDefaults + ".service_account":         catalog.Refers("google_service_account.email"),
	poolDefaults + ".oauth_scopes":            catalog.Unordered,
	poolDefaults + ".management.auto_repair":  {Explicit: true},
	poolDefaults + ".management.auto_upgrade": {Explicit: true},
}

var maintenanceAttributes = catalog.Attributes{
	"maintenance_policy":                             {Convert: onlyWithWindow},
	"maintenance_policy.daily_maintenance_window":    {From: "window.dailyMaintenanceWindow"},
	"maintenance_policy.recurring_window":            {From: "window.recurringWindow", Convert: unlessDaily},
	"maintenance_policy.recurring_window.start_time": {From: "window.startTime"},
	"maintenance_policy.recurring_window.end_time":   {From: "window.endTime"},
	newerWindow: {From: "window.recurringMaintenanceWindow", Convert: unlessDaily},

	"maintenance_policy.maintenance_exclusion": {
		Key:     "exclusion_name",
		From:    "window.maintenanceExclusions",
		Convert: exclusions,
	},
	"maintenance_policy.maintenance_exclusion.exclusion_name":          {From: convert.MapKey},
	"maintenance_policy.maintenance_exclusion.exclusion_options":       {From: "maintenanceExclusionOptions"},
	"maintenance_policy.maintenance_exclusion.exclusion_options.scope": {Convert: convert.OrText("NO_UPGRADES")},
}

var clusterVariants = []catalog.Variant{{Before: "control_plane_endpoints_config", Attributes: catalog.Attributes{
	"master_authorized_networks_config":                          {Convert: convert.OnlyIf("enabled")},
	"private_cluster_config":                                     {},
	"private_cluster_config.enable_private_nodes":                {},
	"private_cluster_config.enable_private_endpoint":             {},
	"private_cluster_config.private_endpoint_subnetwork":         {},
	"private_cluster_config.master_ipv4_cidr_block":              {},
	"private_cluster_config.master_global_access_config":         {},
	"private_cluster_config.master_global_access_config.enabled": {},
}}, {Before: "deletion_policy", Attributes: catalog.Attributes{
	"maintenance_policy.maintenance_exclusion": {From: "window.maintenanceExclusions", Convert: convert.Entries},
}}}

func exclusions(byName, cluster value.Value) value.Value {
	return convert.Entries(byName, cluster).Map(func(window value.Value) value.Value {
		if window.At("maintenanceExclusionOptions.endTimeBehavior").IsEmpty() {
			return window
		}
		return window.With("endTime", value.Value{}) // GKE works it out
	})
}

func onlyWithWindow(policy, _ value.Value) value.Value {
	switch {
	case policy.At("window.dailyMaintenanceWindow").IsSet(), policy.At("window.recurringWindow").IsSet():
		return policy
	case policy.At("window.recurringMaintenanceWindow").IsSet():
		return policy.Without("disruptionBudget") // the provider does not read it beside this window
	default:
		return value.Value{}
	}
}

// onlyPartnersOfGKE is for a list that the provider sets back to its default, where the code has none.
func onlyPartnersOfGKE(paths, _ value.Value) value.Value {
	if paths.IsEmpty() {
		return value.NewList(value.NewString(partnersOfGKE))
	}
	return value.Value{}
}

func unlessDaily(window, cluster value.Value) value.Value {
	if cluster.At("maintenancePolicy.window.dailyMaintenanceWindow").IsSet() {
		return value.Value{}
	}
	return window
}

func withoutOwnZone(locations, cluster value.Value) value.Value {
	return locations.Filter(func(zone value.Value) bool { return zone.Text() != cluster.Get("zone").Text() })
}

func onlyInternal(loadBalancerType, _ value.Value) value.Value {
	if loadBalancerType.Text() != "LOAD_BALANCER_TYPE_INTERNAL" {
		return value.Value{}
	}
	return loadBalancerType
}

func isNotEmpty(found, _ value.Value) value.Value { return value.NewBool(!found.IsEmpty()) }

var noNetworkPolicy = value.MustParse(`{"provider": "PROVIDER_UNSPECIFIED"}`)

func networkPolicy(policy, _ value.Value) value.Value {
	if !policy.IsSet() {
		return noNetworkPolicy
	}
	return policy
}

func privateEndpointOnly(public, cluster value.Value) value.Value {
	return value.NewBool(!public.True() && cluster.At(ipEndpoints[1:]).IsSet())
}

func anAPICannotBeTurnedOff(c catalog.Change) bool {
	return slices.ContainsFunc(c.Got.Texts(), func(api string) bool { return !slices.Contains(c.Want.Texts(), api) })
}

func isAutopilot(c catalog.Change) bool { return c.Resource.Got.Get("enable_autopilot").True() }
