package decide_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"driftscan/internal/base/textio"
	"driftscan/internal/command/decide"
	"driftscan/internal/command/demo"
	"driftscan/internal/command/run"
	"driftscan/internal/edit/fix"
)

type prompter func(decide.Question) (decide.Answer, error)

func (p prompter) Ask(_ context.Context, q decide.Question) (decide.Answer, error) { return p(q) }

func decideOnDemo(t *testing.T, ask prompter) (*decide.Decisions, error) {
	t.Helper()
	folder := t.TempDir()
	if err := textio.CreateAll(folder, demo.Files()); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(folder, demo.Repository))
	fixer, err := run.ScanToFix(t.Context(), run.Sealed(), run.FixOptions{
		Scope: run.Scope{All: true, Concurrency: 1}, Inputs: run.Inputs{Snapshot: demo.SnapshotFile},
		Options: fix.Options{Adopt: true, DropMissing: true, KeepRisky: true}, Configs: []string{"."},
	})
	if err != nil {
		t.Fatal(err)
	}
	return decide.Run(t.Context(), fixer, ask)
}

func TestOnlyTheChosenEditsAreMade(t *testing.T) {
	var shown string
	var asked []decide.Choice
	decided, err := decideOnDemo(t, func(q decide.Question) (decide.Answer, error) {
		if asked = append(asked, q.Choices[0]); q.Choices[0] == decide.Choice(fix.Adopt) && shown == "" {
			shown = q.Patch
			return decide.Answer{Choice: q.Choices[0]}, nil
		}
		return decide.Answer{Choice: decide.Skip}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if patch := fix.Patch(decided.Files); patch != shown || shown == "" || decided.Skipped != len(asked)-1 {
		t.Errorf("it skipped %d of %d, showed\n%s\nand would write\n%s", decided.Skipped, len(asked), shown, patch)
	}
	if !slices.Contains(asked, decide.Choice(fix.Keep)) {
		t.Errorf("it offered only %v", asked)
	}
}

func TestWhatIsUndoneOrAcceptedIsNotEdited(t *testing.T) {
	until := time.Date(2030, 1, 31, 0, 0, 0, 0, time.UTC)
	decided, err := decideOnDemo(t, func(q decide.Question) (decide.Answer, error) {
		if slices.ContainsFunc(q.Remarks, func(remark string) bool { return strings.HasPrefix(remark, "Risky") }) {
			return decide.Answer{Choice: decide.Undo}, nil
		}
		return decide.Answer{Choice: decide.Accept, Reason: "known", Until: until}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(decided.Files) > 0 || len(decided.Undo) == 0 || decided.Undo[0].Command == "" {
		t.Errorf("it would undo with %v, and write\n%s", decided.Undo, fix.Patch(decided.Files))
	}
	if first := decided.Accepted[0]; first.Reason != "known" || first.Until != until || first.Fingerprint == "" {
		t.Errorf("it accepts %+v", first)
	}
}

func TestQuittingKeepsTheAnswersSoFarAndAnInterruptionNone(t *testing.T) {
	for _, end := range []error{nil, context.Canceled} {
		decided, err := decideOnDemo(t, func(q decide.Question) (decide.Answer, error) {
			if q.Number > 1 {
				return decide.Answer{Choice: decide.Quit}, end
			}
			return decide.Answer{Choice: q.Choices[0]}, nil
		})
		hasEdits := decided != nil && len(decided.Files) > 0 && decided.Skipped > 0
		if !errors.Is(err, end) || hasEdits != (end == nil) {
			t.Errorf("after %v: %+v, %v", end, decided, err)
		}
	}
}
