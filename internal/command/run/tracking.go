package run

import (
	"context"

	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
	"driftscan/internal/review/history"
)

// ownersOf returns those of a result's stack, or of the one that would adopt it.
func (r reporter) ownersOf(result *scan.Result) []string {
	if result.Adopter != nil {
		return r.owners[result.Adopter.Name]
	}
	return r.owners[result.StackName()]
}

// addHistory only warns if it fails, since a history never changes the exit code.
func (r reporter) addHistory(ctx context.Context, report *findings.Report) {
	witness := history.Witness{Types: r.scope.Catalog, Outcome: r.outcome, Report: report}
	err := history.Update(ctx, r.History, func(h *history.History) { h.Record(report, witness.FateOf) })
	if err != nil {
		r.Warn("this scan is not in the history: " + err.Error())
	}
}
