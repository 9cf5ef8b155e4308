//go:build linux

package main

import (
	"fmt"
	"strings"
)

// fixFlag asks for the rows of fix alone.
const fixFlag = "-fix"

const (
	sitesModule = `variable "sites" {
  type = map(object({ timeout = optional(number, 30) }))
}

resource "google_compute_backend_service" "site" {
  for_each = var.sites

  name        = each.key
  timeout_sec = each.value.timeout
}
`
	sitesStack = `variable "sites" {}

module "sites" {
  source = "../../modules/sites"
  sites  = var.sites
}
`
	siteInState = `{"index_key": %[2]q, "schema_version": 1,
		"attributes": {"id": "projects/%[1]s/global/backendServices/%[2]s",
		"project": %[1]q, "name": %[2]q, "timeout_sec": 30}}`
	sitesState = `{"version": 4, "serial": 1, "lineage": %q, "resources": [{"module": "module.sites", "mode": "managed",
		"type": "google_compute_backend_service", "name": "site",
		"provider": "provider[\"registry.terraform.io/hashicorp/google\"]", "instances": [%s]}]}`
	siteAsset = `{"name": "//compute.googleapis.com/projects/%[1]s/global/backendServices/%[2]s",
		"asset_type": "compute.googleapis.com/BackendService",
		"resource": {"data": {"name": %[2]q, "timeoutSec": %[3]d}}}`
)

// fixRow has 100 root modules share one module. Each has ten services in its own project, which have all changed.
// fix exits 0 only if it keeps every change.
func (b *bench) fixRow() {
	const stacks, sitesEach = 100, 10
	repository := b.repository("repository")
	write := repository.write
	var assets []string
	for s := range stacks {
		project := fmt.Sprint("project-", s)
		var entries, instances []string
		for n := range sitesEach {
			name := fmt.Sprint("site-", n)
			entries = append(entries, "  "+name+" = "+[]string{"{}", "{ timeout = 30 }"}[n%2]+"\n")
			instances = append(instances, fmt.Sprintf(siteInState, project, name))
			assets = append(assets, fmt.Sprintf(siteAsset, project, name, 60+n))
		}
		write("stacks/"+project+"/main.tf", sitesStack)
		write("stacks/"+project+"/terraform.tfvars", "sites = {\n"+strings.Join(entries, "")+"}\n")
		write("stacks/"+project+"/terraform.tfstate", fmt.Sprintf(sitesState, project, strings.Join(instances, ",")))
	}
	b.serve(assets...)
	repository.row("`fix`, 1,000 changes in 100 stacks", 3, b.driftscan, "fix", "--config=stacks", "--state=stacks")
}
