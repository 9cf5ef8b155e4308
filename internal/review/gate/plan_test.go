package gate_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/command/run"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
	"driftscan/internal/review/gate"
	"driftscan/internal/testing/servicestest"
)

// Real Terraform and the real provider made these plans from the .tf files beside them: see e2e/plans_test.go.
const plans = "testdata/plans"

// reportWith returns the report on the state and the cloud that stand beside a plan.
func reportWith(t *testing.T, plan string, configs ...string) *findings.Report {
	t.Helper()
	folder := filepath.Join(plans, filepath.Dir(plan))
	types := map[string][]string{
		"changed":   {servicestest.RegionBackend.Name},
		"deleted":   {servicestest.Router.Name, servicestest.NAT.Name},
		"unmanaged": {servicestest.Router.Name, servicestest.NAT.Name},
		"cluster":   {servicestest.Cluster.Name},
	}
	report, err := run.Report(t.Context(), run.Sealed(), run.ReportOptions{
		Scope: run.Scope{Concurrency: 1, Types: types[filepath.Dir(plan)]},
		Inputs: run.Inputs{
			States:   []string{filepath.Join(folder, "state.json")},
			Snapshot: filepath.Join(folder, "live.jsonl"),
		},
		Plans:   []string{filepath.Join(plans, plan+".plan.json")},
		Configs: configs,
	})
	if err != nil {
		t.Fatal(err)
	}
	if !report.Complete {
		t.Fatalf("the report is incomplete: %v", report.Errors)
	}
	return report
}

func TestWhatARealPlanResolves(t *testing.T) {
	const (
		nothing = "nothing"
		undoes  = "undoes it"
		adopts  = "adopts it"
		creates = "creates it again"
		drops   = "drops it from the state"
	)
	for plan, want := range map[string][]string{
		// A backend service's timeout, which is computed, went from 30 to 7.
		"changed/old-value":              {undoes},
		"changed/live-value":             {adopts},
		"changed/live-value-in-variable": {nothing},
		"changed/module-live-value":      {nothing},
		"changed/module-null":            {nothing},
		"changed/left-out":               {nothing},
		"changed/null-variable":          {nothing},
		"changed/no-refresh":             {nothing},
		"changed/renamed":                {"replaces or removes the resource"},

		// A router and its NAT were deleted.
		"deleted/same-place":             {creates, creates},
		"deleted/provider-constants":     {creates, creates},
		"deleted/provider-variables":     {creates, creates},
		"deleted/provider-zone":          {creates, creates},
		"deleted/provider-alias":         {creates, creates},
		"deleted/other-region":           {nothing, nothing},
		"deleted/provider-other-region":  {nothing, nothing},
		"deleted/provider-other-project": {nothing, nothing},
		"deleted/provider-local":         {nothing, nothing},
		"deleted/refresh-only":           {nothing, nothing},
		"deleted/removed":                {drops, drops},

		// No state has a NAT. Creating it would fail, since it exists.
		"unmanaged/imported": {"imports it"},
		"unmanaged/created":  {nothing},
	} {
		t.Run(plan, func(t *testing.T) {
			var got []string
			for _, r := range reportWith(t, plan).Resources {
				if r.Status.IsFinding() {
					got = append(got, cmp.Or(r.ResolvedByPlan, nothing))
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

// A plan has only an expression's references, so these take the code to settle.
func TestWhatAPlanResolvesWithItsCode(t *testing.T) {
	for plan, want := range map[string]string{
		"changed/live-value-in-variable": "adopts it",
		"changed/null-variable":          "",
		"deleted/provider-local":         "creates it again",
		"deleted/provider-variables":     "creates it again",
		"deleted/provider-expression":    "",
	} {
		code, err := os.ReadFile(filepath.Join(plans, plan+".tf"))
		if err != nil {
			t.Fatal(err)
		}
		// A plan has no local values, so it is the same with this one changed.
		edited := strings.Replace(string(code), `region = "us-east1"`, `region = "us-central1"`, 1)
		report := reportWith(t, plan, filepath.Dir(writeFile(t, "main.tf", edited)))
		i := slices.IndexFunc(report.Resources, func(r findings.Resource) bool { return r.Status.IsFinding() })
		if got := report.Resources[i].ResolvedByPlan; got != want {
			t.Errorf("%s: got %q, want %q", plan, got, want)
		}
	}
}

func TestAPlanThatProvesNothingPointsToTheCode(t *testing.T) {
	changed := reportWith(t, "changed/live-value-in-variable").With(drift.Changed)[0]
	if !strings.Contains(strings.Join(changed.Notes, " "), "--config would settle") {
		t.Errorf("the notes are %q", changed.Notes)
	}
}

// Both plans agree with the cloud on all of these, but only one's code says the live values.
func TestAPlanAdoptsOnlyWhatItsCodeSays(t *testing.T) {
	for plan, want := range map[string]string{"cluster/empty-inputs": "", "cluster/live-inputs": "adopts it"} {
		code, err := os.ReadFile(filepath.Join(plans, plan+".tf"))
		if err != nil {
			t.Fatal(err)
		}
		changes := reportWith(t, plan, filepath.Dir(writeFile(t, "main.tf", string(code)))).Resources[0].Changes
		for _, attribute := range []string{"logging_service", "master_authorized_networks_config", "node_pool"} {
			i := slices.IndexFunc(changes, func(c findings.Change) bool { return c.Path[0].Name == attribute })
			if i < 0 {
				t.Fatalf("%s: %s has not changed", plan, attribute)
			}
			if changes[i].ResolvedByPlan != want {
				t.Errorf("%s: %s: got %q, want %q", plan, attribute, changes[i].ResolvedByPlan, want)
			}
		}
	}
}

func TestABadPlanIsRefusedByCause(t *testing.T) {
	content, err := os.ReadFile(filepath.Join(plans, "deleted/same-place.plan.json"))
	if err != nil {
		t.Fatal(err)
	}
	good := string(content)
	deepList := strings.Repeat("[", 100_000)
	deepModules := strings.Repeat(`{"module_calls": {"m": {"module": `, 100_000)
	for _, test := range []struct{ name, content, want string }{
		{"binary", "PK\x03\x04", "binary plan"},
		{"a wrapper's log", "[command]/bin/terraform-bin show -json tfplan\n" + good, "terraform_wrapper: false"},
		{"a state", `{"version": 4, "resources": []}`, "not the JSON of a plan"},
		{"half", good[:len(good)/2], "cut short"},
		{"twice", good + good, "more follows"},
		{"errored", strings.Replace(good, `"errored":false`, `"errored":true`, 1), "planning failed"},
		{"deep in a change", `{"resource_changes": [{"change": ` + deepList, "nested"},
		{"deep in what is skipped", `{"planned_values": ` + deepList, "nested"},
		{"deep modules", `{"configuration": {"root_module": ` + deepModules, "nested"},
	} {
		path := writeFile(t, "plan.json", test.content)
		_, err := gate.LoadPlans(servicestest.Catalog, []string{path})
		for _, part := range []string{path, test.want, "terraform show -json"} {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%s: got %v, want %q in it", test.name, err, part)
			}
		}
	}
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
