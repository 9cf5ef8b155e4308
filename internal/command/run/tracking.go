package run

import (
	"context"
	"strings"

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

// ignoreRules counts what each rule hid.
func (r reporter) ignoreRules() []findings.IgnoreRule {
	resources, changes := map[string]int{}, map[string]int{}
	for _, result := range r.outcome.Results {
		if rule, isByRule := strings.CutPrefix(result.Reason, "ignore rule "); isByRule {
			resources[rule]++
		}
		for _, rule := range result.HiddenBy {
			changes[rule]++
		}
	}
	var used []findings.IgnoreRule
	for rule := range r.ignore.All() {
		name := rule.String()
		if resources[name]+changes[name] > 0 {
			used = append(used, findings.IgnoreRule{
				Origin: rule.Origin, Pattern: rule.Pattern, Reason: rule.Reason, Until: rule.LastDay(),
				Resources: resources[name], Changes: changes[name],
			})
		}
	}
	return used
}
