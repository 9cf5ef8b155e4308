package services_test

import (
	"cmp"
	"slices"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/normalize"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

func build(path, setting string, around map[string]string) value.Value {
	v := value.NewObject()
	for path, setting := range around {
		v = v.With(path, value.MustParse(setting))
	}
	return v.With(path, value.MustParse(setting))
}

func compare(t *catalog.Type, state, live value.Value) *drift.Result {
	options := drift.Options{Explain: true, Numbers: map[string]string{"p": "123", "q": "456"}}
	return drift.Compare(t, normalize.Pair{Want: state, Got: live}, options)
}

func TestEachRuleHidesItsCaseButNotTheNearestRealChange(t *testing.T) {
	for _, resourceType := range services.All().Types() {
		for _, rule := range resourceType.Rules {
			for _, example := range rule.Examples {
				example.Path = cmp.Or(example.Path, rule.Paths[0])
				t.Run(resourceType.Name+"/"+rule.Name, func(t *testing.T) {
					checkExample(t, resourceType, rule.Name, example)
				})
			}
		}
	}
}

func checkExample(t *testing.T, resourceType *catalog.Type, rule string, e normalize.Example) {
	t.Helper()
	against := func(live string, around normalize.Settings) *drift.Result {
		return compare(resourceType, build(e.Path, e.State, around), build(e.Path, live, around))
	}
	hidden := against(e.Hidden, e.Around)
	byRule := slices.ContainsFunc(hidden.Suppressed, func(s drift.Suppression) bool { return s.Rule == rule })
	isCopy := resourceType.Attribute(e.Path).Compared // and so hidden without a word
	if len(hidden.Changes) > 0 || !byRule && !isCopy {
		t.Errorf("changes %v, suppressed %v", hidden.Changes, hidden.Suppressed)
	}
	if e.Drift != "" && len(against(e.Drift, e.Around).Changes) == 0 {
		t.Errorf("%s is hidden too", e.Drift)
	}
	if e.DriftAround != nil && len(against(e.Hidden, e.DriftAround).Changes) == 0 {
		t.Errorf("it is hidden with %v too", e.DriftAround)
	}
}

func TestTheRulesOfEveryType(t *testing.T) {
	const link = "https://www.googleapis.com/compute/v1/projects/p/"
	for _, test := range []struct {
		resourceType *catalog.Type
		rule         string
		example      normalize.Example
	}{
		{servicestest.Backend, "link-or-name", normalize.Example{
			Path:   "security_policy",
			State:  `"edge"`,
			Hidden: `"` + link + `global/securityPolicies/edge"`,
			Drift:  `"` + link + `global/securityPolicies/hedge"`,
		}},
		{servicestest.Backend, "link-or-name", normalize.Example{
			Path:   "health_checks",
			State:  `["projects/p/a", "projects/p/b"]`,
			Hidden: `["` + link + `b", "` + link + `a"]`,
			Drift:  `["projects/q/a", "projects/p/b"]`,
		}},
		{servicestest.NAT, "link-or-name", normalize.Example{
			Path:   "subnetwork.name",
			State:  `"a"`,
			Hidden: `"` + link + `regions/r/subnetworks/a"`,
			Drift:  `"` + link + `regions/r/subnetworks/b"`,
		}},
		{servicestest.Router, "unicode-form", normalize.Example{
			Path: "description", State: `"caf\u00e9"`, Hidden: `"cafe\u0301"`, Drift: `"cafe"`,
		}},
		{servicestest.Function, "project-number-or-id", normalize.Example{
			Path: "secret_environment_variables.project_id", State: `"p"`, Hidden: `"123"`, Drift: `"124"`,
		}},
		{servicestest.Function, "project-number-or-id", normalize.Example{
			Path:   "vpc_connector",
			State:  `"projects/123/connectors/a"`,
			Hidden: `"projects/p/connectors/a"`,
			Drift:  `"projects/p/connectors/b"`,
		}},
	} {
		t.Run(test.rule+" at "+test.example.Path, func(t *testing.T) {
			checkExample(t, test.resourceType, test.rule, test.example)
		})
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
		{servicestest.Backend, "custom_response_headers", `["A: https://a/projects/x"]`, `["B: https://b/projects/x"]`},
		{servicestest.Router, "description", `"a"`, `"projects/p/a"`},
		{servicestest.Backend, "iap", `[{"oauth2_client_id": ""}]`, `[{"enabled": false}]`}, // provider 5
	} {
		state, live := build(test.path, test.state, nil), build(test.path, test.live, nil)
		if changes := compare(test.resourceType, state, live).Changes; len(changes) != 1 {
			t.Errorf("%s from %s to %s: changes %v, want one", test.path, test.state, test.live, changes)
		}
	}
}

func TestOldStatesAreReadInTheirProvidersTerms(t *testing.T) {
	const (
		noLimits = `"cluster_autoscaling": [{"resource_limits": []}]`
		limits   = `{"cluster_autoscaling": [{"resource_limits": [{"maximum": 1}]}]}`
		clientID = `{"iap": [{"oauth2_client_id": "x"}]}`
	)
	metadata := func(setting string) string {
		return `{"node_config": [{"workload_metadata_config": [` + setting + `]}]}`
	}
	database := func(setting string) string { return `{"settings": [{"ip_configuration": [` + setting + `]}]}` }
	const withCertificates = `{"require_ssl": true, "ssl_mode": "TRUSTED_CLIENT_CERTIFICATE_REQUIRED"}`
	backend, cluster, pool := servicestest.Backend, servicestest.Cluster, servicestest.NodePool
	instance := services.All().Find("google_sql_database_instance")
	for _, test := range []struct {
		resourceType *catalog.Type
		state, live  string
		changes      int
	}{
		{backend, `{"iap": []}`, `{"iap": [{"enabled": false, "oauth2_client_id": "x"}]}`, 0},
		{backend, clientID, clientID, 0},
		{cluster, `{"zone": "z", "additional_zones": ["b"]}`, `{"node_locations": ["b"]}`, 0},
		{cluster, `{"zone": "z", "additional_zones": ["b"]}`, `{"node_locations": ["c"]}`, 1},
		{cluster, `{"zone": "z", "cluster_autoscaling": []}`, `{"cluster_autoscaling": [{"enabled": true}]}`, 0},
		{cluster, `{"enable_binary_authorization": true}`, `{"binary_authorization": [{}]}`, 1},
		{cluster, `{` + noLimits + `}`, limits, 0},
		{cluster, `{"deletion_policy": "", ` + noLimits + `}`, limits, 1},
		{pool, `{"region": "r", "node_config": [{"taint": []}]}`, `{"node_config": [{"taint": [{"key": "k"}]}]}`, 0},
		{pool, metadata(`{"node_metadata": "EXPOSE"}`), metadata(`{"mode": "GKE_METADATA"}`), 1},
		{instance, database(`{"require_ssl": true, "ssl_mode": ""}`), database(withCertificates), 0},
		{instance, database(`{"require_ssl": true}`), database(withCertificates), 0},
		{instance, database(`{"require_ssl": false, "ssl_mode": ""}`), database(withCertificates), 1},
		{instance, database(`{"require_ssl": true, "ssl_mode": ""}`), database(`{"ssl_mode": "ENCRYPTED_ONLY"}`), 1},
		{instance, database(`{"require_ssl": false, "ssl_mode": ""}`), database(`{"ssl_mode": "ENCRYPTED_ONLY"}`), 0},
	} {
		changes := compare(test.resourceType, value.MustParse(test.state), value.MustParse(test.live)).Changes
		if len(changes) != test.changes {
			t.Errorf("%s against %s: changes %v, want %d", test.state, test.live, changes, test.changes)
		}
	}
}

func TestAPolicyThatWasReadWithoutItsConditions(t *testing.T) {
	policy := func(bindings string) value.Value {
		return value.NewObject().With("policy_data", value.NewString(`{"bindings": [`+bindings+`]}`))
	}
	const condition = `"condition": {"title": "t", "expression": "true"}`
	state := policy(`{"role": "roles/run.invoker_withcond_0a1b", "members": ["user:a@example.com"]}`)
	for live, want := range map[string]int{
		`{"role": "roles/run.invoker", "members": ["user:a@example.com"], ` + condition + `}`:             0,
		`{"role": "roles/run.invoker", "members": ["user:a@example.com", "allUsers"], ` + condition + `}`: 1,
		`{"role": "roles/run.invoker", "members": ["user:a@example.com"]}`:                                2,
	} {
		changes := compare(named("cloud_run_v2_service_iam_policy"), state, policy(live)).Changes
		if len(changes) != want {
			t.Errorf("against %s: changes %v, want %d", live, changes, want)
		}
	}
}
