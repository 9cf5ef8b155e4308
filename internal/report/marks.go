package report

import (
	"slices"
	"strings"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// mark is a few words that go beside a finding.
type mark struct {
	Text string
	// Warns makes it stand out, in the formats that have colour.
	Warns bool `json:",omitzero"`
}

// risksOf has the distinct risks of a resource and of its changes.
func risksOf(r *findings.Resource) []string {
	var risks []string
	if r.Risk != "" {
		risks = append(risks, r.Risk)
	}
	for _, change := range r.Changes {
		if change.Risk != "" && !slices.Contains(risks, change.Risk) {
			risks = append(risks, change.Risk)
		}
	}
	return risks
}

func hasRisk(r *findings.Resource) bool { return len(risksOf(r)) > 0 }

func riskMarks(r *findings.Resource) []mark {
	var all []mark
	for _, risk := range risksOf(r) {
		all = append(all, markOfRisk(risk)...)
	}
	return all
}

// resourceMarks has what holds for a resource as a whole, other than its risks.
func resourceMarks(r *findings.Resource) []mark {
	var all []mark
	if r.Shared {
		all = append(all, mark{Text: "in several states", Warns: r.Failing})
	}
	if len(r.Changes) > 0 {
		return all
	}
	standing := r.Standing
	standing.KeptByCode = false // a whole resource has a word of its own for that
	all = append(all, marksOfStanding(standing)...)
	switch {
	case r.KeptByCode && r.Status == drift.Missing:
		all = append(all, mark{Text: "dropped from the code"})
	case r.KeptByCode:
		all = append(all, mark{Text: "adopted by the code"})
	}
	return all
}

// changeMarks has what holds for one change, under a resource whose risks are already named.
func changeMarks(r *findings.Resource, change findings.Change) []mark {
	var all []mark
	if change.Risk != "" && len(r.Changes) > 1 {
		all = append(all, mark{Text: "! risky", Warns: true})
	}
	return slices.Concat(all, markOfReplacement(change.ForcesReplacement), marksOfStanding(change.Standing))
}

func markOfRisk(phrase string) []mark {
	if phrase == "" {
		return nil
	}
	return []mark{{Text: "! risk: " + phrase, Warns: true}}
}

func markOfReplacement(replaces bool) []mark {
	if !replaces {
		return nil
	}
	return []mark{{Text: "! forces replacement", Warns: true}}
}

// markOfPlace is the one mark that has outside text in it.
func markOfPlace(place *findings.CodePlace) []mark {
	if place == nil {
		return nil
	}
	return []mark{{Text: "at " + place.String()}}
}

func markOfSuppression(s findings.Suppression) []mark {
	return []mark{{Text: "suppressed by " + s.Rule}}
}

func marksOfStanding(standing findings.Standing) []mark {
	var all []mark
	switch standing.Baseline {
	case findings.Known:
		all = append(all, mark{Text: "known"})
	case findings.New, findings.Altered:
		all = append(all, mark{Text: string(standing.Baseline) + " since the baseline"})
	}
	if standing.ResolvedByPlan != "" {
		all = append(all, mark{Text: "resolved: the plan " + standing.ResolvedByPlan})
	}
	if standing.KeptByCode {
		all = append(all, mark{Text: "kept by the code"})
	}
	return all
}

// withMarks puts marks after a text, in parentheses.
func withMarks(text string, marks ...[]mark) string {
	var texts []string
	for _, m := range slices.Concat(marks...) {
		texts = append(texts, m.Text)
	}
	if len(texts) == 0 {
		return text
	}
	return text + " (" + strings.Join(texts, "; ") + ")"
}
