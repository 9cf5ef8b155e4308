package scan

import (
	"maps"
	"slices"
	"strings"

	"driftscan/internal/compare/drift"
	"driftscan/internal/state/tfstate"
)

// warnOfIdleOptions names what was asked for and came to nothing, which may be a slip.
func (s *Scan) warnOfIdleOptions(outcome *Outcome) {
	for _, name := range s.Named {
		t := s.Catalog.Find(name)
		isOfType := func(result *Result) bool { return result.ID.Type == t }
		if t != nil && !t.HasReader() && s.Searcher == nil && !slices.ContainsFunc(outcome.Results, isOfType) {
			s.Warn("--type " + name + ": no state has a resource of that type")
		}
	}
	wasCompared := func(result *Result) bool { return result.Status != drift.Ignored }
	if outcome.IsComplete() && !slices.ContainsFunc(outcome.Results, wasCompared) {
		s.Warn("nothing was compared, since " + whyNothingWasCompared(outcome))
	}
}

func whyNothingWasCompared(outcome *Outcome) string {
	reasons := map[string]bool{}
	for _, result := range outcome.Results {
		if result.Instance != nil {
			reasons[result.Reason] = true
		}
	}
	var others []tfstate.Unsupported
	for _, state := range outcome.Stacks.States() {
		others = append(others, state.Unsupported...)
	}
	switch {
	case len(reasons) > 0:
		const mostReasons = 3
		some := slices.Sorted(maps.Keys(reasons))[:min(len(reasons), mostReasons)]
		return "all of the states' resources are ignored: " + strings.Join(some, "; ")
	case slices.ContainsFunc(others, func(other tfstate.Unsupported) bool { return outcome.NeedsAll(other.Type) }):
		return "the states have only types that need --all, or that driftscan does not check"
	case len(others) > 0:
		return "the states have only types that driftscan does not check"
	default:
		return "the states have no resources: check the workspace and --state"
	}
}
