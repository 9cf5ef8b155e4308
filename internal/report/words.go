package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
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
	if r.Accepted != nil {
		lines = append(lines, acceptanceRemark(r.Accepted))
	}
	for _, argument := range r.Arguments.Members() {
		lines = append(lines, remark{argument.Name, argument.Value.String()})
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
		text += " in " + r.Holder()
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
	return withMarks(text, markOfRisk(c.Risk), markOfReplacement(c.ForcesReplacement), marksOfStanding(c.Standing))
}

// details returns all that there is to say of a resource, but for its changes, as plain lines.
func details(r *findings.Resource) []string {
	lines := []string{withMarks(whereabouts(r, true), trackingMarks(r))}
	for _, line := range remarks(r) {
		lines = append(lines, line.String())
	}
	for _, step := range withTargetCaveat(r.NextSteps) {
		lines = append(lines, step.Text)
		if code := step.HCL + step.Command; code != "" {
			lines = append(lines, strings.Split(code, "\n")...)
		}
	}
	return lines
}

const targetCaveat = "-target also applies whatever its targets depend on, so read the plan before you say yes."

// needsTargetCaveat reports whether any of the steps is an apply that changes the cloud.
func needsTargetCaveat(steps []findings.Step) bool {
	return slices.ContainsFunc(steps, func(step findings.Step) bool { return step.Action == findings.Undo })
}

func withTargetCaveat(steps []findings.Step) []findings.Step {
	if !needsTargetCaveat(steps) {
		return steps
	}
	return append(slices.Clip(steps), findings.Step{Text: targetCaveat})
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
