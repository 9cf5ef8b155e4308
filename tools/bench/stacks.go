//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/toolchain"
)

// stacksFlag runs only the rows of a repository's stacks.
const stacksFlag = "-stacks"

const (
	// modelProject stands for each stack's own in the code and the state that all are copied from.
	modelProject = "model-project"
	modelStack   = `provider "google" {
  project = "model-project"
}

module "sites" {
  source = "../../modules/sites"
  sites  = { for n in range(25) : "site-${n}" => {} }
}
`
	modelBackend = "terraform {\n  backend \"gcs\" {\n    bucket = \"states\"\n    prefix = \"model-project\"\n  }\n}\n"
	modelAsset   = `{"name": "//compute.googleapis.com/projects/model-project/global/backendServices/%[1]s",
		"asset_type": "compute.googleapis.com/BackendService", "resource": {"data": {"name": %[1]q, "timeoutSec": 30,
		"selfLink": "https://www.googleapis.com/compute/v1/projects/model-project/global/backendServices/%[1]s",
		"loadBalancingScheme": "EXTERNAL", "connectionDraining": {"drainingTimeoutSec": 300}}}}`
	sitesInAStack = 25
)

// stackRows has root modules share one module, each with 25 services in its own project. driftscan starts from a
// fresh clone, and fetches the states from a bucket. Terraform has run `init`, and has each state in a file.
func (b *bench) stackRows(terraform *toolchain.Terraform) {
	repository := b.repository("stacks-repository")
	assets, state := repository.modelStack(terraform)

	const planned = 40
	repository.addStacks(planned, assets, state)
	report := []string{"report", "--config=stacks", "--format=json", "--fail-on=changed,missing,diverged,unchecked"}
	ours := repository.row("`report --config`, 40 stacks of 25 resources", 5, b.driftscan, report...)
	const planEach = `ls local | xargs -P 2 -I @ "$0" -chdir=local/@ plan -lock=false`
	const title = "`terraform plan` in each of them, two at a time"
	theirs := repository.row(title, 1, "sh", "-c", planEach, terraform.Binary)
	repository.addStacks(10*planned, assets, state)
	repository.row("`report --config`, 400 such stacks", 3, b.driftscan, report...)
	fmt.Printf("\nOn 40 stacks, driftscan is %.0f times as fast as Terraform.\n", theirs.Seconds()/ours.Seconds())
}

// modelStack returns one stack's live objects, and the state that the provider makes of them.
func (b *bench) modelStack(terraform *toolchain.Terraform) (assets, state string) {
	var objects, instances []string
	for n := range sitesInAStack {
		name := fmt.Sprint("site-", n)
		objects = append(objects, fmt.Sprintf(modelAsset, name))
		instances = append(instances, fmt.Sprintf(siteInState, modelProject, name))
	}
	assets = strings.Join(objects, ",")
	b.serve(assets)
	b.write("model/one/main.tf", modelStack)
	b.write("model/one/terraform.tfstate", fmt.Sprintf(sitesState, modelProject, strings.Join(instances, ",")))
	folder := filepath.Join(b.folder, "model", "one")
	must(terraform.Run(folder, "init"))
	must(terraform.Run(folder, "apply", "-refresh-only", "-auto-approve"))
	return assets, string(must(os.ReadFile(filepath.Join(folder, "terraform.tfstate"))))
}

func (b *bench) addStacks(count int, assets, state string) {
	var all []string
	objects := map[string]value.Value{}
	check(os.RemoveAll(filepath.Join(b.folder, "local")))
	for s := range count {
		project := fmt.Sprint("project-", s)
		own := strings.NewReplacer(modelProject, project).Replace
		all, objects["states/"+project+"/default.tfstate"] = append(all, own(assets)), value.MustParse(own(state))
		b.write("stacks/"+project+"/main.tf", own(modelBackend+modelStack))
		b.write("local/"+project+"/main.tf", own(modelStack))
		b.write("local/"+project+"/terraform.tfstate", own(state))
		for _, name := range []string{".terraform", ".terraform.lock.hcl"} {
			model := filepath.Join(b.folder, "model", "one", name)
			check(os.Symlink(model, filepath.Join(b.folder, "local", project, name)))
		}
	}
	b.serve(all...)
	b.cloud.Update(func(c *fakegcp.Cloud) { c.Objects = objects })
	b.cloud.Requests()
}
