package run

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"driftscan/internal/base/parallel"
	"driftscan/internal/compare/drift"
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
	// outcome is what --only leaves of the whole.
	outcome, whole *scan.Outcome
	// owners are by the stacks' names.
	owners  map[string][]string
	gate    gate.Gate
	advisor advice.Advisor
}

func (r reporter) assemble(ctx context.Context, began time.Time) *findings.Report {
	cores := runtime.GOMAXPROCS(0)
	report := &findings.Report{
		FormatVersion: findings.FormatVersion,
		ScannedAt:     began,
		Only:          r.Only,
		IgnoreRules:   r.ignoreRules(),
		Source:        r.origin,
		Resources:     parallel.Map(r.outcome.Results, cores, r.resource),
		Errors:        r.outcome.Errors,
		NotChecked:    unfamiliarByType(r.outcome),
		TypesRead:     r.outcome.TypesRead(),
		NotCovered:    r.outcome.Uncovered,
		Unchecked:     unchecked(r.outcome, r.ignore, len(r.Configs) > 0),
	}
	report.Discovery = summaryOf(r.outcome.Discovery)
	report.SuggestsDiscover = r.All && !r.Discover && !r.ManagedOnly && len(r.Types) == 0
	if !r.WhoSince.IsZero() {
		r.addLatestChanges(ctx, report.Resources)
	}
	r.addStates(report)
	r.addDivergences(report)
	if r.CrossCheck {
		var doubts []scan.Error
		report.CrossCheck, doubts = crossCheck(r.outcome.Opinions)
		report.Errors = scan.WithoutRepeats(slices.Concat(report.Errors, doubts))
	}
	if len(r.Only) > 0 {
		newSelection(r.Only).keepUnchecked(report)
	}
	report.Undo = r.advisor.UndoByState(report)
	report.Tally(r.outcome.Projects)
	if r.FailOn.Unchecked {
		report.Summary.FailingUnchecked = len(report.Unchecked)
		report.Summary.Failing += len(report.Unchecked)
	}
	if r.gate.Baseline != nil {
		report.Baseline = r.gate.Baseline.Vanished(r.outcome, report)
		if warning := r.gate.Baseline.Predates(report.TypesRead); warning != "" {
			r.Warn(warning)
		}
	}
	if len(r.Only) > 0 {
		newSelection(r.Only).trim(report)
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

// resource takes a raw result through the steps that make it a part of the report: mask, gate, advise.
func (r reporter) resource(result *scan.Result) findings.Resource {
	resource := r.gate.Assess(result, findings.Of(result.Result))
	if resource.Status.IsFinding() {
		resource.Owners = r.ownersOf(result)
	}
	if len(r.Only) > 0 {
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

func unfamiliarByType(outcome *scan.Outcome) map[string][]string {
	byType := map[string][]string{}
	for _, result := range outcome.Results {
		name := result.ID.Type.Name
		for _, attribute := range result.Unfamiliar {
			if i, isListed := slices.BinarySearch(byType[name], attribute.Path); !isListed {
				byType[name] = slices.Insert(byType[name], i, attribute.Path)
			}
		}
	}
	return byType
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

func (r reporter) addDivergences(report *findings.Report) {
	code := new(findings.CodeSummary)
	for _, stack := range r.outcome.Stacks.Stacks {
		if stack.Code != nil {
			code.States = append(code.States, stack.State.Source)
		}
	}
	if len(code.States) == 0 {
		return
	}
	slices.Sort(code.States)
	for _, result := range r.outcome.Results {
		if result.IsUnexpanded {
			code.Unexpanded++
		}
		if result.Code != nil {
			code.Evaluated += result.Code.Known
			code.Unevaluated += result.Code.Unknown
		}
	}
	report.Code, report.Divergences = code, []findings.Divergence{}
	for _, found := range parallel.Map(r.outcome.Results, runtime.GOMAXPROCS(0), r.divergences) {
		report.Divergences = append(report.Divergences, found...)
	}
	for _, instance := range r.outcome.Unapplied {
		report.Divergences = append(report.Divergences, r.unapplied(instance))
	}
}

func (r reporter) divergences(result *scan.Result) []findings.Divergence {
	found := r.gate.Divergences(result)
	for i := range found {
		found[i].Owners = r.ownersOf(result)
	}
	if r.Advise && len(found) > 0 {
		found[0].NextSteps = r.advisor.ForDivergences(result)
	}
	return found
}

func (r reporter) unapplied(instance scan.Unapplied) findings.Divergence {
	d := findings.Divergence{Address: instance.Address, State: instance.State, Type: instance.Type}
	d.Stack = r.outcome.Stacks.Of(instance.State).Name
	d.Tracking = r.gate.Accepted.TrackUnapplied(d)
	d.Owners = r.owners[d.Stack]
	project := instance.Arguments.Get("project")
	if !project.Exists() {
		project = instance.Provider().Get("project")
	}
	isIt := func(p scan.ScannedProject) bool { return p.Name == project.Text() }
	if slices.ContainsFunc(r.outcome.Projects, isIt) { // any other name may come from a secret
		d.Project = project.Text()
	}
	d.Origin = new(findings.CodePlace(instance.Position()))
	if r.Advise {
		d.NextSteps = r.advisor.ForUnapplied(instance.State, instance.Instance)
	}
	return r.gate.Rate(d)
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

// crossCheck also returns an error for each disagreement, since the verdict on its resource is in doubt.
func crossCheck(opinions []scan.Opinion) (*findings.CrossCheck, []scan.Error) {
	checked := &findings.CrossCheck{Disagreements: []findings.Disagreement{}}
	var doubts []scan.Error
	for _, opinion := range opinions {
		doubt := func(message string) {
			id := opinion.Of.ID
			doubts = append(doubts, scan.Error{Message: message, Project: id.Project(), Type: id.Type.Name})
		}
		switch {
		case opinion.Failure != nil:
			doubts = append(doubts, *opinion.Failure)
		case opinion.Compared != nil && opinion.Compared.Status == drift.Unknown:
			why := findings.Of(opinion.Compared).Reason
			doubt(fmt.Sprintf("cross-check: %s could not be compared: %s", opinion.Of.Address(), why))
		default:
			disagreements := findings.DisagreementsOf(opinion)
			if len(disagreements) == 0 {
				checked.Agreed++
			}
			checked.Disagreements = append(checked.Disagreements, disagreements...)
			for _, disagreement := range disagreements {
				doubt(disagreement.String())
			}
		}
	}
	return checked, doubts
}
