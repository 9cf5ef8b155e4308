package advice_test

import (
	"testing"

	"driftscan/internal/advice"
	"driftscan/internal/advice/advicetest"
	"driftscan/internal/drift"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

func TestCodeForEachAttributeValidates(t *testing.T) {
	for _, release := range schema.Embedded {
		for _, resourceType := range resource.Types() {
			root := schema.Provider{Release: release}.Schema(string(resourceType))
			for path, code := range advicetest.Snippets(resourceType, root) {
				if err := advicetest.Validate(root, code); err != nil || code == "" {
					t.Errorf("%s.%s in %s: %v\n%s", resourceType, path, release, err, code)
				}
			}
		}
	}
}

func values(t *testing.T, path, state, live string) drift.Values {
	t.Helper()
	v := drift.Values{State: value.MustParse(state), Live: value.MustParse(live)}
	if err := v.Path.UnmarshalText([]byte(path)); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestCodeThatKeepsAChange(t *testing.T) {
	for name, test := range map[string]struct {
		resourceType resource.Type
		changes      []drift.Values
		item         drift.Values
		want         string
	}{
		"a block's required argument comes along": {
			resource.NAT, []drift.Values{values(t, "log_config[0].enable", "false", "true")},
			values(t, "log_config[0]", `{"filter": "ALL"}`, `{"enable": true, "filter": "ALL"}`),
			"log_config {\n  enable = true\n  filter = \"ALL\"\n}",
		},
		"a block that is gone is to be removed": {
			resource.NAT, []drift.Values{values(t, "log_config[0].filter", `"ALL"`, "null")},
			values(t, "log_config[0]", `{"filter": "ALL"}`, "null"),
			"# Remove the log_config block.",
		},
		"a refused value is a comment": {
			resource.Router, []drift.Values{values(t, "bgp[0].advertise_mode", `"CUSTOM"`, `"NEW"`)},
			values(t, "bgp[0]", `{"asn": 64512}`, `{"asn": 64512}`),
			`# In bgp: The provider does not accept "NEW" for advertise_mode.`,
		},
		"of two in conflict, the one that is off is unset": {
			resource.Cluster, []drift.Values{
				values(t, "binary_authorization[0].enabled", "true", "false"),
				values(t, "binary_authorization[0].evaluation_mode", "null", `"DISABLED"`),
			},
			values(t, "binary_authorization[0]", `{"enabled": true}`, `{"evaluation_mode": "DISABLED"}`),
			"binary_authorization {\n  enabled         = null\n  evaluation_mode = \"DISABLED\"\n}",
		},
	} {
		r := drift.Resource{Status: drift.Changed, Type: test.resourceType, Items: []drift.Values{test.item}}
		for _, change := range test.changes {
			r.Changes = append(r.Changes, drift.Change{Values: change})
		}
		report := drift.Report{Resources: []drift.Resource{r}}
		advice.Advisor{}.Advise(&report)
		got := report.Resources[0].NextSteps[0].HCL
		if got != test.want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}
