package readers

import (
	"strings"

	"driftscan/internal/gcp"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	registered[resource.Cluster] = &reader{
		list: &listing{
			assetType: "container.googleapis.com/Cluster", service: gcp.Container, collection: "clusters",
			permission: "container.clusters.list", layout: everywhere,
		},
		labels: "resourceLabels", status: "status", healthy: []string{"RUNNING"}, owner: clusterOwner, keepsEmptyBlocks: true,
		fields: clusterFields.with(nodeConfigFields, clusterNetworkFields, clusterAutoscalingFields, maintenanceFields),
		variants: []variant{{before: "control_plane_endpoints_config", fields: table{
			"master_authorized_networks_config":                          {convert: onlyIf("enabled")},
			"private_cluster_config":                                     {},
			"private_cluster_config.enable_private_nodes":                {},
			"private_cluster_config.enable_private_endpoint":             {},
			"private_cluster_config.private_endpoint_subnetwork":         {},
			"private_cluster_config.master_ipv4_cidr_block":              {},
			"private_cluster_config.master_global_access_config":         {},
			"private_cluster_config.master_global_access_config.enabled": {},
		}}, {before: "deletion_policy", fields: table{
			"maintenance_policy.maintenance_exclusion": {from: "window.maintenanceExclusions", convert: entries},
		}}},
	}
}

var clusterFields = table{
	"location":                 identity,
	"deletion_protection":      providerOnly,
	"remove_default_node_pool": providerOnly,
	"min_master_version":       {never: "it is a lower bound, which the API does not keep"},
	"terraform_labels":         {from: "resourceLabels"},
	"effective_labels":         {from: "resourceLabels"},
	"master_version":           {from: "currentMasterVersion"},
	"node_version":             {from: "currentNodeVersion"},
	"node_locations":           {from: "locations", convert: withoutOwnZone},
	"node_pool":                {from: "nodePools", copyOf: resource.NodePool},

	"enable_autopilot":                {from: "autopilot.enabled", keptWithout: "autopilot"},
	"allow_net_admin":                 {from: "autopilot.workloadPolicyConfig.allowNetAdmin", keptWithout: "autopilot.workloadPolicyConfig"},
	"autopilot_privileged_admission":  {from: "autopilot.privilegedAdmissionConfig.allowlistPaths", keptWithout: "autopilot.privilegedAdmissionConfig"},
	"autopilot_cluster_policy_config": {from: "autopilot.clusterPolicyConfig"},
	"enable_legacy_abac":              {from: "legacyAbac.enabled"},
	"enable_shielded_nodes":           {from: "shieldedNodes.enabled", keptWithout: "shieldedNodes"},
	"default_max_pods_per_node":       {from: "defaultMaxPodsConstraint.maxPodsPerNode", keptWithout: "defaultMaxPodsConstraint"},

	"addons_config.cloudrun_config":                    {from: "cloudRunConfig"},
	"addons_config.cloudrun_config.load_balancer_type": {convert: onlyInternal},
	"logging_config.enable_components":                 {from: "componentConfig.enableComponents"},
	"monitoring_config.enable_components":              {from: "componentConfig.enableComponents"},
	"monitoring_config.managed_prometheus":             {from: "managedPrometheusConfig"},

	"master_auth.client_certificate_config": {from: "."},
	"master_auth.client_certificate_config.issue_client_certificate": {
		// GKE withholds the certificate from a caller who may only view the cluster.
		from: "clientCertificate", convert: isNotEmpty, keptWithout: "clientCertificate",
	},

	"release_channel":          {convert: always},
	"release_channel.channel":  {convert: orText("UNSPECIFIED")},
	"secret_manager_config":    {convert: always},
	"secret_sync_config":       {convert: always},
	"user_managed_keys_config": {convert: dropIfEmpty},
	"gke_auto_upgrade_config":  {convert: dropIfEmpty},

	"resource_usage_export_config.enable_resource_consumption_metering": {from: "consumptionMeteringConfig.enabled"},

	"node_pool_auto_config.resource_manager_tags":                                      {from: "resourceManagerTags.tags"},
	"node_pool_auto_config.node_kubelet_config.insecure_kubelet_readonly_port_enabled": {convert: boolAsWord},
	"node_pool_defaults.node_config_defaults.logging_variant":                          loggingVariant,
	"node_pool_defaults.node_config_defaults.insecure_kubelet_readonly_port_enabled": {
		from: "nodeKubeletConfig.insecureKubeletReadonlyPortEnabled", convert: boolAsWord,
	},
}

const ipEndpoints = "/controlPlaneEndpointsConfig.ipEndpointsConfig"

