//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

func TestGeneratedCodePlansCleanAndItsStateShowsNoDrift(t *testing.T) {
	type target struct{ core, provider string }
	targets := []target{{"tofu", schema.Releases[0]}}
	for _, release := range schema.Releases {
		targets = append(targets, target{"terraform", release})
	}
	for _, target := range targets {
		t.Run(target.core+" "+target.provider, func(t *testing.T) {
			w := newWorld(t, everydayCloud)
			terraform := w.terraform(target.core, target.provider)
			w.driftscan(0, "generate", "--project=lantern-prod", "--out=.", "--provider-version="+target.provider)
			w.wantImportsOnly(terraform, everydayCount)

			w.importAll(terraform)
			w.wantInSync("--state=terraform.tfstate")
			w.write("shown.json", string(terraform("show", "-json")))
			w.wantInSync("--state=shown.json")
			if *update && target.core == "terraform" {
				major, _, _ := strings.Cut(target.provider, ".")
				fixture := "../testdata/states/provider-" + major + ".json"
				check(os.WriteFile(fixture, []byte(w.read("terraform.tfstate")), 0o600))
			}

			w.cloud.Update(slowGallery(46))
			out := w.driftscan(2, "report", "--state=terraform.tfstate")
			if !strings.Contains(out, "timeout_sec") {
				t.Errorf("the change is not reported:\n%s", out)
			}
		})
	}
}

func TestAwkwardResourcesPlanClean(t *testing.T) {
	for _, release := range schema.Releases {
		t.Run(release, func(t *testing.T) {
			w := newWorld(t, awkwardCloud)
			w.driftscan(0, "generate", "--project=odd-corners", "--out=.", "--provider-version="+release)
			imports := strings.Count(w.read("imports.tf"), "import {")
			w.wantImportsOnly(w.terraform("terraform", release), imports)
		})
	}
}

func TestAWiredUpStackPlansClean(t *testing.T) {
	for _, release := range schema.Releases {
		t.Run(release, func(t *testing.T) {
			w := newWorld(t, wiredCloud)
			w.driftscan(0, "generate", "--all", "--project=wired-up", "--out=.", "--provider-version="+release)
			w.wantImportsOnly(w.terraform("terraform", release), wiredCount)
		})
	}
}

func TestAdoptingIntoAnExistingModule(t *testing.T) {
	w := newWorld(t, everydayCloud)
	terraform := w.terraform("terraform", schema.Releases[0])
	const twoTypes = "--type=google_compute_router,google_cloudfunctions2_function"
	w.driftscan(0, "generate", "--project=lantern-prod", "--out=.", twoTypes)
	terraform("init")
	terraform("apply", "-auto-approve")
	w.driftscan(0, "generate", "--state=terraform.tfstate", "--out=.")
	w.wantImportsOnly(terraform, everydayCount-2)
}

// adopted are what an import leaves empty, so that writing them plans an update that changes nothing live.
var adopted = []string{"labels", "resource_labels", "terraform_labels", "annotations", "node_config.taint"}

func (w *world) wantImportsOnly(terraform func(...string) []byte, count int) {
	w.Helper()
	terraform("init")
	terraform("fmt", "-check", "-diff")
	terraform("plan", "-out=plan")
	imports := 0
	plan := must(value.Parse(terraform("show", "-json", "plan")))
	for _, resource := range plan.Get("resource_changes").Items() {
		change := resource.Get("change")
		if change.Get("importing").Exists() {
			imports++
		}
		before, after := change.Get("before"), change.Get("after")
		rest, restAfter := before, after
		for _, path := range adopted {
			rest, restAfter = rest.With(path, value.Value{}), restAfter.With(path, value.Value{})
		}
		if resource.Get("type").Text() == "google_project_service" { // its import forgets that default
			rest, restAfter = rest.Without("deletion_policy"), restAfter.Without("deletion_policy")
		}
		actions := strings.Join(change.Get("actions").Texts(), "+")
		if actions != "no-op" && (actions != "update" || value.Equal(before, after) || !value.Equal(rest, restAfter)) {
			w.Errorf("%s plans %s:\n%s", resource.Get("address").Text(), actions, terraform("show", "plan"))
			return
		}
	}
	if imports != count || count == 0 {
		w.Errorf("%d imports, want %d", imports, count)
	}
}

// importAll leaves the state that applying the generated code would. The fake cloud takes no
// writes, so the apply only imports, the updates that adopt labels are copied from the plan,
// and the provider refreshes again.
func (w *world) importAll(terraform func(...string) []byte) {
	const override = "resource %s %s {\n  lifecycle {\n    ignore_changes = all\n  }\n}\n"
	plan := must(value.Parse(terraform("show", "-json", "plan")))
	planned := plan.At("planned_values.root_module.resources").Items()
	var overrides strings.Builder
	for _, p := range planned {
		fmt.Fprintf(&overrides, override, p.Get("type"), p.Get("name"))
	}
	w.write("override.tf", overrides.String())
	terraform("apply", "-auto-approve")
	check(os.Remove(w.path("override.tf")))
	state := value.MustParse(w.read("terraform.tfstate"))
	state = state.With("resources", state.Get("resources").Map(func(resource value.Value) value.Value {
		i := slices.IndexFunc(planned, func(p value.Value) bool {
			return p.Get("address").Text() == resource.Get("type").Text()+"."+resource.Get("name").Text()
		})
		attributes := resource.At("instances.attributes")
		for _, path := range adopted {
			v := planned[i].Get("values").At(path)
			if !v.IsEmpty() {
				attributes = attributes.With(path, v)
			}
		}
		for _, secret := range planned[i].At("sensitive_values.environment_variables").Members() {
			resource = resource.With("instances.sensitive_attributes", sensitiveVariable(secret.Name))
		}
		return resource.With("instances.attributes", attributes)
	}))
	w.write("terraform.tfstate", string(must(json.MarshalIndent(state, "", "  "))))
	terraform("apply", "-auto-approve", "-refresh-only")
	terraform("plan", "-detailed-exitcode") // fails unless code, state and cloud all agree
}

// sensitiveVariable returns a state's mark on one of a function's environment variables.
func sensitiveVariable(name string) value.Value {
	const paths = `[[
		{"type": "get_attr", "value": "environment_variables"},
		{"type": "index", "value": {"value": %q, "type": "string"}}]]`
	return value.MustParse(fmt.Sprintf(paths, name))
}
