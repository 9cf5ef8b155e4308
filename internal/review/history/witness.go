package history

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// Witness says what a scan saw of earlier findings. In doubt, it saw nothing.
type Witness struct {
	Types   *catalog.Catalog
	Outcome *scan.Outcome
	// Report is that of the outcome, with its totals.
	Report *findings.Report

	results map[string][]*scan.Result
}

// FateOf takes an entry that is none of the scan's findings.
func (w *Witness) FateOf(key string, earlier *Entry) Fate {
	if w.results == nil {
		w.results = map[string][]*scan.Result{}
		for _, result := range w.Outcome.Results {
			short := findings.KeyOf(result.Result).Short()
			w.results[short] = append(w.results[short], result)
		}
	}
	results := w.results[key]
	for _, result := range results {
		if fate := fateIn(result, earlier); fate != Gone {
			return fate
		}
	}
	stateWasRead := slices.Contains(w.Report.States, earlier.State)
	var isGone bool
	switch {
	case len(results) > 0:
		isGone = stateWasRead || !earlier.Shared
	case len(w.Report.Only) > 0: // the lack of a result says nothing
	case earlier.State == "":
		isGone = w.searchedFor(earlier)
	case !stateWasRead:
	case earlier.ID == "":
		isGone = w.isAppliedOrDropped(earlier)
	default:
		isGone = w.Report.Complete && w.hasLeftItsState(earlier)
	}
	if isGone {
		return Gone
	}
	return Unread
}

func fateIn(result *scan.Result, earlier *Entry) Fate {
	hidesAChange := func(path value.Path) bool { return anyNested(earlier.Changed, path.Dotted()) }
	hidesADivergence := func(path string) bool { return anyNested(earlier.Diverged, path) }
	// Only the code tells a mended change from one that a refresh has absorbed.
	lacksItsCode := len(earlier.Changed) > 0 && earlier.Stack != "" && result.StackName() == ""
	switch {
	case result.Status == drift.Unknown || result.IsOutOfScope:
		return Unread
	case result.Status == drift.Ignored, result.IgnoredChanges > 0 && slices.ContainsFunc(result.Excused, hidesAChange):
		return Hidden
	case lacksItsCode:
		return Unread
	case len(earlier.Diverged) == 0:
		return Gone
	case result.Code == nil || slices.ContainsFunc(result.Code.Unevaluated, hidesADivergence):
		return Unread
	default:
		return Gone
	}
}

func anyNested(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return value.Nested(other, path) })
}

// searchedFor reports whether the scan would have listed an unmanaged resource, were it still there.
func (w *Witness) searchedFor(earlier *Entry) bool {
	place := catalog.ID{Type: w.Types.Find(earlier.Type), Container: earlier.Container, Location: earlier.Location}
	if earlier.ReadBy == drift.ByInventory {
		place.Type = cmp.Or(place.Type, catalog.Undefined(earlier.Type))
		return w.Outcome.Discovered(earlier.Type, earlier.Container) && w.Outcome.IsGone(place, earlier.ID)
	}
	isReadWhole := func(p scan.ScannedProject) bool { return p.Name == earlier.Container && p.IsComplete }
	namesItsType := func(uncovered string) bool { return slices.Contains(strings.Fields(uncovered), earlier.Type) }
	if place.Type == nil || slices.ContainsFunc(w.Outcome.Uncovered, namesItsType) {
		return false
	}
	return slices.ContainsFunc(w.Outcome.Projects, isReadWhole) && w.Outcome.IsGone(place, earlier.ID)
}

// isAppliedOrDropped is for a resource that only the code had.
func (w *Witness) isAppliedOrDropped(earlier *Entry) bool {
	code := w.Outcome.Stacks.Of(earlier.State).Code
	if code == nil {
		return false
	}
	instance := code.Find(earlier.Address)
	if instance == nil {
		return !code.MayHave(earlier.Address)
	}
	return instance.StoredAs != "" || instance.IsImported
}

// hasLeftItsState is for a managed resource of which the scan has no result.
func (w *Witness) hasLeftItsState(earlier *Entry) bool {
	own := w.Outcome.Stacks.Of(earlier.State)
	if earlier.Stack != "" && own.Code == nil { // a refresh may have dropped what the code still has
		return false
	}
	isIt := func(instance *tfstate.Instance) bool {
		return instance.ID.Type.Name == earlier.Type && instance.ID.String() == earlier.ID
	}
	return w.Report.Unsupported[earlier.Type] == 0 && !slices.ContainsFunc(own.State.Instances, isIt)
}
