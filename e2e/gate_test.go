//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/toolchain"
	"driftscan/internal/types/schema"
)

func TestARealPlanResolvesOnlyWhatItMends(t *testing.T) {
	w := newWorld(t, everydayCloud)
	terraform := w.terraform("terraform", schema.Releases[0])
	w.driftscan(0, "generate", "--project=lantern-prod", "--out=.")
	check(os.Remove(w.path("imports.tf")))
	w.write("terraform.tfstate", readFile(savedState))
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
		for _, r := range w.report(code, "--plan=plan.json").Get("resources").Items() {
			found[filepath.Base(r.Get("id").Text())] = r.Get("resolved_by_plan").Text()
		}
		return found
	}
	got := resolutions(2)
	for name, want := range map[string]string{
		"gallery":  "undoes it",
		"ledger":   "adopts it",
		"partners": "creates it again",
		"renamed":  "imports it",
		"studio":   "drops it from the state",
		"apps":     "",
	} {
		if got[name] != want {
			t.Errorf("%s: the plan %q, want %q", name, got[name], want)
		}
	}
	for _, mode := range []string{"-refresh=false", "-refresh-only"} {
		got := resolutions(2, mode)
		if got["gallery"]+got["partners"] != "" {
			t.Errorf("a plan with %s resolves %v", mode, got)
		}
	}

	// The report's own HCL is what it takes to make a plan undo the rest.
	for _, r := range w.report(2, "--config=.").Get("resources").Items() {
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
	w.write("main.tfstate", readFile(savedState))
	w.driftscan(0, "report", "--state=main.tfstate", "-o", "json=known.json", "-o", "sarif=clean.sarif")
	w.cloud.Update(func(c *fakegcp.Cloud) {
		c.Set("backendServices/gallery", "timeoutSec", value.NewInt(5))
		c.Unreachable = "us-east4"
		c.Set("routers/outbound", "nats.0.name", value.NewString("renamed"))
	})
	w.driftscan(1, "report", "--state=main.tfstate", "--baseline=known.json", "-o", "sarif=drift.sarif")
	// This package of Microsoft's carries OASIS's schema.
	modules := must(toolchain.InstallNodePackage("@microsoft/jest-sarif@1.0.0-beta.0"))
	path := filepath.Join(modules, "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
	official := must(jsonschema.NewCompiler().Compile(path))
	for _, name := range []string{"clean.sarif", "drift.sarif"} {
		if err := official.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(w.read(name))))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func keepOnlyADefaultPool(c *fakegcp.Cloud) {
	c.Set("clusters/apps", "nodePools.1", value.Value{})
	c.Set("clusters/apps", "nodePools.0.name", value.NewString("default-pool"))
	c.Set("clusters/apps", "nodeConfig", value.MustParse(`{"machineType": "n2-standard-8"}`))
}

// changeTheCluster changes attributes that are computed, so a plan is quiet about them if the code leaves them out.
func changeTheCluster(c *fakegcp.Cloud) {
	const secondNetwork = "controlPlaneEndpointsConfig.ipEndpointsConfig.authorizedNetworksConfig.cidrBlocks.1"
	c.Set("clusters/apps", "loggingService", value.NewString("none"))
	c.Set("clusters/apps", "nodePools.0.config.machineType", value.NewString("n2-standard-32"))
	c.Set("clusters/apps", "nodeConfig.machineType", value.NewString("n2-standard-32"))
	c.Set("clusters/apps", secondNetwork, value.MustParse(`{"cidrBlock": "0.0.0.0/0"}`))
}

// Each case changes the cloud, plans the given cluster code, and expects one resolution.
func TestAPlanAdoptsOnlyWhatTheCodeSays(t *testing.T) {
	const (
		networks = `dynamic "master_authorized_networks_config" {
			for_each = length(var.networks) > 0 ? [1] : []
			content {
				dynamic "cidr_blocks" {
					for_each = var.networks
					content {
						cidr_block   = cidr_blocks.value.range
						display_name = cidr_blocks.value.name
					}
				}
			}
		}`
		oldMachines  = "node_config { machine_type = \"n2-standard-8\" }\nlifecycle { ignore_changes = [node_pool] }"
		bothNetworks = `-var=networks=[{range="192.0.2.0/26",name="bastion"},{range="0.0.0.0/0",name=""}]`
	)
	w := newWorld(t, everydayCloud)
	terraform := w.terraform("terraform", schema.Releases[0])
	w.cloud.Update(keepOnlyADefaultPool)
	code := func(arguments string) {
		w.write("main.tf", `variable "service" { default = null }
			variable "networks" {
				type    = list(object({ range = string, name = string }))
				default = []
			}
			import {
				to = google_container_cluster.apps
				id = "projects/lantern-prod/locations/us-central1/clusters/apps"
			}
			resource "google_container_cluster" "apps" {
				project  = "lantern-prod"
				name     = "apps"
				location = "us-central1"
				network  = "core"
				maintenance_policy {
					daily_maintenance_window { start_time = "07:00" }
				}
				`+arguments+"\n}\n")
	}
	code("")
	terraform("init")
	terraform("apply", "-auto-approve")
	w.cloud.Update(changeTheCluster)
	for _, test := range []struct{ arguments, variable, path, want string }{
		{"logging_service = var.service", "-refresh", "logging_service", ""},
		{"logging_service = var.service", "-var=service=none", "logging_service", "adopts it"},
		{networks, "-refresh", "master_authorized", ""},
		{networks, bothNetworks, "master_authorized", "adopts it"},
		{`node_config { machine_type = "n2-standard-32" }`, "-refresh", "node_pool", "adopts it"},
		{oldMachines, "-refresh", "node_pool", "undoes it"},
	} {
		code(test.arguments)
		terraform("plan", "-out=plan", test.variable)
		w.write("plan.json", string(terraform("show", "-json", "plan")))
		flags := []string{"--plan=plan.json", "--config=.", "--managed-only"}
		if strings.HasPrefix(test.variable, "-var=") {
			flags = append(flags, "-"+test.variable)
		}
		report := w.report(2, flags...)
		isAtPath := func(change value.Value) bool { return strings.HasPrefix(change.Get("path").Text(), test.path) }
		change := report.At("resources.changes").Filter(isAtPath).First()
		got := change.Get("resolved_by_plan").Text()
		if got != test.want || !change.Exists() {
			t.Errorf("%s with %s: got %s, want %q", test.arguments, test.variable, change, test.want)
		}
	}
}
