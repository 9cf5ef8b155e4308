package services_test

import (
	"fmt"
	"slices"
	"testing"

	"driftscan/internal/catalog"
	"driftscan/internal/drift"
	"driftscan/internal/normalize"
	"driftscan/internal/services/servicestest"
	"driftscan/internal/value"
)

// example has a state's value, a live one that a rule hides, and the nearest live one that is drift.
type example struct {
	rule, path           string
	state, hidden, drift string
	// around has other settings that both sides have, and aroundDrift what the drifted side has instead.
	around, aroundDrift map[string]string
}

func is(path, setting string) map[string]string { return map[string]string{path: setting} }

const (
	link     = "https://www.googleapis.com/compute/v1/projects/p/"
	defaults = "cluster_autoscaling.auto_provisioning_defaults."
	scope    = "https://www.googleapis.com/auth/"
)

func backend(group, settings string) string {
	return fmt.Sprintf(`[{"group": "%s%s", %s}]`, link, group, settings)
}

func labelExamples(own string) []example {
	return []example{
		{rule: "foreign-label", path: own, state: `{"a": "1"}`, hidden: `{"a": "1", "b": "2"}`, drift: `{"b": "2"}`, around: is("effective_labels", "{}")},
		{rule: "not-a-default-label", path: "terraform_labels", state: `{"a": "1"}`, hidden: `{"a": "1", "b": "2"}`, drift: `{"a": "2"}`},
	}
}

var nodeConfigExamples = []example{
	{rule: "image-type-case", path: "node_config.image_type", state: `"cos_containerd"`, hidden: `"COS_CONTAINERD"`, drift: `"UBUNTU_CONTAINERD"`},
	{rule: "scope-alias", path: "node_config.oauth_scopes", state: `["storage-ro"]`, hidden: `["` + scope + `devstorage.read_only"]`, drift: `["` + scope + `devstorage.read_write"]`},
	{rule: "sandbox-label", path: "node_config.labels", state: `{}`, hidden: `{"sandbox.gke.io/runtime": "gvisor"}`, drift: `{"runtime": "gvisor"}`},
	{rule: "label-set-by-gke", path: "node_config.resource_labels", state: `{}`, hidden: `{"goog-gke-node": "x"}`, drift: `{"google": "x"}`},
	{rule: "no-accelerators", path: "node_config.guest_accelerator", state: `[{"type": "l4", "count": 0}]`, hidden: `[]`, drift: `[{"type": "l4", "count": 1}]`},
	{
		rule: "default-confidential-type", path: "node_config.confidential_nodes.confidential_instance_type", state: `""`, hidden: `"SEV"`, drift: `"TDX"`,
		around: is("node_config.confidential_nodes.enabled", "true"),
	},
	{rule: "unspecified-is-empty", path: "node_config.linux_node_config.cgroup_mode", state: `"CGROUP_MODE_UNSPECIFIED"`, hidden: `""`, drift: `"CGROUP_MODE_V2"`},
	{
		rule: "foreign-taint", path: "node_config.taint", state: `[{"key": "a", "value": "1"}]`, hidden: `[{"key": "b"}, {"key": "a", "value": "1"}]`,
		drift: `[{"key": "a", "value": "2"}]`, around: is("node_config.effective_taints", "[]"),
	},
}

var backendExamples = []example{
	{rule: "group-spelling", path: "backend", state: `[{"group": "/projects/p//zones/z/instanceGroups/G/"}]`, hidden: backend("zones/z/instanceGroups/g", `"max_rate": 0`), drift: backend("zones/y/instanceGroups/g", `"max_rate": 0`)},
	{rule: "six-decimals", path: "backend", state: backend("g", `"capacity_scaler": 0.1`), hidden: backend("g", `"capacity_scaler": 0.10000000149`), drift: backend("g", `"capacity_scaler": 0.100001`)},
	{
		rule: "utilization-of-an-endpoint-group", path: "backend", state: backend("global/networkEndpointGroups/n", `"max_utilization": 0.8`),
		hidden: backend("global/networkEndpointGroups/n", `"max_utilization": 0`), drift: backend("global/networkEndpointGroups/n", `"max_utilization": 0.5`),
	},
	{rule: "tls-policy-project-number", path: "security_settings.client_tls_policy", state: `"projects/q/policies/a"`, hidden: `"projects/9/policies/a"`, drift: `"projects/9/policies/b"`},
	{rule: "blank-client-id", path: "iap.oauth2_client_id", state: `""`, hidden: `" "`, drift: `"x"`, around: is("iap.enabled", "true")},
	{rule: "sample-rate-while-logging-is-off", path: "log_config.sample_rate", state: `1`, hidden: `0`, drift: `0`, aroundDrift: is("log_config.enable", "true")},
	{
		rule: "hash-settings-not-in-use", path: "consistent_hash", state: `[]`, hidden: `[{"http_header_name": "h"}]`, drift: `[{"http_header_name": "h"}]`,
		around: is("locality_lb_policy", `"RANDOM"`), aroundDrift: is("locality_lb_policy", `"MAGLEV"`),
	},
	{rule: "link-or-name", path: "security_policy", state: `"edge"`, hidden: `"` + link + `global/securityPolicies/edge"`, drift: `"` + link + `global/securityPolicies/hedge"`},
	{rule: "link-or-name", path: "health_checks", state: `["projects/p/a", "projects/p/b"]`, hidden: `["` + link + `b", "` + link + `a"]`, drift: `["projects/q/a", "projects/p/b"]`},
}

