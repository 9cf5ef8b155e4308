//go:build linux

package main

import (
	"fmt"
	"strings"
)

// adoptRow has one stack with one service, and 500 that no state has. Two in five fit its module's map as they are,
// two need a value there, and one needs a block of its own. fix exits 0 only if it adopts them all.
func (b *bench) adoptRow() {
	const project, strays = "project-0", 500
	repository := b.repository("adoption")
	write := repository.write
	write("stacks/web/main.tf", sitesStack)
	write("stacks/web/terraform.tfvars", "sites = {\n  site = {}\n}\n")
	write("stacks/web/terraform.tfstate", fmt.Sprintf(sitesState, project, fmt.Sprintf(siteInState, project, "site")))
	assets := []string{fmt.Sprintf(siteAsset, project, "site", 30)}
	for n := range strays {
		more := `, "loadBalancingScheme": "EXTERNAL", "connectionDraining": {"drainingTimeoutSec": 300}`
		if n%5 == 4 {
			more += `, "description": "made by hand"`
		}
		asset := fmt.Sprintf(siteAsset, project, fmt.Sprint("site-", n), 30+n%5/2)
		assets = append(assets, strings.TrimSuffix(asset, "}}}")+more+"}}}")
	}
	b.serve(assets...)
	repository.row("`fix --adopt`, 500 objects", 3, b.driftscan, "fix", "--adopt", "--config=stacks", "--state=stacks")
}
