//go:build linux

package main

import (
	"path/filepath"
	"testing"

	"driftscan/internal/command/run"
	"driftscan/internal/testing/fakegcp"
)

// A benchmark of a scan that finds drift, or skips resources, would measure something else.
func TestEachProjectHasAHundredResourcesInSync(t *testing.T) {
	t.Chdir("../..")
	for _, withStack := range []bool{false, true} {
		b := bench{folder: t.TempDir(), cloud: fakegcp.Start(fakegcp.Cloud{}), withStack: withStack}
		t.Cleanup(b.cloud.Close)
		b.build(2, 0)
		outside, env := run.Sealed(), b.cloud.Env()
		outside.Getenv = func(name string) string { return env[name] }
		report, err := run.Report(t.Context(), outside, run.ReportOptions{
			Scope:  run.Scope{All: withStack, Concurrency: 8},
			Inputs: run.Inputs{States: []string{filepath.Join(b.folder, "terraform.tfstate")}},
		})
		if err != nil {
			t.Fatal(err)
		}
		if !report.Complete || report.Summary.InSync != 200 || len(report.Resources) != 200 {
			t.Errorf("with the stack %t: %+v, %v", withStack, report.Summary, report.Errors)
		}
	}
}