var examples = map[*catalog.Type][]example{
	servicestest.Function: append(labelExamples("labels"),
		example{
			rule: "trigger-resource-short-name", path: "event_trigger.resource", state: `"carts/{id}"`,
			hidden: `"projects/p/databases/(default)/documents/carts/{id}"`, drift: `"projects/p/databases/(default)/documents/orders/{id}"`,
		},
		example{rule: "project-number-or-id", path: "secret_environment_variables.project_id", state: `"p"`, hidden: `"123"`, drift: `"124"`},
		example{rule: "project-number-or-id", path: "vpc_connector", state: `"projects/123/connectors/a"`, hidden: `"projects/p/connectors/a"`, drift: `"projects/p/connectors/b"`},
	),
	servicestest.Function2: append(labelExamples("labels"),
		example{rule: "log-execution-id", path: "service_config.environment_variables", state: `{}`, hidden: `{"LOG_EXECUTION_ID": "true"}`, drift: `{"LOG_LEVEL": "1"}`},
		example{rule: "generation-never-read", path: "build_config.source.storage_source.generation", state: `0`, hidden: `7`},
		example{rule: "source-copied-by-google", path: "build_config.source.storage_source", state: `[{"bucket": "mine"}]`, hidden: `[{"bucket": "gcf-v2"}]`, drift: `[]`},
	),
	servicestest.NodePool: append([]example{
		{rule: "automatic-upgrade", path: "version", state: `"1.9.1-gke.5"`, hidden: `"1.10.0-gke.1"`, drift: `"1.9.1-gke.4"`, around: is("management.auto_upgrade", "true")},
		{
			rule: "automatic-upgrade", path: "version", state: `"1.9"`, hidden: `"1.10"`, drift: `"1.10"`,
			around: is("management.auto_upgrade", "true"), aroundDrift: is("management.auto_upgrade", "false"),
		},
		{rule: "autoscaled-size", path: "node_count", state: `1`, hidden: `5`, drift: `5`, around: is("autoscaling.max_node_count", "9"), aroundDrift: is("autoscaling", "[]")},
		{rule: "rewritten-by-a-resize", path: "initial_node_count", state: `1`, hidden: `5`},
		{rule: "range-by-size", path: "network_config.pod_ipv4_cidr_block", state: `"/14"`, hidden: `"10.0.0.0/14"`, drift: `"10.0.0.0/15"`},
	}, nodeConfigExamples...),
	servicestest.Cluster: slices.Concat(labelExamples("resource_labels"), nodeConfigExamples, []example{
		{rule: "copy-of-a-pools-version", path: "node_version", state: `"1.9"`, hidden: `"1.10"`},
		{rule: "run-by-autopilot", path: "dns_config.cluster_dns", state: `""`, hidden: `"CLOUD_DNS"`, drift: `"CLOUD_DNS"`, around: is("enable_autopilot", "true"), aroundDrift: is("enable_autopilot", "false")},
		{
			rule: "run-by-autopilot", path: "dns_config", state: `[]`, hidden: `[{"cluster_dns_domain": "a"}]`, drift: `[{"additive_vpc_scope_dns_domain": "a"}]`,
			around: is("enable_autopilot", "true"),
		},
		{rule: "range-by-size", path: "ip_allocation_policy.services_ipv4_cidr_block", state: `"/20"`, hidden: `"10.0.0.0/20"`, drift: `"10.0.0.0/22"`},
		{rule: "unspecified-is-empty", path: "datapath_provider", state: `""`, hidden: `"DATAPATH_PROVIDER_UNSPECIFIED"`, drift: `"ADVANCED_DATAPATH"`},
		{rule: "automatic-cpu-platform", path: defaults + "min_cpu_platform", state: `"automatic"`, hidden: `""`, drift: `"AMD Rome"`, around: is("cluster_autoscaling.enabled", "true")},
		{
			rule: "monitoring-scope-added-by-gke", path: defaults + "oauth_scopes", state: `["` + scope + `a"]`, hidden: `["` + scope + `monitoring.write", "` + scope + `a"]`,
			drift: `["` + scope + `monitoring", "` + scope + `a"]`, around: is("cluster_autoscaling.enabled", "true"),
		},
		{rule: "disabled-is-absent", path: "network_policy", state: `[]`, hidden: `[{"provider": "CALICO"}]`, drift: `[{"provider": "CALICO", "enabled": true}]`},
		{rule: "public-cluster", path: "private_cluster_config", state: `[]`, hidden: `[{"master_ipv4_cidr_block": "10.0.0.0/28"}]`, drift: `[{"enable_private_nodes": true}]`},
		{
			rule: "endpoint-subnetwork-made-by-gke", path: "private_cluster_config.private_endpoint_subnetwork", state: `""`, hidden: `"s"`, drift: `"s"`,
			around: is("private_cluster_config.master_ipv4_cidr_block", `"10.0.0.0/28"`), aroundDrift: is("private_cluster_config.master_ipv4_cidr_block", `""`),
		},
		{rule: "encryption-state-synonym", path: "database_encryption.state", state: `"ENCRYPTED"`, hidden: `"ALL_OBJECTS_ENCRYPTION_ENABLED"`, drift: `"DECRYPTED"`},
		{rule: "leading-zero", path: "maintenance_policy.daily_maintenance_window.start_time", state: `"3:00"`, hidden: `"03:00"`, drift: `"13:00"`},
		{
			rule: "every-day-of-the-week", path: "maintenance_policy.recurring_window.recurrence", state: `"FREQ=DAILY"`,
			hidden: `"FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU"`, drift: `"FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA"`,
		},
		{
			rule: "end-time-worked-out-by-gke", path: "maintenance_policy.maintenance_exclusion.end_time", state: `""`, hidden: `"t"`, drift: `"t"`,
			around:      is("maintenance_policy.maintenance_exclusion.exclusion_options.end_time_behavior", `"UNTIL_END_OF_SUPPORT"`),
			aroundDrift: is("maintenance_policy.maintenance_exclusion.exclusion_options.end_time_behavior", `""`),
		},
		{rule: "default-confidential-type", path: "confidential_nodes.confidential_instance_type", state: `""`, hidden: `"SEV"`, drift: `"SEV"`, around: is("confidential_nodes.enabled", "true"), aroundDrift: is("confidential_nodes.enabled", "false")},
		{rule: "fleet-registered-elsewhere", path: "fleet", state: `[]`, hidden: `[{"project": "q", "pre_registered": true}]`, drift: `[{"project": "q"}]`},
	}),
	servicestest.AttachedCluster: {
		{rule: "foreign-annotation", path: "annotations", state: `{"a": "1"}`, hidden: `{"a": "1", "b": "2"}`, drift: `{}`, around: is("effective_annotations", "{}")},
		{rule: "logging-components-left-to-google", path: "logging_config.component_config.enable_components", state: `[]`, hidden: `["WORKLOADS"]`},
	},
	servicestest.Router: {{rule: "unicode-form", path: "description", state: `"caf\u00e9"`, hidden: `"cafe\u0301"`, drift: `"cafe"`}},
	servicestest.NAT: {
		{rule: "default-timeout", path: "udp_idle_timeout_sec", state: `0`, hidden: `30`, drift: `31`},
		{rule: "link-or-name", path: "subnetwork", state: `[{"name": "a"}]`, hidden: `[{"name": "` + link + `regions/r/subnetworks/a"}]`, drift: `[{"name": "` + link + `regions/r/subnetworks/b"}]`},
	},
	servicestest.Backend: backendExamples,
}

