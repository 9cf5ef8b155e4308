package fix

import (
	"cmp"
	"context"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/edit/proof"
)

// aim is a goal with the verdict that awaits its outcome.
type aim struct {
	goal    proof.Goal
	verdict *Verdict
}

// learner is a goal that may do better in another proof, after what the last has shown.
type learner interface {
	// learn reports whether it would now propose something else. why is the reason if it was not reached.
	learn(edited *proof.Version, why string) bool
}

// planner holds what one run's goals have in common.
type planner struct {
	Options
	stacks   []Stack
	verdicts []*Verdict
	aims     []aim

	drifted    resources
	adoption   *adoption
	dropping   map[instanceKey]*dropping
	departures departures
}

// Plan works out the edits. It changes no file.
func Plan(ctx context.Context, stacks []Stack, options Options) (*Outcome, error) {
	p := &planner{Options: options, stacks: stacks, drifted: resources{}, dropping: map[instanceKey]*dropping{}}
	p.addChanges()
	p.addMissing()
	p.addStrays()
	if len(p.aims) == 0 && !options.Adopt && !options.DropMissing {
		return outcomeOf(p.verdicts), nil
	}
	proved, err := p.prove(ctx)
	if err != nil {
		return nil, err
	}
	p.conclude(proved)
	imports := p.imports(proved.Edited)
	outcome := outcomeOf(p.verdicts)
	outcome.AppliedImports = imports.applied
	outcome.Files, outcome.Top, err = proved.Files(imports.files)
	return outcome, err
}

// await adds a verdict, with the goal that decides it unless it has a reason to be left.
func (p *planner) await(verdict Verdict, goal proof.Goal) {
	p.verdicts = append(p.verdicts, &verdict)
	if verdict.Why == "" {
		p.aims = append(p.aims, aim{goal, &verdict})
	}
}

func (p *planner) addChanges() {
	for i, stack := range p.stacks {
		for _, result := range stack.Results {
			r := &drifted{Result: result, options: p.Options, stack: i}
			if result.Code != nil {
				p.drifted[instanceKey{i, result.Code.Address}] = r
			}
			if result.Differs() && p.Wants(result) {
				p.addChangesOf(r)
			}
		}
	}
}

func (p *planner) addChangesOf(r *drifted) {
	for i, change := range r.Changes {
		if why := whyCodeIsUnknown(r.Result, i); why != "" {
			verdict := Verdict{Result: r.Result, Action: Keep, Difference: change.Difference, Why: why}
			if r.Code != nil {
				verdict.Position = r.Code.Position()
			}
			p.await(verdict, nil)
		}
	}
	if r.Code == nil {
		return
	}
	left := map[string]bool{}
	for _, m := range fixable(r.Code.Mismatches) {
		verdict := Verdict{Result: r.Result, Action: Keep, Difference: m.Difference, Why: r.whyNot(m)}
		verdict.Position = diverge.OriginOf(r.Code.Instance, m.Difference)
		p.await(verdict, newKeeping(r, m, left))
		if verdict.Why != "" {
			left[m.Path.String()] = true
		}
	}
}

// prove starts again from the unedited code for as long as a goal has learnt something. Each lesson takes a
// proposal away for good, so that ends.
func (p *planner) prove(ctx context.Context) (*proof.Result, error) {
	var inputs []eval.Inputs
	for i, stack := range p.stacks {
		if p.adoption != nil {
			stack.Inputs.Recognize = p.adoption.finders[i].Recognize
		}
		inputs = append(inputs, stack.Inputs)
	}
	task := proof.Task{Unedited: proof.Unedited(inputs), Review: p.review, MostEvaluated: p.MostEvaluated}
	for _, a := range p.aims {
		task.Goals = append(task.Goals, a.goal)
	}
	for {
		proved, err := proof.Prove(ctx, task)
		if err != nil {
			return nil, err
		}
		hasLearnt := false
		for i, goal := range task.Goals {
			if l, learns := goal.(learner); learns {
				hasLearnt = l.learn(proved.Edited, proved.Outcomes[i].Why) || hasLearnt
			}
		}
		if !hasLearnt && !p.adoption.stopWaiting() {
			return proved, nil
		}
	}
}

// review lets instances come and go that are to, and leaves the rest to the review of kept values.
func (p *planner) review(trial proof.Trial) proof.Objection {
	if objection := p.reviewUsers(trial); objection.Why != "" {
		return objection
	}
	trial.Changes = slices.DeleteFunc(slices.Clone(trial.Changes), func(change proof.Change) bool {
		return p.adoption.mayCome(trial, change) || p.mayGo(trial, change)
	})
	return p.drifted.review(trial)
}

// conclude gives each verdict that is still open the outcome of its goal.
func (p *planner) conclude(proved *proof.Result) {
	for i, a := range p.aims {
		end := proved.Outcomes[i]
		if goal, adopts := a.goal.(*adopting); adopts && end.Why != "" {
			end.Why = cmp.Or(goal.whyNoBlock, end.Why)
		}
		if a.verdict.Why = end.Why; end.Why != "" {
			continue
		}
		a.verdict.Position = end.Position
		switch goal := a.goal.(type) {
		case *keeping:
			a.verdict.HasComment = hasComment(end.Position.File, end.Line)
		case *adopting:
			a.verdict.Address = goal.instanceIn(proved.Edited).Address
		}
	}
}
