//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/types/schema"
)

const planFixtures = "../internal/review/gate/testdata/plans"

// planScene is a folder of plan fixtures. Its applied.tf is applied, the cloud drifts, and then each of its other
// .tf files is planned by itself.
type planScene struct {
	folder string
	// types are those that its snapshot holds.
	types          string
	prepare, drift func(*fakegcp.Cloud)
}

var planScenes = []planScene{
	{
		folder: "changed",
		types:  "google_compute_region_backend_service",
		drift:  func(c *fakegcp.Cloud) { c.Set("backendServices/ledger", "timeoutSec", value.NewInt(7)) },
	},
	{
		folder: "deleted",
		types:  "google_compute_router,google_compute_router_nat",
		drift:  func(c *fakegcp.Cloud) { c.Set("routers/outbound", "", value.Value{}) },
	},
	{folder: "unmanaged", types: "google_compute_router,google_compute_router_nat"},
	{folder: "cluster", types: "google_container_cluster", prepare: keepOnlyADefaultPool, drift: changeTheCluster},
}

func TestWritePlanFixtures(t *testing.T) {
	if !*update {
		t.Skip("`make fixtures` runs this, and internal/review/gate's tests read what it writes")
	}
	for _, scene := range planScenes {
		t.Run(scene.folder, scene.write)
	}
}

func (scene planScene) write(t *testing.T) {
	w := newWorld(t, everydayCloud)
	terraform := w.terraform("terraform", schema.Releases[0])
	folder := filepath.Join(planFixtures, scene.folder)
	save := func(name, content string) {
		if strings.Contains(content, w.folder) || strings.Contains(content, w.cloud.URL) {
			t.Fatalf("%s would name this run's folder or server", name)
		}
		check(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	use := func(code string) {
		w.write("main.tf", code)
		if strings.Contains(code, `module "`) {
			check(os.RemoveAll(w.path("modules")))
			check(os.CopyFS(w.path("modules"), os.DirFS(filepath.Join(folder, "modules"))))
			terraform("get")
		}
	}

	if scene.prepare != nil {
		w.cloud.Update(scene.prepare)
	}
	use(readFile(filepath.Join(folder, "applied.tf")))
	terraform("init")
	terraform("apply", "-auto-approve")
	save("state.json", value.MustParse(w.read("terraform.tfstate")).String()+"\n")
	if scene.drift != nil {
		w.cloud.Update(scene.drift)
	}
	w.driftscan(0, "snapshot", "--project=lantern-prod", "--type="+scene.types, "--output=live.jsonl")
	save("live.jsonl", w.read("live.jsonl"))

	for _, file := range must(filepath.Glob(filepath.Join(folder, "*.tf"))) {
		name, code := strings.TrimSuffix(filepath.Base(file), ".tf"), readFile(file)
		if name == "applied" {
			continue
		}
		use(code)
		terraform(append([]string{"plan", "-out=plan"}, planFlagsIn(code)...)...)
		save(name+".plan.json", trimmedPlan(terraform("show", "-json", "plan")).String()+"\n")
	}
}

var planComment = regexp.MustCompile(`^# terraform plan (.*)`)

// planFlagsIn returns the flags that the code's first line asks for.
func planFlagsIn(code string) []string {
	match := planComment.FindStringSubmatch(code)
	if match == nil {
		return nil
	}
	return strings.Fields(match[1])
}

// trimmedPlan empties the two whole copies of the state, and drops the time and the masks of sensitive values.
func trimmedPlan(shown []byte) value.Value {
	plan := must(value.Parse(shown)).
		With("prior_state", value.NewObject()).
		With("planned_values", value.NewObject()).
		With("timestamp", value.Value{})
	withoutMasks := func(entry value.Value) value.Value {
		change := entry.Get("change").With("before_sensitive", value.Value{}).With("after_sensitive", value.Value{})
		return entry.With("change", change)
	}
	for _, list := range []string{"resource_changes", "resource_drift"} {
		if plan.Get(list).Exists() {
			plan = plan.With(list, plan.Get(list).Map(withoutMasks))
		}
	}
	return plan
}
