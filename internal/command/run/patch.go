package run

import (
	"context"
	"slices"

	"driftscan/internal/compare/scan"
	"driftscan/internal/edit/fix"
)

// patch returns what fix would write, as far as a report may show it and as is quick to prove.
func (r reporter) patch(ctx context.Context) (shown string, hiddenHunks int) {
	differsInCode := func(result *scan.Result) bool { return result.Differs() && result.Code != nil }
	if !slices.ContainsFunc(r.outcome.Results, differsInCode) {
		return "", 0
	}
	instances, evaluated := 1, r.outcome.Stacks.Evaluated()
	for _, code := range evaluated {
		instances += len(code.Instances)
	}
	const least, eachInstance = 20_000, 50 // a few rounds are enough, unless many edits fail
	accepted := acceptedIn(r.outcome, r.Accepted)
	options := fix.Options{
		MostEvaluated: max(least, eachInstance*instances),
		Takes:         func(result *scan.Result) bool { return !accepted[result] },
	}
	outcome, err := fix.Plan(ctx, stacksToFix(r.outcome, r.Getenv), options)
	if err != nil {
		r.Warn("the report has no patch: " + err.Error())
		return "", 0
	}
	if outcome.IsCutShort {
		r.Warn("the report's patch lacks some edits, which take long to prove: `driftscan fix` prints them all")
	}
	return fix.PatchForReport(outcome, r.scope.Catalog, r.outcome.Schemas(), evaluated)
}
