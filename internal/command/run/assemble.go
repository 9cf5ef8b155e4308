package run

import (
	"context"
	"iter"
	"maps"
	"runtime"
	"slices"
	"time"

	"driftscan/internal/base/parallel"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/audit"
	"driftscan/internal/review/advice"
	"driftscan/internal/review/findings"
	"driftscan/internal/review/gate"
)

// reporter turns a scan's raw outcome into a report.
type reporter struct {
	*session
	ReportOptions
	// selection is nil without --only. outcome is what it leaves of the whole.
	selection      *selection
	outcome, whole *scan.Outcome
	// owners are by the stacks' names.
	owners  map[string][]string
	gate    gate.Gate
	advisor advice.Advisor
}

func (r reporter) assemble(ctx context.Context, began time.Time) *findings.Report {
	report := &findings.Report{
		FormatVersion: findings.FormatVersion,
		ScannedAt:     began,
		Only:          r.Only,
		IgnoreRules:   r.ignoreRules(),
		Source:        r.origin,
		Discovery:     summaryOf(r.outcome.Discovery),
		Resources:     parallel.Map(r.outcome.Results, runtime.GOMAXPROCS(0), r.resource),
		Errors:        r.outcome.Errors,
		NotChecked:    unfamiliarByType(r.outcome),
		TypesRead:     r.outcome.TypesRead(),
		NotCovered:    r.outcome.Uncovered,
		Unchecked:     unchecked(r.outcome, r.ignore, len(r.Configs) > 0),
	}
	report.SuggestsDiscover = r.All && !r.Discover && !r.ManagedOnly && len(r.Types) == 0
	if !r.WhoSince.IsZero() {
		r.addLatestChanges(ctx, report.Resources)
	}
	r.addStates(report)
	r.addDivergences(report)
	if r.CrossCheck {
		var doubts []scan.Error
		report.CrossCheck, doubts = findings.CrossCheckOf(r.outcome.Opinions)
		report.Errors = scan.WithoutRepeats(slices.Concat(report.Errors, doubts))
	}
	if r.selection != nil {
		r.selection.keepUnchecked(report)
	}
	report.Undo = r.advisor.UndoByState(report)
	r.addTotals(report)
	if r.gate.Baseline != nil {
		r.addVanished(report)
	}
	if r.selection != nil {
		r.selection.trim(report)
	}
	if r.History != "" {
		r.addHistory(ctx, report)
	}
	report.PutInOrder()

	if r.WantsPatch && report.Complete {
		report.Patch, report.HiddenHunks = r.patch(ctx)
	}
	r.warnAll(r.ignore.Warnings(subjectsOf(r.whole)))
	report.Warnings = r.warnings
	return report
}

func (r reporter) addTotals(report *findings.Report) {
	report.Tally(r.outcome.Projects)
	if r.FailOn.Unchecked {
		report.Summary.FailingUnchecked = len(report.Unchecked)
		report.Summary.Failing += len(report.Unchecked)
	}
}

func (r reporter) addVanished(report *findings.Report) {
	report.Baseline = r.gate.Baseline.Vanished(r.outcome, report)
	if warning := r.gate.Baseline.Predates(report.TypesRead); warning != "" {
		r.Warn(warning)
	}
}

// resource takes a raw result through the steps that make it a part of the report: mask, gate, advise.
func (r reporter) resource(result *scan.Result) findings.Resource {
	resource := r.gate.Assess(result, findings.Of(result.Result))
	if resource.Status.IsFinding() {
		resource.Owners = r.ownersOf(result)
	}
	if r.selection != nil {
		resource.Arguments = findings.ArgumentsOf(result.Result)
	}
	if r.Advise && resource.ResolvedByPlan == "" {
		resource.NextSteps = r.advisor.Steps(result)
	}
	for _, lock := range r.outcome.Locks {
		switch {
		case resource.Status.IsFinding() && resource.State == lock.State:
			resource.Locked = true
			note := "its state is " + lock.String() + ", so this may be an apply in progress"
			resource.Notes = append(resource.Notes, note)
		case resource.Status == drift.Unmanaged && slices.Contains(lock.Gains, resource.Project):
			resource.Notes = append(resource.Notes, lock.State+" is "+lock.String()+", so an apply may be creating it")
		}
	}
	return resource
}

func (r reporter) addStates(report *findings.Report) {
	report.Unsupported = map[string]int{}
	for _, state := range r.outcome.Stacks.States() {
		report.States = append(report.States, state.Source)
		for _, other := range state.Unsupported {
			report.Unsupported[other.Type]++
		}
	}
	for _, s := range r.outcome.Stacks.Stacks {
		if s.Config == nil {
			continue
		}
		listed := findings.Stack{Name: s.Name, Config: s.Config.Folder, State: s.State.Source, VarFiles: s.VarFiles()}
		if r.Explain {
			listed.Why = s.Explain()
		}
		report.Stacks = append(report.Stacks, listed)
	}
	for _, name := range slices.Sorted(maps.Keys(report.Unsupported)) {
		if r.outcome.NeedsAll(name) {
			report.TypesWithAll = append(report.TypesWithAll, name)
		}
	}
	report.Summary.MoreWithAll = r.outcome.MoreWithAll()
}

// addLatestChanges takes the resources in the order of the results.
func (r reporter) addLatestChanges(ctx context.Context, resources []findings.Resource) {
	r.Progress("Reading audit logs")
	var subjects []audit.Subject
	var about []*findings.Resource
	for i, result := range r.outcome.Results {
		if result.Status.IsFinding() && result.ID.Type.HasReader() {
			subjects = append(subjects, audit.Subject{ID: result.ID, Changes: resources[i].Changes})
			about = append(about, &resources[i])
		}
	}
	answers, warnings := audit.Reader{Client: r.client, Since: r.WhoSince}.LatestChanges(ctx, subjects)
	for i, answer := range answers {
		about[i].LatestChange = answer.Change
		if answer.Note != "" {
			about[i].Notes = append(about[i].Notes, answer.Note)
		}
	}
	r.warnAll(warnings)
}

// subjectsOf returns a scan's resources as ignore rules name them.
func subjectsOf(outcome *scan.Outcome) iter.Seq[ignore.Subject] {
	return func(yield func(ignore.Subject) bool) {
		for _, r := range outcome.Results {
			if !yield(ignore.Subject{Type: r.ID.Type.Name, ID: r.ID.String(), Address: r.Address()}) {
				return
			}
		}
	}
}
