package gate

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
	"driftscan/internal/types/catalog"
)

// HasChangesOf reports whether Vanished needs a result's values, even if it is in sync.
func (b *Baseline) HasChangesOf(result *drift.Result) bool {
	isChanged := func(r *findings.Resource) bool { return r.Status == drift.Changed }
	return slices.ContainsFunc(b.byID[findings.KeyOf(result)], isChanged)
}

// Vanished returns the baseline's findings that a scan does not have. The report's resources stand in the order
// of the scan's results.
func (b *Baseline) Vanished(scanned *scan.Outcome, report *findings.Report) *findings.BaselineOutcome {
	all := b.gone(report, func(earlier *findings.Resource) bool {
		place := catalog.ID{Type: b.typeOf(earlier), Container: earlier.Place(), Location: earlier.Location}
		wentUnsearched := earlier.ReadBy == drift.ByInventory && !scanned.Discovered(earlier.Type, earlier.Project)
		return scanned.IsGone(place, earlier.ID) && !wentUnsearched
	})
	for i, result := range scanned.Results {
		found := b.vanishedFrom(result.Result, report.Resources[i])
		all.Mended, all.Absorbed = append(all.Mended, found.Mended...), append(all.Absorbed, found.Absorbed...)
	}
	return &all
}

// vanishedFrom returns those on a resource that is still there.
func (b *Baseline) vanishedFrom(result *drift.Result, now findings.Resource) findings.BaselineOutcome {
	var outcome findings.BaselineOutcome
	earlier := b.earlier(&now)
	switch {
	case earlier == nil, now.Status != drift.InSync && now.Status != drift.Changed:
	case earlier.Status != drift.Changed:
		outcome.Mended = append(outcome.Mended, vanished(earlier, nil))
	default:
		var paths []value.Path
		before := map[string]findings.Values{}
		for _, change := range earlier.Changes {
			paths = append(paths, change.Path)
			before[change.Path.String()] = change.Values
		}
		for _, agreed := range result.AgreedAt(paths) {
			was := before[agreed.Path.String()]
			if sameLive(was, findings.Show(result, agreed), earlier, result.Updated) {
				outcome.Absorbed = append(outcome.Absorbed, vanished(earlier, was.Path))
			} else {
				outcome.Mended = append(outcome.Mended, vanished(earlier, was.Path))
			}
		}
	}
	return outcome
}

// gone returns the baseline's findings on resources that are neither live nor in a state any more.
// covers reports whether the scan would have listed a resource, were it there.
func (b *Baseline) gone(report *findings.Report, covers func(*findings.Resource) bool) findings.BaselineOutcome {
	listed := map[findings.Key]bool{}
	for i := range report.Resources {
		listed[report.Resources[i].Key()] = true
	}
	readWhole := map[string]bool{}
	for _, project := range report.Projects {
		readWhole[project.Project] = project.Complete
	}
	for _, container := range report.Containers {
		readWhole[container.Container] = container.Complete
	}
	statesRead := map[string]bool{"": true} // an unmanaged resource needs none
	for _, state := range report.States {
		statesRead[state] = true
	}
	var outcome findings.BaselineOutcome
	for _, earlier := range b.all {
		wasLookedFor := readWhole[earlier.Place()] && statesRead[earlier.State] && covers(earlier)
		switch {
		case listed[earlier.Key()] || !wasLookedFor:
		case earlier.Status == drift.Missing: // a refresh drops a missing resource from the state
			outcome.Absorbed = append(outcome.Absorbed, vanished(earlier, nil))
		default:
			outcome.Mended = append(outcome.Mended, vanished(earlier, nil))
		}
	}
	return outcome
}

func vanished(earlier *findings.Resource, path value.Path) findings.Vanished {
	return findings.Vanished{
		Was:     earlier.Status,
		Type:    earlier.Type,
		ID:      earlier.ID,
		Address: earlier.Address,
		Path:    path,
	}
}
