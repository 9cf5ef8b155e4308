package readers

import (
	"testing"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func TestFlatten(t *testing.T) {
	const unknown = "unknown"
	const bothEndpointForms = `{"privateClusterConfig": {"enablePrivateEndpoint": true}, "controlPlaneEndpointsConfig": {"ipEndpointsConfig": {"enablePublicEndpoint": true}}}`
	const exclusion = `{"maintenancePolicy": {"window": {"dailyMaintenanceWindow": {}, "maintenanceExclusions": {"x": {"endTime": "t", "maintenanceExclusionOptions": {"endTimeBehavior": "B"}}}}}}`
	for _, test := range []struct {
		resourceType    resource.Type
		api, path, want string
		oldProvider     bool
	}{
		{resource.Function, `{"timeout": "90s"}`, "timeout", "90", false},
		{resource.Function, `{"sourceArchiveUrl": "gs://b/a/b.zip"}`, "source_archive_object", `"a/b.zip"`, false},
		{resource.Function, `{}`, "trigger_http", unknown, false},
		{resource.Function, `{"eventTrigger": {"failurePolicy": {"retry": {}}}}`, "event_trigger.failure_policy.retry", "true", false},
		{resource.Function, `{"automaticUpdatePolicy": {}, "onDeployUpdatePolicy": {}}`, "automatic_update_policy", "null", false},
		{resource.Function2, `{"eventTrigger": {}}`, "event_trigger", "null", false},
		{resource.Cluster, `{"zone": "z-1-a", "locations": ["z-1-a", "z-1-b"]}`, "node_locations", `["z-1-b"]`, false},
		{resource.Cluster, `{"defaultMaxPodsConstraint": {"maxPodsPerNode": "64"}}`, "default_max_pods_per_node", "64", false},
		{resource.Cluster, `{"ipAllocationPolicy": {"useRoutes": true}}`, "ip_allocation_policy", "null", false},
		{resource.Cluster, `{}`, "release_channel.channel", `"UNSPECIFIED"`, false},
		{resource.Cluster, `{}`, "master_authorized_networks_config", unknown, false},
		{resource.Cluster, bothEndpointForms, "private_cluster_config.enable_private_endpoint", "false", false},
		{resource.Cluster, bothEndpointForms, "private_cluster_config.enable_private_endpoint", "true", true},
		{resource.Cluster, exclusion, "maintenance_policy.maintenance_exclusion.exclusion_name", `"x"`, false},
		{resource.Cluster, exclusion, "maintenance_policy.maintenance_exclusion.end_time", "null", false},
		{resource.Cluster, exclusion, "maintenance_policy.maintenance_exclusion.end_time", `"t"`, true},
		{resource.Cluster, `{"maintenancePolicy": {"window": {"dailyMaintenanceWindow": {}, "recurringWindow": {}}}}`, "maintenance_policy.recurring_window", "null", false},
		{resource.Cluster, `{"nodePools": [{"config": {"taints": [{"key": "k"}]}}]}`, "node_pool.node_config.taint.key", `"k"`, false},
		{resource.NodePool, `{"autoscaling": {"maxNodeCount": 3}}`, "autoscaling", "null", false},
		{resource.NodePool, `{"config": {"kubeletConfig": {}}}`, "node_config.kubelet_config.insecure_kubelet_readonly_port_enabled", `"FALSE"`, false},
		{resource.AttachedCluster, `{"authorization": {"adminUsers": [{"username": "u"}]}}`, "authorization.admin_users", `["u"]`, false},
		{resource.NAT, `{}`, "tcp_established_idle_timeout_sec", "1200", false},
		{resource.NAT, `{"natIps": ["https://h/compute/beta/projects/p/a"]}`, "nat_ips", `["https://h/compute/v1/projects/p/a"]`, false},
		{resource.Backend, `{"localityLbPolicy": "RANDOM", "consistentHash": {"httpHeaderName": "h"}}`, "consistent_hash", "null", false},
		{resource.Backend, `{"localityLbPolicy": "RANDOM", "consistentHash": {"httpHeaderName": "h"}}`, "consistent_hash.http_header_name", `"h"`, true},
	} {
		o := Object{ID: resource.ID{Type: test.resourceType}, Data: value.MustParse(test.api)}
		found := o.Flatten(func(string) bool { return !test.oldProvider }).At(test.path)
		got := found.String()
		if found.Kind() == value.Unknown {
			got = unknown
		}
		if got != test.want {
			t.Errorf("%s of %s is %s, want %s", test.path, test.api, got, test.want)
		}
	}
}

func TestOwners(t *testing.T) {
	for _, test := range []struct {
		resourceType     resource.Type
		name, api, owner string
	}{
		{resource.Backend, "k8s-be-30080--0123abcd", `{}`, "GKE Ingress"},
		{resource.Backend, "web", `{"description": "{\"kubernetes.io/service-name\":\"a/b\",\"kubernetes.io/service-port\":\"80\"}"}`, "GKE Ingress"},
		{resource.RegionBackend, "a0123456789abcdef0123456789abcde", `{}`, "a GKE Service"},
		{resource.RegionBackend, "k8s2-abcd1234-ns-svc-hash", `{}`, "a GKE Service"},
		{resource.Backend, "k8s-dashboard", `{"description": "replaces kubernetes.io/service-name"}`, ""},
		{resource.Function2, "f", `{"labels": {"deployment-tool": "cli-firebase--hosting"}}`, "Firebase"},
		{resource.Function, "f", `{"labels": {"deployment-tool": "cli-gcloud"}}`, ""},
		{resource.Cluster, "c", `{"resourceLabels": {"goog-composer-environment": "e"}}`, "Cloud Composer"},
	} {
		o := Object{ID: resource.ID{Type: test.resourceType, Name: test.name}, Data: value.MustParse(test.api)}
		if got := o.Owner(); got != test.owner {
			t.Errorf("%s %s is owned by %q, want %q", test.name, test.api, got, test.owner)
		}
	}
}
