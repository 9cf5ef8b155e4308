package services_test

import (
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/live/flatten"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
)

func TestFlatten(t *testing.T) {
	const unknown = "unknown"
	const bothEndpointForms = `{"privateClusterConfig": {"enablePrivateEndpoint": true},
		"controlPlaneEndpointsConfig": {"ipEndpointsConfig": {"enablePublicEndpoint": true}}}`
	const exclusion = `{"maintenancePolicy": {"window": {"dailyMaintenanceWindow": {},
		"maintenanceExclusions": {"x": {"endTime": "t", "maintenanceExclusionOptions": {"endTimeBehavior": "B"}}}}}}`
	for _, test := range []struct {
		resourceType    *catalog.Type
		api, path, want string
		oldProvider     bool
	}{
		{servicestest.Function, `{"timeout": "90s"}`, "timeout", "90", false},
		{servicestest.Function, `{"sourceArchiveUrl": "gs://b/a/b.zip"}`, "source_archive_object", `"a/b.zip"`, false},
		{servicestest.Function, `{}`, "trigger_http", unknown, false},
		{
			servicestest.Function, `{"eventTrigger": {"failurePolicy": {"retry": {}}}}`,
			"event_trigger.failure_policy.retry", "true", false,
		},
		{
			servicestest.Function, `{"automaticUpdatePolicy": {}, "onDeployUpdatePolicy": {}}`,
			"automatic_update_policy", "null", false,
		},
		{servicestest.Function2, `{"eventTrigger": {}}`, "event_trigger", "null", false},
		{
			servicestest.Cluster, `{"zone": "z-1-a", "locations": ["z-1-a", "z-1-b"]}`,
			"node_locations", `["z-1-b"]`, false,
		},
		{
			servicestest.Cluster, `{"defaultMaxPodsConstraint": {"maxPodsPerNode": "64"}}`,
			"default_max_pods_per_node", "64", false,
		},
		{servicestest.Cluster, `{"ipAllocationPolicy": {"useRoutes": true}}`, "ip_allocation_policy", "null", false},
		{servicestest.Cluster, `{}`, "release_channel.channel", `"UNSPECIFIED"`, false},
		{servicestest.Cluster, `{}`, "master_authorized_networks_config", unknown, false},
		{servicestest.Cluster, bothEndpointForms, "private_cluster_config.enable_private_endpoint", "false", false},
		{servicestest.Cluster, bothEndpointForms, "private_cluster_config.enable_private_endpoint", "true", true},
		{servicestest.Cluster, exclusion, "maintenance_policy.maintenance_exclusion.exclusion_name", `"x"`, false},
		{servicestest.Cluster, exclusion, "maintenance_policy.maintenance_exclusion.end_time", "null", false},
		{servicestest.Cluster, exclusion, "maintenance_policy.maintenance_exclusion.end_time", `"t"`, true},
		{
			servicestest.Cluster,
			`{"maintenancePolicy": {"window": {"dailyMaintenanceWindow": {}, "recurringWindow": {}}}}`,
			"maintenance_policy.recurring_window", "null", false,
		},
		{
			servicestest.Cluster, `{"nodePools": [{"config": {"taints": [{"key": "k"}]}}]}`,
			"node_pool.node_config.taint.key", `"k"`, false,
		},
		{servicestest.NodePool, `{"autoscaling": {"maxNodeCount": 3}}`, "autoscaling", "null", false},
		{
			servicestest.NodePool, `{"config": {"kubeletConfig": {}}}`,
			"node_config.kubelet_config.insecure_kubelet_readonly_port_enabled", `"FALSE"`, false,
		},
		{
			servicestest.AttachedCluster, `{"authorization": {"adminUsers": [{"username": "u"}]}}`,
			"authorization.admin_users", `["u"]`, false,
		},
		{servicestest.NAT, `{}`, "tcp_established_idle_timeout_sec", "1200", false},
		{
			servicestest.NAT, `{"natIps": ["https://h/compute/beta/projects/p/a"]}`,
			"nat_ips", `["https://h/compute/v1/projects/p/a"]`, false,
		},
		{
			servicestest.Backend, `{"localityLbPolicy": "RANDOM", "consistentHash": {"httpHeaderName": "h"}}`,
			"consistent_hash", "null", false,
		},
		{
			servicestest.Backend, `{"localityLbPolicy": "RANDOM", "consistentHash": {"httpHeaderName": "h"}}`,
			"consistent_hash.http_header_name", `"h"`, true,
		},
	} {
		o := catalog.Object{ID: catalog.ID{Type: test.resourceType}, Data: value.MustParse(test.api)}
		found := flatten.Object(o, func(string) bool { return !test.oldProvider }).At(test.path)
		got := found.String()
		if found.Kind() == value.Unknown {
			got = unknown
		}
		if got != test.want {
			t.Errorf("%s of %s is %s, want %s", test.path, test.api, got, test.want)
		}
	}
}
