// Package demo is a made-up project that has had a bad week, for trying driftscan without credentials.
package demo

import (
	"bytes"
	"context"
	_ "embed"

	"driftscan/internal/advice"
	"driftscan/internal/drift"
	"driftscan/internal/ignore"
	"driftscan/internal/scan"
	"driftscan/internal/snapshot"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/textio"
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
)

// Files returns the example's files.
func Files() []textio.File {
	return []textio.File{{Name: StateFile, Content: state, Mode: 0o644}, {Name: SnapshotFile, Content: live, Mode: 0o644}}
}

// Report runs the real scan on the example.
func Report(ctx context.Context, withSteps bool) (*drift.Report, error) {
	parsed, err := tfstate.Parse(StateFile, bytes.NewReader(state))
	if err != nil {
		return nil, err
	}
	store := snapshot.NewStore()
	if err := store.Load(SnapshotFile, bytes.NewReader(live)); err != nil {
		return nil, err
	}
	s := scan.Scan{States: []*tfstate.State{parsed}, Ignore: new(ignore.Rules), Progress: func(int, int) {}}
	s.UseSnapshot(SnapshotFile, store)
	report, err := s.Report(ctx)
	if err != nil {
		return nil, err
	}
	report.FailOn(drift.Findings)
	if withSteps {
		advice.Advisor{}.Advise(report)
	}
	return report, nil
}
