//go:build linux

// Command bench measures driftscan beside real Terraform, against the local stand-in: `make bench`.
// Run it from the project's root on a quiet machine.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/toolchain"
	"driftscan/internal/types/schema"
)

const latency = 50 * time.Millisecond

func main() {
	if len(os.Args) > 1 && os.Args[1] == measureFlag {
		measureChild(os.Args[2:])
		return
	}
	folder := must(os.MkdirTemp("", "driftscan-bench"))
	defer os.RemoveAll(folder)
	b := bench{folder: folder, driftscan: must(toolchain.BuildDriftscan(folder)),
		cloud: fakegcp.Start(fakegcp.Cloud{Latency: latency})}
	defer b.cloud.Close()
	fmt.Printf("%d cores, %s to each answer.\n\n| Run | Time | Peak memory | Requests |\n|---|--:|--:|--:|\n",
		runtime.NumCPU(), latency)

	if slices.Contains(os.Args, fixFlag) {
		b.fixRow()
		b.adoptRow()
		return
	}
	if slices.Contains(os.Args, discoverFlag) {
		b.discoverRow()
		return
	}
	terraform := must(toolchain.NewTerraform("terraform", schema.Releases[0]))
	b.env = terraform.Env
	terraform.Env = slices.Concat(terraform.Env, b.cloud.Environ())
	check(terraform.InitEmpty(folder))
	if slices.Contains(os.Args, pluginFlag) {
		b.pluginRows(terraform)
		return
	}
	if slices.Contains(os.Args, stacksFlag) {
		b.stackRows(terraform)
		return
	}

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
	b.row("`generate`, 10,000 resources", 3, b.driftscan, "generate", "--out="+filepath.Join(folder, "out"),
		"--project="+projects)
	b.build(1000, 0)
	b.row("`report`, 100,000 resources", 3, b.driftscan, report...)

	b.withStack = true
	b.build(100, 0)
	b.row("`report --all`, 10,000 resources", 3, b.driftscan, append(report, "--all")...)
	b.build(1000, 0)
	b.row("`report --all`, 100,000 resources", 3, b.driftscan, append(report, "--all")...)
	b.discoverRow()
	b.fixRow()
	b.adoptRow()
	b.stackRows(terraform)
	b.pluginRows(terraform)
	fmt.Printf("\nOn 1,000 resources, driftscan is %.0f times as fast as Terraform.\n", theirs.Seconds()/ours.Seconds())
}

type bench struct {
	folder, driftscan string
	cloud             *fakegcp.Server
	env               []string
	// withStack gives each project grants, and types that need --all.
	withStack bool
	// showsProcessorTime puts that in the place of the time that passed.
	showsProcessorTime bool
}

// row prints the median of some runs of a command, and returns its time.
func (b *bench) row(name string, runs int, program string, args ...string) time.Duration {
	results := make([]measurement, runs)
	requests := 0
	for i := range results {
		check(os.RemoveAll(filepath.Join(b.folder, "out")))
		results[i] = measure(b.folder, slices.Concat(toolchain.CleanEnv(), b.cloud.Environ(), b.env), program, args)
		if b.showsProcessorTime {
			results[i].took = results[i].processor
		}
		requests = len(b.cloud.Requests())
	}
	slices.SortFunc(results, func(a, b measurement) int { return int(a.took - b.took) })
	median := results[runs/2]
	took := fmt.Sprintf("%.2f s", median.took.Seconds())
	if median.took < 100*time.Millisecond {
		took = fmt.Sprintf("%d ms", median.took.Milliseconds())
	}
	fmt.Printf("| %s | %s | %d MiB | %d |\n", name, took, median.peakKiB>>10, requests)
	return median.took
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
