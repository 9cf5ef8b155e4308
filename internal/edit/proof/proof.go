// Package proof finds the edits that reach goals, and that change nothing else for any user of the edited files.
//
// A goal proposes edits, the best first. Each round tries the next proposal of every open goal together, by
// evaluating the code that reads the edited files. If that fails, it tries each half.
package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// Goal says what must be true after the edits, such as that an attribute has the live value.
type Goal interface {
	// Stack returns the position of the stack that it is about.
	Stack() int
	// Address returns that of the instance that it is about, or "" if that is yet to be found.
	Address() string
	// Remaining measures what is left to do, and is 0 once it is reached. An edit stands only if it lowers that.
	Remaining(*Version) int
	// Propose lists edits of a version's text. The last is a refusal.
	Propose(*Version) []Proposal
}

// Proposal is an edit to try, or else the reason to try no more.
type Proposal struct {
	Edit    Edit
	Refusal string
}

// Trial is what the edits of some goals would do to the named stacks.
type Trial struct {
	Before, After *Version
	Goals         []Goal
	Changes       []Change
}

// Task is what is to be proved.
type Task struct {
	// Unedited is where it starts.
	Unedited *Version
	Goals    []Goal
	// Review objects to each change that the trial's goals do not ask for.
	Review func(Trial) Objection
	// MostEvaluated bounds the instances that are evaluated, if it is above zero.
	MostEvaluated int
}

// TooMany is why a goal is left once MostEvaluated is passed.
const TooMany = "there are too many edits to prove here"

// pursuit is a goal with how far it has come.
type pursuit struct {
	Goal
	// tried counts the proposals that have failed since the last that stood, and why is the first objection to them.
	tried int
	why   string
	// proposals are for the version proposedFor.
	proposals   []Proposal
	proposedFor *Version
	// mark is where its first edit is. It is nil until one stands.
	mark                 *mark
	isReached, isGivenUp bool
}

func (g *pursuit) giveUp(why string) { g.why, g.isGivenUp = cmp.Or(g.why, why), true }

func (g *pursuit) fail(objection Objection) {
	g.tried++
	g.why = cmp.Or(g.why, objection.Why)
	if objection.IsFinal && g.Address() != "" { // an instance that is yet to be found may go elsewhere
		g.why, g.isGivenUp = objection.Why, true
	}
}

type prover struct {
	Task
	now       *Version
	evaluated int
	// marks are those of all edits that stand, and isHCL has the edited files.
	marks []*mark
	isHCL map[string]bool
}

// Prove works out the edits. It changes no file.
func Prove(ctx context.Context, task Task) (*Result, error) {
	unedited := task.Unedited
	all := make([]*pursuit, len(task.Goals))
	var stacks []int
	for i, goal := range task.Goals {
		all[i], stacks = &pursuit{Goal: goal}, append(stacks, goal.Stack())
	}
	if err := unedited.users.evaluate(slices.Compact(slices.Sorted(slices.Values(stacks)))); err != nil {
		return nil, err
	}
	p := &prover{Task: task}
	// Half an edit is worse than none, so all starts again without the goals that got only part of the way.
	for open := slices.Clone(all); ; {
		p.now, p.marks, p.isHCL = unedited, nil, map[string]bool{}
		for _, g := range open {
			*g = pursuit{Goal: g.Goal}
		}
		if err := p.pursue(ctx, open); err != nil {
			return nil, err
		}
		isHalfDone := func(g *pursuit) bool { return g.isGivenUp && g.mark != nil }
		if !slices.ContainsFunc(open, isHalfDone) {
			return p.result(all), nil
		}
		open = slices.DeleteFunc(open, isHalfDone)
	}
}

// pursue tries the goals that were given up again for as long as the code changes, since one edit may need another.
func (p *prover) pursue(ctx context.Context, goals []*pursuit) error {
	for {
		start := p.now
		for open := goals; len(open) > 0; {
			var err error
			if open, err = p.round(ctx, open); err != nil {
				return err
			}
		}
		goals = slices.DeleteFunc(slices.Clone(goals), func(g *pursuit) bool { return g.isReached })
		if p.now == start || p.isSpent() {
			return nil
		}
		for _, g := range goals {
			g.tried, g.why, g.isGivenUp = 0, "", false
		}
	}
}

func (p *prover) isSpent() bool { return p.MostEvaluated > 0 && p.evaluated > p.MostEvaluated }

// round returns the goals that are still open.
func (p *prover) round(ctx context.Context, goals []*pursuit) ([]*pursuit, error) {
	r := &round{prover: p, base: p.now, standing: spliceSet{}}
	var open []*pursuit
	var candidates []*candidate
	byEdit, taken := map[string]*candidate{}, spliceSet{}
	for _, g := range goals {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		edit := p.next(g)
		if edit == nil {
			continue
		}
		open = append(open, g)
		key := fmt.Sprint(edit)
		switch {
		case byEdit[key] != nil:
			byEdit[key].goals = append(byEdit[key].goals, g)
		case taken.add(edit):
			byEdit[key] = &candidate{edit, []*pursuit{g}}
			candidates = append(candidates, byEdit[key])
		default:
			r.waiting = append(r.waiting, &candidate{edit, []*pursuit{g}})
		}
	}
	err := r.prove(ctx, candidates)
	return open, errors.Join(err, r.finish())
}

// next returns the edit to try for a goal, or nil if it is reached or given up.
func (p *prover) next(g *pursuit) Edit {
	if g.Remaining(p.now) == 0 {
		g.isReached, g.isGivenUp, g.why = true, false, ""
		return nil
	}
	if p.isSpent() && !g.isGivenUp {
		g.why, g.isGivenUp = TooMany, true
	}
	if g.isGivenUp {
		return nil
	}
	if g.proposedFor != p.now {
		g.proposals, g.proposedFor = g.Propose(p.now), p.now
	}
	proposal := g.proposals[min(g.tried, len(g.proposals)-1)]
	if proposal.Edit == nil {
		g.giveUp(proposal.Refusal)
	}
	return proposal.Edit
}