var clusterNetworkFields = table{
	"network":                               {from: "networkConfig.network"},
	"subnetwork":                            {from: "networkConfig.subnetwork"},
	"datapath_provider":                     {from: "networkConfig.datapathProvider"},
	"default_snat_status":                   {from: "networkConfig.defaultSnatStatus"},
	"disable_l4_lb_firewall_reconciliation": {from: "networkConfig.disableL4LbFirewallReconciliation"},
	"dns_config":                            {from: "networkConfig.dnsConfig"},
	"enable_cilium_clusterwide_network_policy": {from: "networkConfig.enableCiliumClusterwideNetworkPolicy"},
	"enable_fqdn_network_policy":               {from: "networkConfig.enableFqdnNetworkPolicy"},
	"enable_intranode_visibility":              {from: "networkConfig.enableIntraNodeVisibility"},
	"enable_l4_ilb_subsetting":                 {from: "networkConfig.enableL4ilbSubsetting"},
	"enable_multi_networking":                  {from: "networkConfig.enableMultiNetworking"},
	"gateway_api_config":                       {from: "networkConfig.gatewayApiConfig"},
	"in_transit_encryption_config":             {from: "networkConfig.inTransitEncryptionConfig"},
	"network_performance_config":               {from: "networkConfig.networkPerformanceConfig"},
	"private_ipv6_google_access":               {from: "networkConfig.privateIpv6GoogleAccess"},
	"service_external_ips_config":              {from: "networkConfig.serviceExternalIpsConfig"},
	"network_policy":                           {convert: networkPolicy},

	"networking_mode":                                             {from: "ipAllocationPolicy.useIpAliases", convert: networkingMode},
	"ip_allocation_policy":                                        {convert: onlyIf("useIpAliases")},
	"ip_allocation_policy.stack_type":                             {convert: orText("IPV4")},
	"ip_allocation_policy.additional_ip_ranges_config":            {from: "additionalIpRangesConfigs"},
	"ip_allocation_policy.additional_pod_ranges_config":           {convert: dropIfEmpty},
	"ip_allocation_policy.pod_cidr_overprovision_config.disabled": {from: "disable"},

	"master_authorized_networks_config": {from: ipEndpoints + ".authorizedNetworksConfig", convert: onlyIf("enabled"), keptWithout: ipEndpoints},

	"private_cluster_config":                                     {from: "."},
	"private_cluster_config.enable_private_nodes":                {from: "/networkConfig.defaultEnablePrivateNodes"},
	"private_cluster_config.enable_private_endpoint":             {from: ipEndpoints + ".enablePublicEndpoint", convert: privateEndpointOnly},
	"private_cluster_config.private_endpoint_subnetwork":         {from: ipEndpoints + ".privateEndpointSubnetwork"},
	"private_cluster_config.master_ipv4_cidr_block":              {from: "/privateClusterConfig.masterIpv4CidrBlock"},
	"private_cluster_config.master_global_access_config":         {from: ipEndpoints},
	"private_cluster_config.master_global_access_config.enabled": {from: "globalAccess"},
}

var clusterAutoscalingFields = table{
	"cluster_autoscaling":                                      {from: "autoscaling", convert: always},
	"cluster_autoscaling.enabled":                              {from: "enableNodeAutoprovisioning"},
	"cluster_autoscaling.auto_provisioning_locations":          {from: "autoprovisioningLocations"},
	"cluster_autoscaling.default_compute_class_enabled":        {from: "defaultComputeClassConfig.enabled"},
	"cluster_autoscaling.auto_provisioning_defaults":           {from: "autoprovisioningNodePoolDefaults"},
	"cluster_autoscaling.auto_provisioning_defaults.disk_size": {from: "diskSizeGb"},
}

var maintenanceFields = table{
	"maintenance_policy":                             {convert: onlyWithWindow},
	"maintenance_policy.daily_maintenance_window":    {from: "window.dailyMaintenanceWindow"},
	"maintenance_policy.recurring_window":            {from: "window.recurringWindow", convert: unlessDaily},
	"maintenance_policy.recurring_window.start_time": {from: "window.startTime"},
	"maintenance_policy.recurring_window.end_time":   {from: "window.endTime"},

	"maintenance_policy.maintenance_exclusion":                         {from: "window.maintenanceExclusions", convert: exclusions},
	"maintenance_policy.maintenance_exclusion.exclusion_name":          {from: mapKey},
	"maintenance_policy.maintenance_exclusion.exclusion_options":       {from: "maintenanceExclusionOptions"},
	"maintenance_policy.maintenance_exclusion.exclusion_options.scope": {convert: orText("NO_UPGRADES")},
}

// mapKey is where an entry of an API map keeps its key once it is an item of a list.
const mapKey = "@key"

func entries(byName, _ value.Value) value.Value {
	var items []value.Value
	for _, m := range byName.Members() {
		items = append(items, m.Value.With(mapKey, value.NewString(m.Name)))
	}
	return value.NewList(items...)
}

func exclusions(byName, cluster value.Value) value.Value {
	return entries(byName, cluster).Map(func(window value.Value) value.Value {
		if window.At("maintenanceExclusionOptions.endTimeBehavior").IsEmpty() {
			return window
		}
		return window.With("endTime", value.Value{}) // GKE works it out
	})
}

func onlyWithWindow(policy, _ value.Value) value.Value {
	if policy.At("window.dailyMaintenanceWindow").IsSet() || policy.At("window.recurringWindow").IsSet() {
		return policy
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

func networkingMode(useIPAliases, _ value.Value) value.Value {
	if useIPAliases.True() {
		return value.NewString("VPC_NATIVE")
	}
	return value.NewString("ROUTES")
}

func privateEndpointOnly(public, cluster value.Value) value.Value {
	return value.NewBool(!public.True() && cluster.At(ipEndpoints[1:]).IsSet())
}

func clusterOwner(o Object) string {
	for _, label := range o.Labels().Members() {
		if strings.HasPrefix(label.Name, "goog-composer-") {
			return "Cloud Composer"
		}
	}
	return ""
}
