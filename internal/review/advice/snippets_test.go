package advice_test

import (
	"reflect"
	"slices"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/normalize"
	"driftscan/internal/review/advice"
	"driftscan/internal/testing/advicetest"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

func TestCodeForEachAttributeValidates(t *testing.T) {
	for _, resourceType := range services.All().Types() {
		t.Run(resourceType.Name, func(t *testing.T) {
			t.Parallel()
			var tested []*schema.Field
			for _, release := range schema.Embedded {
				root := schema.Provider{Release: release}.Schema(resourceType.Name)
				if root == nil {
					continue
				}
				untested := withoutFields(root, tested)
				t.Run(release, func(t *testing.T) { validateSnippets(t, resourceType, untested) })
				tested = append(tested, untested.Fields...)
			}
		})
	}
}

// withoutFields leaves out the top-level fields that another release has in just the same form, and so the same code.
func withoutFields(root *schema.Field, others []*schema.Field) *schema.Field {
	rest := *root
	rest.Fields = slices.DeleteFunc(slices.Clone(root.Fields), func(field *schema.Field) bool {
		return slices.ContainsFunc(others, func(other *schema.Field) bool { return reflect.DeepEqual(field, other) })
	})
	return &rest
}

func validateSnippets(t *testing.T, resourceType *catalog.Type, root *schema.Field) {
	for path, code := range advicetest.Snippets(resourceType, root) {
		if err := advicetest.Validate(root, code); err != nil || code == "" {
			t.Errorf("%s: %v\n%s", path, err, code)
		}
	}
}

func TestCodeThatKeepsAChange(t *testing.T) {
	for name, test := range map[string]struct {
		resourceType      *catalog.Type
		state, live, want string
	}{
		"a block's required argument comes along": {
			servicestest.NAT,
			`{"log_config": [{"enable": false, "filter": "ALL"}]}`,
			`{"log_config": [{"enable": true, "filter": "ALL"}]}`,
			"log_config {\n  enable = true\n  filter = \"ALL\"\n}",
		},
		"a block that is gone is to be removed": {
			servicestest.NAT, `{"log_config": [{"filter": "ALL"}]}`, `{}`, "# Remove the log_config block.",
		},
		"a refused value is a comment": {
			servicestest.Router,
			`{"bgp": [{"asn": 64512, "advertise_mode": "CUSTOM"}]}`,
			`{"bgp": [{"asn": 64512, "advertise_mode": "NEW"}]}`,
			`# In bgp: The provider does not accept "NEW" for advertise_mode.`,
		},
		"a new block spells out what is off, if its default is on": {
			servicestest.Backend, `{"backend": []}`, `{"backend": [{"group": "g", "balancing_mode": "UTILIZATION"}]}`,
			"backend {\n  group           = \"g\"\n  capacity_scaler = 0\n}",
		},
		"a secret is a comment beside the code": {
			servicestest.Function2,
			`{"service_config": [{"timeout_seconds": 60, "environment_variables": {"TOKEN": "old"}}]}`,
			`{"service_config": [{"timeout_seconds": 90, "environment_variables": {"TOKEN": "new"}}]}`,
			"service_config {\n  timeout_seconds = 90\n}\n" +
				"# Declare a sensitive variable for each value that is not shown, then add:\n" +
				"# service_config {\n#   environment_variables = {\n#     TOKEN = var.token\n#   }\n# }",
		},
		"of two in conflict, the one that is off is unset": {
			servicestest.Cluster,
			`{"binary_authorization": [{"enabled": true, "evaluation_mode": ""}]}`,
			`{"binary_authorization": [{"evaluation_mode": "DISABLED"}]}`,
			"binary_authorization {\n  enabled         = null\n  evaluation_mode = \"DISABLED\"\n}",
		},
	} {
		values := normalize.Pair{Want: value.MustParse(test.state), Got: value.MustParse(test.live)}
		steps := advice.Advisor{}.Steps(&scan.Result{Result: drift.Compare(test.resourceType, values, drift.Options{})})
		if steps[0].HCL != test.want {
			t.Errorf("%s: got\n%s", name, steps[0].HCL)
		}
	}
}