func build(path, setting string, around map[string]string) value.Value {
	v := value.NewObject()
	for path, setting := range around {
		v = v.With(path, value.MustParse(setting))
	}
	return v.With(path, value.MustParse(setting))
}

func compare(t *catalog.Type, state, live value.Value) ([]drift.Change, []drift.Suppression, []drift.Note) {
	options := drift.Options{Explain: true, Numbers: map[string]string{"p": "123", "q": "456"}}
	result := drift.Compare(t, normalize.Pair{State: state, Live: live}, options)
	return result.Changes, result.Suppressed, result.Notes
}

func TestEachRuleHidesItsCaseButNotTheNearestRealChange(t *testing.T) {
	for resourceType, list := range examples {
		for _, e := range list {
			t.Run(e.rule+" at "+e.path, func(t *testing.T) {
				changes, suppressed, _ := compare(resourceType, build(e.path, e.state, e.around), build(e.path, e.hidden, e.around))
				byRule := slices.ContainsFunc(suppressed, func(s drift.Suppression) bool { return s.Rule == e.rule })
				if len(changes) > 0 || !byRule && e.path != "terraform_labels" { // a copy is hidden without a word
					t.Errorf("changes %v, suppressed %v", changes, suppressed)
				}
				if e.aroundDrift != nil {
					e.around = e.aroundDrift
				}
				if e.drift == "" { // the rule covers the whole attribute; see the next test
					return
				}
				if changes, _, _ = compare(resourceType, build(e.path, e.state, e.around), build(e.path, e.drift, e.around)); len(changes) == 0 {
					t.Errorf("%s is hidden too", e.drift)
				}
			})
		}
	}
}

