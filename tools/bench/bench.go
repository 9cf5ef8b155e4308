//go:build linux

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/toolchain"
)

type bench struct {
	folder, driftscan string
	cloud             *fakegcp.Server
	env               []string
	// withStack gives each project grants, and types that need --all.
	withStack bool
	// showsProcessorTime puts that in the place of the time that passed.
	showsProcessorTime bool
}

// in returns a bench that works in a folder below this one's.
func (b *bench) in(name string) *bench {
	inner := *b
	inner.folder = filepath.Join(b.folder, name)
	return &inner
}

// repository is in, for a folder that starts as a repository with the module of sites.
func (b *bench) repository(name string) *bench {
	repository := b.in(name)
	repository.write(".git/HEAD", "")
	repository.write("modules/sites/main.tf", sitesModule)
	return repository
}

func (b *bench) write(name, text string) {
	path := filepath.Join(b.folder, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
}

// serve makes the cloud hold the assets of an export.
func (b *bench) serve(assets ...string) {
	parsed := must(fakegcp.ParseAssets([]byte("[" + strings.Join(assets, ",") + "]")))
	b.cloud.Update(func(c *fakegcp.Cloud) { c.Assets = parsed })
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
