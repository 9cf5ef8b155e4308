//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"driftscan/internal/fakegcp"
	"driftscan/internal/value"
)

const copiesPerProject = 10

// build fills the cloud and writes its state: the ten resources of testdata, ten times over in
// each project. The state gets resources of other types until it has atLeast bytes. It returns the projects.
func (b *bench) build(projects int, atLeast int) string {
	cloud := string(must(os.ReadFile("testdata/cloud.json")))
	resources := value.MustParse(string(must(os.ReadFile("testdata/states/provider-7.json")))).Get("resources")
	indented := string(must(json.MarshalIndent(resources, "  ", "  "))) // as Terraform writes it
	indented = indented[1 : len(indented)-1]

	file := must(os.Create(filepath.Join(b.folder, "terraform.tfstate")))
	state := bufio.NewWriter(file)
	size := must(state.WriteString(`{"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "bench", "resources": [`))
	var assets []fakegcp.Asset
	var names []string
	for p := range projects {
		names = append(names, fmt.Sprint("project-", p))
		for n := range copiesPerProject {
			rename := renamer(names[p], n)
			assets = append(assets, must(fakegcp.ParseAssets([]byte(rename.Replace(cloud))))...)
			module := fmt.Sprintf(`"module": "module.copy_%d_%d", "mode":`, p, n)
			if p+n > 0 {
				check(state.WriteByte(','))
			}
			size += must(state.WriteString(strings.ReplaceAll(rename.Replace(indented), `"mode": "managed"`, module+` "managed"`)))
		}
	}
	for n := 0; size < atLeast; n++ { // as wordy as ours, under types that driftscan does not support
		size += must(state.WriteString("," + strings.ReplaceAll(indented, `"type": "google_`, fmt.Sprintf(`"module": "module.other_%d", "type": "other_`, n))))
	}
	must(state.WriteString("]}\n"))
	check(state.Flush())
	check(file.Close())
	b.cloud.Update(func(c *fakegcp.Cloud) { c.Assets = assets })
	return strings.Join(names, ",")
}

func renamer(project string, n int) *strings.Replacer {
	pairs := []string{"lantern-prod", project}
	for _, name := range []string{"apps", "studio", "outbound", "gallery", "ledger", "send-invoice", "resize-photo"} {
		pairs = append(pairs, name, fmt.Sprint(name, "-", n))
	}
	return strings.NewReplacer(pairs...)
}
