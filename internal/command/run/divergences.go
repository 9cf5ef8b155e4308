package run

import (
	"runtime"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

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

func keyOfUnapplied(instance scan.Unapplied) string {
	return findings.Divergence{Address: instance.Address, State: instance.State, Type: instance.Type}.Key().Short()
}
