//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/toolchain"
)

// sample is some live resources, and the same as entries of a state.
type sample struct{ cloud, resources string }

func readSample(cloudFile, stateFile string) sample {
	resources := value.MustParse(string(must(os.ReadFile(stateFile)))).Get("resources")
	indented := string(must(json.MarshalIndent(resources, "  ", "  "))) // as Terraform writes it
	return sample{cloud: string(must(os.ReadFile(cloudFile))), resources: indented[1 : len(indented)-1]}
}

// samplesOfAProject returns 100 resources. The stack has 20, and comes once since it holds the project's policy.
func (b *bench) samplesOfAProject() []sample {
	ten := []sample{readSample("testdata/cloud.json", "testdata/states/provider-7.json")}
	if b.withStack {
		return append(slices.Repeat(ten, 8), readSample("testdata/stack/cloud.json", "testdata/stack/state.json"))
	}
	return slices.Repeat(ten, 10)
}

// build fills the cloud and writes its state, which gets resources of other types until it has atLeast bytes.
// It returns the projects.
func (b *bench) build(projects int, atLeast int) string {
	samples := b.samplesOfAProject()
	file := must(os.Create(filepath.Join(b.folder, "terraform.tfstate")))
	state := bufio.NewWriter(file)
	const start = `{"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "bench", "resources": [`
	size := must(state.WriteString(start))
	var assets []fakegcp.Asset
	var names []string
	for p := range projects {
		names = append(names, fmt.Sprint("project-", p))
		for n, s := range samples {
			rename := renamer(names[p], n)
			assets = append(assets, must(fakegcp.ParseAssets([]byte(rename.Replace(s.cloud))))...)
			inModule := fmt.Sprintf(`"module": "module.copy_%d_%d", "mode": "managed"`, p, n)
			if p+n > 0 {
				check(state.WriteByte(','))
			}
			resources := strings.ReplaceAll(rename.Replace(s.resources), `"mode": "managed"`, inModule)
			size += must(state.WriteString(resources))
		}
	}
	for n := 0; size < atLeast; n++ { // as wordy as ours, under types that driftscan does not support
		otherType := fmt.Sprintf(`"module": "module.other_%d", "type": "other_`, n)
		size += must(state.WriteString("," + strings.ReplaceAll(samples[0].resources, `"type": "google_`, otherType)))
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

// estateRows measures ever larger estates. It returns how many times as fast as Terraform a report of the first is.
func (b *bench) estateRows(terraform *toolchain.Terraform) float64 {
	b.row("`driftscan version`", 21, b.driftscan, "version")
	report := []string{"report", "--state=terraform.tfstate", "--format=json"}
	b.build(10, 0)
	theirs := b.row("`terraform plan -refresh-only`, 1,000 resources", 3, terraform.Binary, "plan", "-refresh-only",
		"-lock=false")
	ours := b.row("`report`, 1,000 resources", 5, b.driftscan, report...)
	b.build(10, 200<<20)
	b.row("`report`, the same in a 200 MiB state of other types", 3, b.driftscan, report...)

	projects := b.build(100, 0)
	b.row("`report`, 10,000 resources", 3, b.driftscan, report...)
	b.row("`report --source=assets`, 10,000 resources", 3, b.driftscan, append(report, "--source=assets")...)
	b.row("`generate`, 10,000 resources", 3, b.driftscan, "generate", "--out="+filepath.Join(b.folder, "out"),
		"--project="+projects)
	b.build(1000, 0)
	b.row("`report`, 100,000 resources", 3, b.driftscan, report...)

	b.withStack = true
	b.build(100, 0)
	b.row("`report --all`, 10,000 resources", 3, b.driftscan, append(report, "--all")...)
	b.build(1000, 0)
	b.row("`report --all`, 100,000 resources", 3, b.driftscan, append(report, "--all")...)
	return theirs.Seconds() / ours.Seconds()
}
