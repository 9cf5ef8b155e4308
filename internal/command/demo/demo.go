// Package demo is a made-up project that has had a bad week, for trying driftscan without credentials.
package demo

import (
	"bytes"
	"context"
	_ "embed"

	"driftscan/internal/base/textio"
	"driftscan/internal/command/run"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/review/findings"
	"driftscan/internal/review/gate"
	"driftscan/internal/state/tfstate"
)

// The example's file names.
const (
	StateFile    = "terraform.tfstate"
	SnapshotFile = "live.jsonl"
)

var (
	//go:embed example/state.json
	state []byte
	//go:embed example/live.jsonl
	live []byte
	//go:embed example/code/main.tf
	code []byte
	//go:embed example/code/terraform.tfvars
	variables []byte
)

// Files returns the example's files.
func Files() []textio.File {
	return []textio.File{
		{Name: StateFile, Content: state, Mode: 0o644},
		{Name: SnapshotFile, Content: live, Mode: 0o644},
		{Name: "main.tf", Content: code, Mode: 0o644},
		{Name: "terraform.tfvars", Content: variables, Mode: 0o644},
	}
}

// Report runs the real pipeline on the example.
func Report(ctx context.Context, withSteps bool) (*findings.Report, error) {
	options := run.ReportOptions{
		Scope:  run.Scope{All: true, Concurrency: 1},
		Inputs: run.Inputs{Snapshot: SnapshotFile},
		FailOn: gate.FailOn{Statuses: drift.Findings},
		Advise: withSteps,
	}
	types := options.Catalog()
	parsed, err := tfstate.Parse(types, StateFile, bytes.NewReader(state))
	if err != nil {
		return nil, err
	}
	store := snapshot.NewStore(types)
	if err := store.Load(SnapshotFile, bytes.NewReader(live)); err != nil {
		return nil, err
	}
	return run.ReportOn(ctx, run.Sealed(), options, parsed, store)
}
