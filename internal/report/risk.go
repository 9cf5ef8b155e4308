package report

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
)

const riskMeaning = "the live side lets someone in, or takes a protection off"

// risksOf returns the distinct risks of a resource and of its changes.
func risksOf(r *findings.Resource) []string {
	var phrases []string
	if r.Risk != "" {
		phrases = append(phrases, r.Risk)
	}
	for _, change := range r.Changes {
		if change.Risk != "" && !slices.Contains(phrases, change.Risk) {
			phrases = append(phrases, change.Risk)
		}
	}
	return phrases
}

func hasRisk(r *findings.Resource) bool { return len(risksOf(r)) > 0 }

func riskMarks(phrases ...string) []mark {
	var marks []mark
	for _, phrase := range phrases {
		if phrase != "" {
			marks = append(marks, mark{Text: "! risk: " + phrase, Warns: true})
		}
	}
	return marks
}

// riskyFirst returns the resources of one status, those with a risk at the top.
func riskyFirst(r *findings.Report, status drift.Status) []*findings.Resource {
	var risky, others []*findings.Resource
	for _, resource := range with(r, status) {
		if hasRisk(resource) {
			risky = append(risky, resource)
		} else {
			others = append(others, resource)
		}
	}
	return append(risky, others...)
}

// riskList gathers every risk in one place. For an ignored resource, that is the only place.
func riskList(r *findings.Report) list {
	var items []string
	for _, status := range []drift.Status{drift.Changed, drift.Unmanaged, diverged, drift.Ignored} {
		for _, resource := range with(r, status) {
			if hasRisk(resource) {
				items = append(items, riskSentence(resource))
			}
		}
	}
	return list{fmt.Sprintf("Risky (%d): %s", len(items), riskMeaning), items}
}

func riskSentence(r *findings.Resource) string {
	text := r.Name() + ": " + strings.Join(risksOf(r), "; ")
	switch {
	case r.Status == drift.Ignored:
		return fmt.Sprintf("%s (an ignored %s: %s)", text, r.Type, r.Reason)
	case r.KeptByCode:
		return text + " (kept by the code)"
	case r.Excused() || !r.IsRisky():
		return text + " (known, or resolved by the plan)"
	case r.Status == diverged:
		return text + " (the state has it too, and the code does not)"
	default:
		return text
	}
}
