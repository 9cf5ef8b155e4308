package run

import (
	"context"
	"slices"

	"driftscan/internal/command/settings"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/edit/fix"
	"driftscan/internal/review/advice"
	"driftscan/internal/review/findings"
)

// Fixer is a scan, from which edits can be worked out for any of its findings. It changes no file.
type Fixer struct {
	options FixOptions
	scanned *scan.Outcome
	stacks  []fix.Stack
	// accepted has the findings that are left out for that reason.
	accepted map[*scan.Result]bool
	// Errors say what could not be read. No edit is made unless IsComplete is set.
	Errors     []scan.Error
	IsComplete bool
}

// Fixed is what `driftscan fix` found, and the edits that keep it.
type Fixed struct {
	// MoreWithAll counts the resources that --all would check too.
	MoreWithAll int
	*fix.Outcome
	// NextCommands are to be run once the edits are written.
	NextCommands []string
	// HasSeveralStacks is set if an address alone does not say which resource is meant.
	HasSeveralStacks bool
	// SomeAreMissing is set if a chosen resource is in the code or the state, but not in the cloud. No edit keeps that.
	SomeAreMissing bool
	// Accepted counts the findings that are left out because they are accepted.
	Accepted int
}

// Plan works out the edits that make the code say what is live. takes, if not nil, picks among Findings.
func (f *Fixer) Plan(ctx context.Context, takes func(*scan.Result) bool) (*Fixed, error) {
	options := f.options.Options
	if takes != nil {
		options.Takes, options.IsByChoice = takes, true
	}
	outcome, err := fix.Plan(ctx, f.stacks, options)
	if err != nil {
		return nil, err
	}
	return &Fixed{
		Outcome:          outcome,
		MoreWithAll:      f.scanned.MoreWithAll(),
		NextCommands:     nextCommands(f.scanned, outcome),
		HasSeveralStacks: len(f.scanned.Stacks.Stacks) > 1,
		SomeAreMissing:   !options.DropMissing && f.someAreMissing(),
		Accepted:         len(f.accepted),
	}, nil
}

// Findings returns the results that want a decision.
func (f *Fixer) Findings() []*scan.Result {
	return slices.DeleteFunc(slices.Clone(f.scanned.Results), func(r *scan.Result) bool {
		return !isOpen(r) || !f.options.Wants(r)
	})
}

// isOpen reports whether a result is a finding that the code does not settle yet.
func isOpen(r *scan.Result) bool {
	isFinding := r.Status == drift.Missing || r.Status == drift.Unmanaged || r.Differs()
	isKept := r.Code != nil && len(r.Code.Mismatches) == 0 &&
		!slices.ContainsFunc(r.Code.Changes, func(c diverge.ChangeInCode) bool { return !c.IsKept })
	return isFinding && !isKept && !r.IsSettled
}

// Undo returns the steps that make the cloud what the code says, for one finding.
func (f *Fixer) Undo(result *scan.Result) []findings.Step {
	advisor := advice.Advisor{Stacks: f.scanned.Stacks}
	steps := advisor.Steps(result)
	if len(result.Changes) == 0 && len(result.Code.Divergences()) > 0 {
		steps = advisor.ForDivergences(result)
	}
	return slices.DeleteFunc(steps, func(s findings.Step) bool {
		return s.Action != findings.Undo && s.Action != findings.Remove
	})
}

// Acceptance returns that of a finding as it is now, still without reason and last day.
func (f *Fixer) Acceptance(result *scan.Result) (settings.Acceptance, error) {
	return acceptanceOf(f.scanned, findings.KeyOf(result.Result).Short())
}

func (f *Fixer) someAreMissing() bool {
	scanned, options := f.scanned, f.options
	isGone := func(r *scan.Result) bool { return r.Status == drift.Missing && options.Wants(r) }
	wasNeverMade := func(instance scan.Unapplied) bool {
		return options.Chooses(scanned.Stacks.Of(instance.State).Name, instance.Address)
	}
	return slices.ContainsFunc(scanned.Results, isGone) || slices.ContainsFunc(scanned.Unapplied, wasNeverMade)
}
