// Package demo is a made-up company that has had a bad week, for trying driftscan without credentials.
package demo

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"driftscan/internal/base/textio"
	"driftscan/internal/command/run"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
	"driftscan/internal/review/gate"
)

// The example has one large root module at its top, and a small repository in a folder. Each has its snapshot.
const (
	StateFile    = "terraform.tfstate"
	SnapshotFile = "live.jsonl"
	Repository   = "repository"
)

//go:embed example
var example embed.FS

// Files returns the example's files.
func Files() []textio.File {
	var files []textio.File
	_ = fs.WalkDir(example, "example", func(path string, _ fs.DirEntry, _ error) error { // it is in memory
		if content, err := example.ReadFile(path); err == nil {
			name := filepath.FromSlash(strings.TrimPrefix(path, "example/"))
			files = append(files, textio.File{Name: name, Content: content, Mode: 0o644})
		}
		return nil
	})
	return files
}

// Report runs the real pipeline on a copy of the repository, which is the working folder meanwhile.
func Report(ctx context.Context, withSteps bool) (*findings.Report, error) {
	folder, err := os.MkdirTemp("", "driftscan-demo")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	if err := textio.CreateAll(folder, Files()); err != nil {
		return nil, err
	}
	working, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if err := os.Chdir(filepath.Join(folder, Repository)); err != nil {
		return nil, err
	}
	report, err := run.Report(ctx, run.Sealed(), run.ReportOptions{
		Scope:   run.Scope{All: true, Concurrency: 1},
		Inputs:  run.Inputs{Snapshot: SnapshotFile},
		Configs: []string{"."},
		FailOn:  gate.FailOn{Statuses: drift.Findings},
		Advise:  withSteps, WantsPatch: withSteps,
	})
	if report != nil {
		// The snapshot is as old as the release, but stands for the cloud as it is now.
		report.Warnings, report.Source.Time = nil, report.ScannedAt.UTC().Format(time.RFC3339)
	}
	return report, errors.Join(err, os.Chdir(working))
}
