package findings

import (
	"fmt"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/normalize"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/secrecy"
)

func TestFindingsAreExact(t *testing.T) {
	for _, test := range []struct {
		name         string
		resourceType *catalog.Type
		state, live  string
		want         string // a "!" marks a replacement
	}{
		{
			"null is a known emptiness", servicestest.Router,
			`{"description": null}`,
			`{"description": "x"}`,
			`description: null -> "x"`,
		},
		{"an attribute that the state lacks", servicestest.Router, `{}`, `{"description": "x"}`, ``},
		{"the API omits zero", servicestest.NAT, `{"max_ports_per_vm": 64}`, `{}`, `max_ports_per_vm: 64 -> 0`},
		{
			"a new block is one finding", servicestest.NAT,
			`{"log_config": []}`,
			`{"log_config": [{"enable": true, "filter": "ALL"}]}`,
			`log_config[0]: null -> {"enable":true,"filter":"ALL"}`,
		},
		{
			"one value in a new block is that value", servicestest.Cluster,
			`{"vertical_pod_autoscaling": []}`,
			`{"vertical_pod_autoscaling": [{"enabled": true}]}`,
			`vertical_pod_autoscaling[0].enabled: false -> true`,
		},
		{
			"adding a block can replace", servicestest.NodePool,
			`{"placement_policy": []}`,
			`{"placement_policy": [{"type": "COMPACT"}]}`,
			`placement_policy[0].type: null -> "COMPACT" !`,
		},
		{
			"items pair by key", servicestest.NAT,
			`{"rules": [{"rule_number": 1, "match": "a"}, {"rule_number": 2, "match": "b"}]}`,
			`{"rules": [{"rule_number": 2, "match": "c"}, {"rule_number": 1, "match": "a"}]}`,
			`rules["2"].match: "b" -> "c"`,
		},
		{
			"items without a key pair by content first", servicestest.Backend,
			`{"tls_settings": [{"subject_alt_names": [{"dns_name": "a"}, {"dns_name": "b"}]}]}`,
			`{"tls_settings": [{"subject_alt_names": [{"dns_name": "b"}]}]}`,
			`tls_settings[0].subject_alt_names[0]: {"dns_name":"a"} -> null`,
		},
		{
			"a list's order counts", servicestest.Backend,
			`{"locality_lb_policies": [{"policy": [{"name": "A"}]}, {"policy": [{"name": "B"}]}]}`,
			`{"locality_lb_policies": [{"policy": [{"name": "B"}]}, {"policy": [{"name": "A"}]}]}`,
			`locality_lb_policies: [{"policy":[{"name":"A"}]},{"policy":[{"name":"B"}]}] -> ` +
				`[{"policy":[{"name":"B"}]},{"policy":[{"name":"A"}]}]`,
		},
		{
			"undoing would turn subsetting off", servicestest.Cluster,
			`{"enable_l4_ilb_subsetting": false}`,
			`{"enable_l4_ilb_subsetting": true}`,
			`enable_l4_ilb_subsetting: false -> true !`,
		},
		{
			"undoing would turn it on", servicestest.Cluster,
			`{"enable_l4_ilb_subsetting": true}`,
			`{}`,
			`enable_l4_ilb_subsetting: true -> false`,
		},
		{
			"undoing would remove a beta API", servicestest.Cluster,
			`{"enable_k8s_beta_apis": []}`,
			`{"enable_k8s_beta_apis": [{"enabled_apis": ["a"]}]}`,
			`enable_k8s_beta_apis[0].enabled_apis: [] -> ["a"] !`,
		},
		{
			"a global scheme changes in place", servicestest.Backend,
			`{"load_balancing_scheme": "A"}`,
			`{"load_balancing_scheme": "B"}`,
			`load_balancing_scheme: "A" -> "B"`,
		},
		{
			"a regional one does not", servicestest.RegionBackend,
			`{"load_balancing_scheme": "A"}`,
			`{"load_balancing_scheme": "B"}`,
			`load_balancing_scheme: "A" -> "B" !`,
		},
	} {
		var got []string
		values := normalize.Pair{Want: value.MustParse(test.state), Got: value.MustParse(test.live)}
		for _, c := range Of(drift.Compare(test.resourceType, values, drift.Options{})).Changes {
			described := fmt.Sprintf("%s: %s -> %s", c.Path, c.State, c.Live)
			if c.ForcesReplacement {
				described += " !"
			}
			got = append(got, described)
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAMaskedChangeSaysOnlyWhatHappenedToIt(t *testing.T) {
	values := normalize.Pair{
		Want: value.MustParse(`{"environment_variables": {"B": "old", "C": "old"}}`),
		Got:  value.MustParse(`{"environment_variables": {"A": "new", "B": "new"}}`),
	}
	var got []string
	for _, c := range Of(drift.Compare(servicestest.Function, values, drift.Options{})).Changes {
		got = append(got, fmt.Sprint(c.Path.EntryName(), " ", c.How, " ", c.State.Exists() || c.Live.Exists()))
	}
	if strings.Join(got, ", ") != "A added false, B changed false, C removed false" {
		t.Error(got)
	}
}

func TestASensitiveKeyIsNotInAPath(t *testing.T) {
	pair := normalize.Pair{
		Want: value.MustParse(`{"environment_variables": {"hunter2": "a"}}`),
		Got:  value.MustParse(`{"environment_variables": {"hunter2": "b"}}`),
	}
	result := drift.Compare(servicestest.Function, pair, drift.Options{})
	result.MarkedSensitive = []string{"environment_variables", "environment_variables." + secrecy.Keys}
	if got := Of(result).Changes[0].Path.String(); got != `environment_variables["(sensitive)"]` {
		t.Errorf("the path is %s", got)
	}
}
