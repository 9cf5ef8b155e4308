package advice

import (
	"slices"
	"testing"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

func TestOneUndoForAStateLeavesOutWhatIsExcused(t *testing.T) {
	undo := func(address string) []findings.Step {
		return []findings.Step{{Action: findings.Undo, Targets: []string{address}}}
	}
	change := func(address string, novelty findings.Novelty, tracking findings.Tracking) findings.Resource {
		return findings.Resource{
			Status: drift.Missing, State: "main.tfstate", Address: address, NextSteps: undo(address),
			Standing: findings.Standing{Baseline: novelty}, Tracking: tracking,
		}
	}
	divergence := func(address string, novelty findings.Novelty, tracking findings.Tracking) findings.Divergence {
		return findings.Divergence{
			State: "main.tfstate", Address: address, NextSteps: undo(address), Baseline: novelty, Tracking: tracking,
		}
	}
	var open findings.Tracking
	accepted := findings.Tracking{Accepted: &findings.Acceptance{}}
	lapsed := findings.Tracking{Accepted: &findings.Acceptance{Lapsed: findings.Expired}}
	report := &findings.Report{
		Resources: []findings.Resource{
			change("a.open", findings.New, open), change("a.known", findings.Known, open),
			change("a.accepted", findings.New, accepted),
		},
		Divergences: []findings.Divergence{
			divergence("b.open", findings.New, open), divergence("b.known", findings.Known, open),
			divergence("b.accepted", findings.New, accepted), divergence("b.lapsed", findings.New, lapsed),
		},
	}
	steps, want := Advisor{}.UndoByState(report), []string{"a.open", "b.lapsed", "b.open"}
	if len(steps) != 1 || !slices.Equal(steps[0].Targets, want) {
		t.Errorf("got %v, want one step for %v", steps, want)
	}
}
