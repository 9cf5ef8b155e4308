package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
)

// What all formats say of one finding.

// remark is a line about a resource, besides its changes.
type remark struct{ Label, Text string }

func (r remark) String() string { return r.Label + ": " + r.Text }

func remarks(r *findings.Resource) []remark {
	var lines []remark
	if r.Condition != "" && r.Status != drift.InSync {
		lines = append(lines, remark{"condition", r.Condition})
	}
	if r.Reason != "" {
		lines = append(lines, remark{"reason", r.Reason})
	}
	if r.LatestChange != nil {
		lines = append(lines, remark{"latest change to this resource", latestChange(r.LatestChange)})
	}
	for _, note := range r.Notes {
		lines = append(lines, remark{"note", note})
	}
	return lines
}

func latestChange(c *findings.LatestChange) string {
	text := c.Who
	if c.ImpersonatedBy != "" {
		text = c.ImpersonatedBy + " as " + c.Who
	}
	if c.Through != "" {
		text += " through " + c.Through
	}
	when := c.When
	if at, err := time.Parse(time.RFC3339, when); err == nil {
		when = at.UTC().Format("2006-01-02 15:04 UTC")
	}
	return fmt.Sprintf("%s, %s (%s)", text, when, c.Method)
}

// mark is a few words that go beside a finding.
type mark struct {
	Text string
	// Warns makes it stand out, in the formats that have colour.
	Warns bool `json:",omitzero"`
}

func marks(standing findings.Standing, replaces bool) []mark {
	var all []mark
	if replaces {
		all = append(all, mark{Text: "! forces replacement", Warns: true})
	}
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

func riskMarks(phrases ...string) []mark {
	var marks []mark
	for _, phrase := range phrases {
		if phrase != "" {
			marks = append(marks, mark{Text: "! risk: " + phrase, Warns: true})
		}
	}
	return marks
}

func suppressionMarks(s findings.Suppression) []mark {
	return []mark{{Text: "suppressed by " + s.Rule}}
}

func changeMarks(c findings.Change) []mark {
	return append(riskMarks(c.Risk), marks(c.Standing, c.ForcesReplacement)...)
}

// briefMarks are for a change under a resource whose risks are already named.
func briefMarks(r *findings.Resource, change findings.Change) []mark {
	beside := marks(change.Standing, change.ForcesReplacement)
	if change.Risk != "" && len(r.Changes) > 1 {
		beside = slices.Insert(beside, 0, mark{Text: "! risky", Warns: true})
	}
	if change.Code != nil {
		beside = append(beside, mark{Text: "at " + change.Code.String()})
	}
	return beside
}

// standingMarks leaves those of a resource with changes to them.
func standingMarks(r *findings.Resource) []mark {
	if len(r.Changes) > 0 {
		return nil
	}
	return marks(r.Standing, false)
}

func resourceMarks(r *findings.Resource) []mark {
	return append(riskMarks(r.Risk), standingMarks(r)...)
}

func joinMarks(marks []mark) string {
	texts := make([]string, len(marks))
	for i, m := range marks {
		texts[i] = m.Text
	}
	return strings.Join(texts, "; ")
}

func withMarks(text string, marks []mark) string {
	if len(marks) == 0 {
		return text
	}
	return text + " (" + joinMarks(marks) + ")"
}

// statusWord is for a finding in a group of several statuses.
func statusWord(r *findings.Resource) string {
	if r.Status == drift.InSync {
		return "shared"
	}
	return string(r.Status)
}

// whereabouts says which resource an address stands for, and where it is written down.
func whereabouts(r *findings.Resource, withState bool) string {
	if r.Address == "" {
		return r.Type
	}
	text := r.ID
	if withState {
		text += " in " + r.State
	}
	if r.Code != nil {
		text += ", at " + r.Code.String()
	}
	return strings.TrimLeft(text, ", ") // one that only the code has lacks an id
}

func changeSentence(r *findings.Resource, c findings.Change) string {
	text := c.Path.String() + " " + differenceOf(r, c.Values).predicate(heldAgainst(r.Status))
	if c.Origin != nil {
		text += ", from " + c.Origin.String()
	}
	return withMarks(text, changeMarks(c))
}

// details returns all that there is to say of a resource, but for its changes, as plain lines.
func details(r *findings.Resource) []string {
	lines := []string{whereabouts(r, true)}
	for _, line := range remarks(r) {
		lines = append(lines, line.String())
	}
	for _, step := range r.NextSteps {
		lines = append(lines, step.Text)
		if code := step.HCL + step.Command; code != "" {
			lines = append(lines, strings.Split(code, "\n")...)
		}
	}
	if needsTargetCaveat(r.NextSteps) {
		lines = append(lines, targetCaveat)
	}
	return lines
}

const targetCaveat = "-target also applies whatever its targets depend on, so read the plan before you say yes."

// needsTargetCaveat reports whether any of the steps is an apply that changes the cloud.
func needsTargetCaveat(steps []findings.Step) bool {
	return slices.ContainsFunc(steps, func(step findings.Step) bool { return step.Action == "undo" })
}

// meaning puts a resource's status into words.
func meaning(r *findings.Resource) string {
	switch {
	case r.Status == diverged && len(r.Changes) == 0:
		return notInState
	case r.Status == drift.InSync && !r.Failing:
		return "in sync"
	case r.Status == drift.Ignored:
		return "ignored"
	default:
		return statusHeading(r.Status).Meaning
	}
}
