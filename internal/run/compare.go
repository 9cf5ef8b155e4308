package run

import (
	"context"
	"maps"
	"slices"

	"driftscan/internal/catalog"
	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/readers"
	"driftscan/internal/scan"
	"driftscan/internal/terraform/tfstate"
)

// entry is a resource of the report, with what later steps need to know of it.
type entry struct {
	findings.Resource
	id          catalog.ID
	divergences []findings.Divergence
	// code counts what was compared of its code.
	code findings.CodeSummary
	// result is kept only for fix, and only if it has something to keep.
	result   *drift.Result
	instance *tfstate.Instance
	// opinion is set by a cross-check.
	opinion *secondOpinion
	// vanished has the baseline's findings on it that are gone.
	vanished findings.BaselineOutcome
}

// outcome is the result for one project, or for all.
type outcome struct {
	entries    []entry
	errors     []findings.Error
	unfamiliar map[attribute]bool
	// uncovered has what the source did not look for.
	uncovered map[string]bool

	projects []findings.ProjectSummary
	requests map[string]readers.Request
	// sawAll has the projects in which unmanaged resources were looked for.
	sawAll map[string]bool
}

type attribute struct{ typeName, path string }

func newOutcome() *outcome {
	return &outcome{
		unfamiliar: map[attribute]bool{},
		uncovered:  map[string]bool{},
		requests:   map[string]readers.Request{},
		sawAll:     map[string]bool{},
	}
}

// scan reads and compares every project.
func (r *reporting) scan(ctx context.Context) (*outcome, error) {
	estate, err := r.newEstate(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.evaluate(ctx); err != nil {
		return nil, err
	}
	all := newOutcome()
	finishPlugin := r.startPlugin(ctx, estate)
	outcomes := scan.Each(estate, r.showProgress, func(project *scan.Project) *outcome {
		if r.FromAssets {
			return r.confirm(ctx, project, r.compare(ctx, r.source, inventoriedPart(*project)))
		}
		return r.compare(ctx, r.source, project)
	})
	for i, found := range outcomes {
		project := estate.Projects[i]
		all.entries = append(all.entries, found.entries...)
		all.errors = append(all.errors, found.errors...)
		maps.Copy(all.unfamiliar, found.unfamiliar)
		maps.Copy(all.uncovered, found.uncovered)
		summary := findings.ProjectSummary{Project: project.Name, Complete: len(found.errors) == 0}
		all.projects = append(all.projects, summary)
		all.requests[project.Name] = project.Request
		all.sawAll[project.Name] = !project.Request.OnlyExpected && len(r.unreadStates) == 0
	}
	for _, instance := range estate.Outside {
		r.add(all, drift.Unjudged(instance, drift.Ignored, "in a project that was not scanned"))
	}
	for _, unplaced := range estate.Unplaced {
		r.add(all, drift.Unjudged(unplaced.Instance, drift.Unknown, unplaced.Why))
		all.errors = append(all.errors, findings.Error{Message: unplaced.Error(), Type: unplaced.ID.Type.Name})
	}
	finishPlugin(all)
	slices.SortStableFunc(all.entries, func(a, b entry) int { return catalog.Compare(a.id, b.id) })
	return all, nil
}

func (r *reporting) compare(ctx context.Context, source readers.Source, project *scan.Project) *outcome {
	reading := scan.Read(ctx, r.scope.Catalog, source, project)
	options := drift.Options{Request: project.Request, Ignore: r.ignore, Code: r.gate.Code, Explain: r.Explain}
	options.Evaluated = r.evaluated
	found := newOutcome()
	reading.JudgeManaged(ctx, options, func(result *drift.Result) { r.add(found, result) })
	if r.CrossCheck {
		r.crossCheck(ctx, found.entries, reading.Pairing)
	}
	if len(r.unreadStates) == 0 { // otherwise that state's resources would look unmanaged
		for _, result := range reading.Pairing.JudgeUnclaimed(options) {
			r.add(found, result)
		}
	}
	if !project.Request.OnlyExpected {
		for _, part := range reading.Uncovered(project.Request) {
			found.uncovered[part] = true
		}
	}
	found.errors = reading.Errors()
	return found
}

// add takes a raw result through the steps that make it a part of the report: mask, gate, advise.
func (r *reporting) add(to *outcome, result *drift.Result) {
	e := entry{Resource: r.gate.Assess(result, findings.Of(result)), id: result.ID, instance: result.Instance}
	r.addCode(&e, result)
	if r.gate.Baseline != nil {
		e.vanished = r.gate.Baseline.Vanished(result, e.Resource)
	}
	if r.Advise && e.ResolvedByPlan == "" {
		e.NextSteps = r.advisor.Steps(result)
	}
	to.entries = append(to.entries, e)
	for _, path := range result.Unfamiliar {
		to.unfamiliar[attribute{e.Type, path}] = true
	}
}

// inventoriedPart leaves out the types that the asset inventory lacks, which is no error since confirm reads them.
func inventoriedPart(project scan.Project) *scan.Project {
	project.Request.Types = slices.DeleteFunc(slices.Clone(project.Request.Types), func(t *catalog.Type) bool {
		return t.Listed().Source.Collection.NotInInventory
	})
	return &project
}

// confirm replaces what the asset inventory says of any type in which it shows something wrong, or which it
// lacks, with what a live read says.
func (r *reporting) confirm(ctx context.Context, project *scan.Project, lagging *outcome) *outcome {
	again := *project
	again.Request.Expected = slices.Clip(again.Request.Expected)
	doubted := map[*catalog.Type]bool{}
	for _, t := range project.Request.Types {
		doubted[t] = t.Listed().Source.Collection.NotInInventory
	}
	for _, e := range lagging.entries {
		if e.Status.IsFinding() || e.Status == drift.Unknown || len(e.divergences) > 0 {
			doubted[e.id.Type] = true
		}
		if e.Status == drift.Unmanaged && !e.id.Type.IsGrant() { // the inventory knows of regions that we do not
			again.Request.Expected = append(again.Request.Expected, e.id)
		}
	}
	for _, t := range project.Request.Types { // a resource and the grants that it speaks for go together
		grants := t.Grants()
		if grants != nil && (doubted[t] || doubted[grants]) {
			doubted[t], doubted[grants] = true, true
		}
	}
	again.Request.Types = slices.DeleteFunc(slices.Clone(project.Request.Types), func(t *catalog.Type) bool {
		return !doubted[t]
	})
	if len(again.Request.Types) == 0 {
		return lagging
	}
	live := r.compare(ctx, r.live(), &again)
	live.entries = slices.Concat(
		slices.DeleteFunc(lagging.entries, func(e entry) bool { return doubted[e.id.Type] }),
		slices.DeleteFunc(live.entries, func(e entry) bool { return !doubted[e.id.Type] }),
	)
	live.errors = append(lagging.errors, live.errors...)
	maps.Copy(live.unfamiliar, lagging.unfamiliar)
	return live
}
