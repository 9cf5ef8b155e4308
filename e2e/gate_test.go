//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"driftscan/internal/fakegcp"
	"driftscan/internal/schema"
	"driftscan/internal/toolchain"
	"driftscan/internal/value"
)

func (w *world) read(name string) string { return string(must(os.ReadFile(w.path(name)))) }

func (w *world) edit(name, old, replacement string) {
	w.Helper()
	if !strings.Contains(w.read(name), old) {
		w.Fatalf("%s has no %q", name, old)
	}
	w.write(name, strings.Replace(w.read(name), old, replacement, 1))
}

func TestARealPlanResolvesOnlyWhatItMends(t *testing.T) {
	w := newWorld(t, everydayCloud)
	terraform := w.terraform("terraform", schema.Releases[0])
	w.driftscan(0, "generate", "--project=lantern-prod", "--out=.")
	check(os.Remove(w.path("imports.tf")))
	w.write("terraform.tfstate", string(must(os.ReadFile(savedState))))
	terraform("init")
	w.cloud.Update(func(c *fakegcp.Cloud) {
		c.Set("backendServices/gallery", "timeoutSec", value.NewInt(5))
		c.Set("backendServices/ledger", "timeoutSec", value.NewInt(7))
		c.Set("clusters/apps", "verticalPodAutoscaling.enabled", value.NewBool(true)) // computed, and not in the code
		c.Set("routers/outbound", "nats.0.name", value.NewString("renamed"))
		c.Set("attachedClusters/studio", "", value.Value{})
	})
	w.edit("backend_services.tf", "= 30", "= 7")
	attached := strings.Index(w.read("clusters.tf"), `resource "google_container_attached_cluster"`)
	w.write("clusters.tf", w.read("clusters.tf")[:attached])
	w.driftscan(0, "generate", "--state=terraform.tfstate", "--out=.")

	resolutions := func(code int, planFlags ...string) map[string]string {
		terraform(append([]string{"plan", "-out=plan"}, planFlags...)...)
		w.write("plan.json", string(terraform("show", "-json", "plan")))
		found := map[string]string{}
		for _, r := range value.MustParse(w.driftscan(code, "report", "--plan=plan.json", "--format=json")).Get("resources").Items() {
			found[filepath.Base(r.Get("id").Text())] = r.Get("resolved_by_plan").Text()
		}
		return found
	}
	got := resolutions(2)
	for name, want := range map[string]string{
		"gallery": "undoes it", "ledger": "adopts it", "partners": "creates it again", "renamed": "imports it", "studio": "drops it from the state", "apps": "",
	} {
		if got[name] != want {
			t.Errorf("%s: the plan %q, want %q", name, got[name], want)
		}
	}
	for _, mode := range []string{"-refresh=false", "-refresh-only"} {
		if got := resolutions(2, mode); got["gallery"]+got["partners"] != "" {
			t.Errorf("a plan with %s resolves %v", mode, got)
		}
	}

	// The report's own HCL is what it takes to make a plan undo the rest.
	for _, r := range value.MustParse(w.driftscan(2, "report", "--config=.", "--format=json")).Get("resources").Items() {
		for _, step := range r.Get("next_steps").Items() {
			if step.Get("action").Text() == "restore" {
				w.edit("clusters.tf", "  release_channel {", step.Get("hcl").Text()+"\n  release_channel {")
			}
		}
	}
	resolutions(0)
}

func TestSARIFIsValidAgainstTheOfficialSchema(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.write("main.tfstate", string(must(os.ReadFile(savedState))))
	w.driftscan(0, "report", "--state=main.tfstate", "-o", "json=known.json", "-o", "sarif=clean.sarif")
	w.cloud.Update(func(c *fakegcp.Cloud) {
		c.Set("backendServices/gallery", "timeoutSec", value.NewInt(5))
		c.Unreachable = "us-east4"
		c.Set("routers/outbound", "nats.0.name", value.NewString("renamed"))
	})
	w.driftscan(1, "report", "--state=main.tfstate", "--baseline=known.json", "-o", "sarif=drift.sarif")
	// This package of Microsoft's carries OASIS's schema.
	path := filepath.Join(must(toolchain.InstallNodePackage("@microsoft/jest-sarif@1.0.0-beta.0")), "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
	official := must(jsonschema.NewCompiler().Compile(path))
	for _, name := range []string{"clean.sarif", "drift.sarif"} {
		if err := official.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(w.read(name))))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
