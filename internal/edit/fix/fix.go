// Package fix turns drift into edits of the user's code, or into reasons why not.
//
// Each difference becomes a goal, which proposes edits at the origins of its value. The proof package decides
// which of them stand.
package fix

import (
	"context"
	"slices"
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/edit/proof"
)

// Stack is a configuration with the results of one of its states. One with none only has to stay as it is.
type Stack struct {
	Inputs  eval.Inputs
	Results []*scan.Result
}

// Options narrow what is kept.
type Options struct {
	// Only has addresses of resources, blocks or modules, each perhaps with STACK: in front. With none, all are kept.
	Only      []string
	KeepRisky bool
	// MostEvaluated bounds the instances that the proof evaluates, if it is above zero.
	MostEvaluated int
}

// Chooses reports whether Only takes in a stack's resource.
func (o Options) Chooses(stack, address string) bool {
	isAround := func(only string) bool { return eval.IsWithin(address, strings.TrimPrefix(only, stack+":")) }
	return len(o.Only) == 0 || slices.ContainsFunc(o.Only, isAround)
}

// Outcome is what a run would keep, and what it leaves to a person.
type Outcome struct {
	Kept, Left []Verdict
	// Files are sorted by path. Their names start at Top, which is seen from the working folder.
	Files []File
	Top   string
	// IsCutShort is set if some are left only because of Options.MostEvaluated.
	IsCutShort bool
}

// Verdict is on one difference. Its values are true ones, which may be secrets.
type Verdict struct {
	Result *scan.Result
	drift.Difference
	// Position is the line that was edited, or else the one to edit.
	Position tfconfig.Position
	// HasComment marks an edited line with a comment, which may no longer be true.
	HasComment bool
	// Why it is left. It is "" for one that is kept.
	Why string
}

// Plan works out the edits. It changes no file.
func Plan(ctx context.Context, stacks []Stack, options Options) (*Outcome, error) {
	all := resources{}
	task := proof.Task{Review: all.review, MostEvaluated: options.MostEvaluated}
	var verdicts []Verdict
	for i, stack := range stacks {
		task.Stacks = append(task.Stacks, stack.Inputs)
		for _, result := range stack.Results {
			r := &drifted{Result: result, options: options, stack: i}
			if result.Code != nil {
				all[instanceKey{i, result.Code.Address}] = r
			}
			if options.Chooses(result.StackName(), result.Address()) {
				found, goals := r.goals()
				verdicts, task.Goals = append(verdicts, found...), append(task.Goals, goals...)
			}
		}
	}
	proved, err := proof.Prove(ctx, task)
	if err != nil {
		return nil, err
	}
	return outcomeOf(verdicts, proved), nil
}

// goals returns a verdict on each of the resource's differences, and a goal for each that has no reason to be left.
func (r *drifted) goals() (verdicts []Verdict, goals []proof.Goal) {
	for i, change := range r.Changes {
		if why := whyCodeIsUnknown(r.Result, i); why != "" {
			verdict := Verdict{Result: r.Result, Difference: change.Difference, Why: why}
			if r.Code != nil {
				verdict.Position = r.Code.Position()
			}
			verdicts = append(verdicts, verdict)
		}
	}
	if r.Code == nil {
		return verdicts, nil
	}
	left := map[string]bool{}
	for _, m := range fixable(r.Code.Mismatches) {
		verdict := Verdict{Result: r.Result, Difference: m.Difference, Why: r.whyNot(m)}
		verdict.Position = diverge.OriginOf(r.Code.Instance, m.Difference)
		verdicts = append(verdicts, verdict)
		if verdict.Why == "" {
			goals = append(goals, newKeeping(r, m, left))
		} else {
			left[m.Path.String()] = true
		}
	}
	return verdicts, goals
}

// outcomeOf gives each verdict that is still open the outcome of its goal.
func outcomeOf(verdicts []Verdict, proved *proof.Result) *Outcome {
	outcome, ends := &Outcome{Files: proved.Files, Top: proved.Top}, proved.Outcomes
	for _, verdict := range verdicts {
		if verdict.Why != "" {
			outcome.Left = append(outcome.Left, verdict)
			continue
		}
		end := ends[0]
		verdict.Why, ends = end.Why, ends[1:]
		if end.Why != "" {
			outcome.Left = append(outcome.Left, verdict)
			outcome.IsCutShort = outcome.IsCutShort || end.Why == proof.TooMany
			continue
		}
		verdict.Position, verdict.HasComment = end.Position, hasComment(end.Position.File, end.Line)
		outcome.Kept = append(outcome.Kept, verdict)
	}
	return outcome
}
