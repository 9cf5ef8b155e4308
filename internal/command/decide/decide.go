// Package decide goes through the findings with a person, one at a time. It writes nothing.
package decide

import (
	"context"
	"slices"
	"time"

	"driftscan/internal/base/secret"
	"driftscan/internal/command/run"
	"driftscan/internal/command/settings"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/edit/fix"
	"driftscan/internal/review/findings"
)

// Choice is what to do about a finding.
type Choice string

// The choices, beside those that are a fix.Action.
const (
	Undo   Choice = "undo"
	Accept Choice = "accept"
	Skip   Choice = "skip"
	Quit   Choice = "quit"
)

// Question is about one finding. Only its patch can show a secret, as any patch may.
type Question struct {
	Number, Of int
	Title      string
	Changes    []findings.Values
	// Remarks name risks, and what no edit can do.
	Remarks []string
	Patch   string
	Choices []Choice
}

// Answer has a reason and a last day if it is to accept.
type Answer struct {
	Choice
	Reason string
	Until  time.Time
}

// Prompter asks a person. An error ends it all, with nothing decided.
type Prompter interface {
	Ask(context.Context, Question) (Answer, error)
}

// Decisions are what is to be done.
type Decisions struct {
	// Fixed has the edits for all that is to be kept, adopted or dropped.
	*run.Fixed
	Undo     []findings.Step
	Accepted []settings.Acceptance
	// Skipped counts the findings that got no decision.
	Skipped int
}

// Run asks about each finding, and then proves the chosen edits together.
func Run(ctx context.Context, fixer *run.Fixer, prompter Prompter) (*Decisions, error) {
	d, open := new(Decisions), fixer.Findings()
	isChosen, isCovered := map[*scan.Result]bool{}, map[*scan.Result]bool{}
	for i, result := range open {
		if isCovered[result] { // it went with its parent
			continue
		}
		alone, err := fixer.Plan(ctx, func(r *scan.Result) bool { return r == result })
		if err != nil {
			return nil, err
		}
		question, undo := questionOn(result, alone.Outcome), fixer.Undo(result)
		question.Number, question.Of = i+1, len(open)
		acceptance, refusal := fixer.Acceptance(result)
		question.offer(Undo, len(undo) > 0)
		question.offer(Accept, refusal == nil)
		question.Choices = append(question.Choices, Skip, Quit)
		answer, err := prompter.Ask(ctx, question)
		if err != nil {
			return nil, err
		}
		if answer.Choice == Quit {
			d.Skipped += len(slices.DeleteFunc(open[i:], func(r *scan.Result) bool { return isCovered[r] }))
			break
		}
		switch answer.Choice {
		case Skip:
			d.Skipped++
		case Undo:
			d.Undo = append(d.Undo, undo...)
		case Accept:
			acceptance.Reason, acceptance.Until = answer.Reason, answer.Until
			d.Accepted = append(d.Accepted, acceptance)
		default:
			isChosen[result] = true
			for _, verdict := range alone.Kept {
				isCovered[verdict.Result] = true
			}
		}
	}
	var err error
	d.Fixed, err = fixer.Plan(ctx, func(r *scan.Result) bool { return isChosen[r] })
	return d, err
}

func (q *Question) offer(choice Choice, isPossible bool) {
	if isPossible {
		q.Choices = append(q.Choices, choice)
	}
}

func questionOn(result *scan.Result, alone *fix.Outcome) Question {
	q := Question{Title: titleOf(result), Patch: fix.Patch(alone.Files)}
	remark := func(label, text string) {
		if text != "" && !slices.Contains(q.Remarks, label+text) {
			q.Remarks = append(q.Remarks, label+text)
		}
	}
	remark("Risky: ", result.Risk)
	for _, change := range result.Changes {
		q.Changes = append(q.Changes, findings.Show(result.Result, change.Difference))
		remark("Risky: ", change.Risk)
	}
	for _, mismatch := range result.Code.Divergences() {
		q.Changes = append(q.Changes, findings.Show(result.Result, mismatch.Difference))
		remark("Risky: ", mismatch.Risk)
	}
	if result.MayBeInAnotherState {
		remark("Mind: ", "Terraform made it, so a state that was not given may have it")
	}
	for _, left := range alone.Left {
		remark("No edit: ", left.Why)
	}
	if len(alone.Kept) > 0 {
		q.offer(Choice(alone.Kept[0].Action), true)
	}
	return q
}

func titleOf(result *scan.Result) string {
	switch result.Status {
	case drift.Unmanaged:
		return "unmanaged: " + result.ID.Type.Name + " " + secret.Hide(result.ID.String())
	case drift.InSync:
		return "diverged: " + result.Address() + " in " + result.Instance.State.Name()
	default:
		return string(result.Status) + ": " + result.Address() + " in " + result.Instance.State.Name()
	}
}
