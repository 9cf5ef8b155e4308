package run

import (
	"maps"
	"slices"
	"strings"

	"driftscan/internal/catalog"
	"driftscan/internal/findings"
)

func (r *reporting) assemble(scanned *outcome) *findings.Report {
	report := &findings.Report{
		FormatVersion: findings.FormatVersion,
		Source:        r.origin,
		Projects:      scanned.projects,
		Resources:     make([]findings.Resource, len(scanned.entries)),
		Errors:        slices.Clone(r.errors),
		Unsupported:   map[string]int{},
		NotChecked:    map[string][]string{},
		NotCovered:    slices.Sorted(maps.Keys(scanned.uncovered)),
	}
	for _, err := range r.unreadStates {
		report.Errors = append(report.Errors, findings.Error{Message: err.Error()})
	}
	report.Errors = withoutRepeats(append(report.Errors, scanned.errors...))
	for i, e := range scanned.entries {
		report.Resources[i] = e.Resource
	}
	for unknown := range scanned.unfamiliar {
		report.NotChecked[unknown.typeName] = append(report.NotChecked[unknown.typeName], unknown.path)
	}
	for _, paths := range report.NotChecked {
		slices.Sort(paths)
	}
	r.addStates(report)
	r.addDivergences(report, scanned)
	r.discountPluginTypes(report)
	if r.CrossCheck {
		addCrossCheck(report, scanned.entries)
	}
	report.Undo = r.advisor.UndoByState(report)
	report.Tally(scanned.sawAll)
	if r.gate.Baseline != nil {
		report.Baseline = r.vanished(report, scanned)
	}
	report.PutInOrder()
	return report
}

func (r *reporting) addStates(report *findings.Report) {
	for _, state := range r.states {
		report.States = append(report.States, state.Source)
		for name, count := range state.Unsupported {
			report.Unsupported[name] += count
		}
	}
	for _, name := range slices.Sorted(maps.Keys(report.Unsupported)) {
		if !r.scope.Catalog.NeedsAll(name) {
			continue
		}
		report.TypesWithAll = append(report.TypesWithAll, name)
		if len(r.Types) == 0 { // --type beats --all
			report.Summary.MoreWithAll += report.Unsupported[name]
		}
	}
}

// vanished lists the baseline's findings that this scan does not have.
func (r *reporting) vanished(report *findings.Report, scanned *outcome) *findings.BaselineOutcome {
	all := r.gate.Baseline.Gone(report, func(place catalog.ID) bool {
		if place.Type.IsReadByPlugin() {
			return r.asksFor(place)
		}
		return scanned.sawAll[place.Project] && scanned.requests[place.Project].Covers(place)
	})
	for _, e := range scanned.entries {
		all.Mended = append(all.Mended, e.vanished.Mended...)
		all.Absorbed = append(all.Absorbed, e.vanished.Absorbed...)
	}
	return &all
}

func whyNothingWasCompared(report *findings.Report) string {
	reasons := map[string]bool{}
	for _, resource := range report.Resources {
		if resource.Address != "" {
			reasons[resource.Reason] = true
		}
	}
	const start = "nothing was compared, since "
	switch {
	case len(reasons) > 0:
		const mostReasons = 3
		some := slices.Sorted(maps.Keys(reasons))[:min(len(reasons), mostReasons)]
		return start + "all of the states' resources are ignored: " + strings.Join(some, "; ")
	case len(report.TypesWithAll) > 0:
		return start + "the states have only types that need --all, or that driftscan does not check"
	case report.Summary.Unsupported > 0:
		return start + "the states have only types that driftscan does not check"
	default:
		return start + "the states have no resources: check the workspace and --state"
	}
}
