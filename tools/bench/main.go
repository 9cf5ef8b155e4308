//go:build linux

// Command bench measures driftscan beside real Terraform, against the local stand-in: `make bench`.
// Run it from the project's root on a quiet machine. With -discover, -fix, -stacks or -plugin, it prints only
// those rows.
package main

import (
	"fmt"
	"os"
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

	speedUp := b.estateRows(terraform)
	b.discoverRow()
	b.fixRow()
	b.adoptRow()
	b.stackRows(terraform)
	b.pluginRows(terraform)
	fmt.Printf("\nOn 1,000 resources, driftscan is %.0f times as fast as Terraform.\n", speedUp)
}
