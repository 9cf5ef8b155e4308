//go:build linux

package main

import (
	"fmt"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/toolchain"
)

// pluginFlag runs only the rows of the provider's plugin.
const pluginFlag = "-plugin"

// pluginRows measures 1,000 resources of a type that has no reader, with their code, as a nightly plan has them.
func (b *bench) pluginRows(terraform *toolchain.Terraform) {
	const count = 1000
	const entry = `{"mode": "managed", "type": "google_compute_ssl_policy", "name": %[1]q,
		"provider": "provider[\"registry.terraform.io/hashicorp/google\"]",
		"instances": [{"schema_version": 0, "attributes": {"id": %[2]q, "project": "shop", "name": %[1]q}}]}`
	const block = "resource \"google_compute_ssl_policy\" %[1]q {\n  project = \"shop\"\n  name = %[1]q\n}\n"
	const live = `{"name": %q, "profile": "COMPATIBLE", "minTlsVersion": "TLS_1_0",
		"selfLink": "https://www.googleapis.com/compute/v1/%s"}`
	var assets []fakegcp.Asset
	var entries []string
	var code []byte
	for i := range count {
		name := fmt.Sprint("policy-", i)
		id := "projects/shop/global/sslPolicies/" + name
		data := value.MustParse(fmt.Sprintf(live, name, id))
		assets = append(assets, fakegcp.Asset{Type: "compute.googleapis.com/SslPolicy", Name: id, Data: data})
		entries = append(entries, fmt.Sprintf(entry, name, id))
		code = fmt.Appendf(code, block, name)
	}
	b.cloud.Update(func(c *fakegcp.Cloud) { c.Assets = assets })
	state := `{"version": 4, "serial": 1, "lineage": "bench", "resources": [` + strings.Join(entries, ",") + "]}"
	b.write("terraform.tfstate", state)
	b.write("policies.tf", string(code))
	must(terraform.Run(b.folder, "apply", "-refresh-only", "-auto-approve", "-parallelism=64")) // fills the state in
	b.cloud.Requests()

	theirs := b.row("`terraform plan -refresh-only`, 1,000 resources with no reader", 3,
		terraform.Binary, "plan", "-refresh-only", "-lock=false")
	ours := b.row("`report --provider-plugin=auto`, the same", 3,
		b.driftscan, "report", "--provider-plugin=auto", "--format=json")
	fmt.Printf("\nThrough the plugin, driftscan is %.1f times as fast as Terraform.\n", theirs.Seconds()/ours.Seconds())
}