func TestRealChangesBesideTheRules(t *testing.T) {
	for _, test := range []struct {
		resourceType      *catalog.Type
		path, state, live string
	}{
		{servicestest.Cluster, "initial_node_count", `1`, `5`},
		{servicestest.Cluster, "node_pool", `[{"name": "a", "version": "1.9"}]`, `[{"name": "a", "version": "1.10"}]`},
		{servicestest.AttachedCluster, "logging_config.component_config.enable_components", `["WORKLOADS"]`, `[]`},
		{servicestest.Function, "labels", `{}`, `{"a": "1"}`}, // no effective_labels, so all are owned
		{servicestest.NodePool, "node_config.taint", `[]`, `[{"key": "a"}]`},
		{servicestest.Function, "on_deploy_update_policy", `[]`, `[{}]`},
		{servicestest.Cluster, "master_authorized_networks_config", `[{"cidr_blocks": []}]`, `[]`},
		{servicestest.Backend, "custom_response_headers", `["A: https://a.example/projects/x"]`, `["B: https://b.example/projects/x"]`},
		{servicestest.Router, "description", `"a"`, `"projects/p/a"`},
		{servicestest.Backend, "iap", `[{"oauth2_client_id": ""}]`, `[{"enabled": false}]`}, // provider 5
	} {
		if changes, _, _ := compare(test.resourceType, build(test.path, test.state, nil), build(test.path, test.live, nil)); len(changes) != 1 {
			t.Errorf("%s from %s to %s: changes %v, want one", test.path, test.state, test.live, changes)
		}
	}
}

func TestOldStatesAreReadInTheirProvidersTerms(t *testing.T) {
	for _, test := range []struct {
		resourceType *catalog.Type
		state, live  string
		changes      int
	}{
		{servicestest.Backend, `{"iap": []}`, `{"iap": [{"enabled": false, "oauth2_client_id": "x"}]}`, 0},
		{servicestest.Backend, `{"iap": [{"oauth2_client_id": "x"}]}`, `{"iap": [{"oauth2_client_id": "x"}]}`, 0},
		{servicestest.Cluster, `{"zone": "z", "additional_zones": ["b"]}`, `{"node_locations": ["b"]}`, 0},
		{servicestest.Cluster, `{"zone": "z", "additional_zones": ["b"]}`, `{"node_locations": ["c"]}`, 1},
		{servicestest.Cluster, `{"zone": "z", "cluster_autoscaling": []}`, `{"cluster_autoscaling": [{"enabled": true}]}`, 0},
		{servicestest.Cluster, `{"enable_binary_authorization": true}`, `{"binary_authorization": [{}]}`, 1},
		{servicestest.Cluster, `{"cluster_autoscaling": [{"resource_limits": []}]}`, `{"cluster_autoscaling": [{"resource_limits": [{"maximum": 1}]}]}`, 0},
		{servicestest.Cluster, `{"deletion_policy": "", "cluster_autoscaling": [{"resource_limits": []}]}`, `{"cluster_autoscaling": [{"resource_limits": [{"maximum": 1}]}]}`, 1},
		{servicestest.NodePool, `{"region": "r", "node_config": [{"taint": []}]}`, `{"node_config": [{"taint": [{"key": "k"}]}]}`, 0},
		{servicestest.NodePool, `{"node_config": [{"workload_metadata_config": [{"node_metadata": "EXPOSE"}]}]}`, `{"node_config": [{"workload_metadata_config": [{"mode": "GKE_METADATA"}]}]}`, 1},
	} {
		if changes, _, _ := compare(test.resourceType, value.MustParse(test.state), value.MustParse(test.live)); len(changes) != test.changes {
			t.Errorf("%s against %s: changes %v, want %d", test.state, test.live, changes, test.changes)
		}
	}
}
