// Package fix turns drift into edits of the user's code, or into reasons why not.
//
// It proposes, then proves. Tracing a value gives the places at which an edit might do. An edit stands only if
// the edited code, evaluated again, has the live value and no other value has changed anywhere.
package fix

import (
	"cmp"
	"context"
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/origin"
	"driftscan/internal/compare/scan"
)

// Stack is a configuration with the results of one of its states. One with none only has to stay as it is.
type Stack struct {
	Inputs  eval.Inputs
	Results []*scan.Result
}

// Options narrow what is kept.
type Options struct {
	// Only has addresses of resources, blocks or modules. With none, all are kept.
	Only      []string
	KeepRisky bool
	// MostProofs bounds the work, if it is above zero.
	MostProofs int
}

// Chooses reports whether Only takes in a resource.
func (o Options) Chooses(address string) bool {
	isAround := func(only string) bool { return eval.IsWithin(address, only) }
	return len(o.Only) == 0 || slices.ContainsFunc(o.Only, isAround)
}

// Outcome is what a run would keep, and what it leaves to a person.
type Outcome struct {
	Kept, Left []Verdict
	// Files are sorted by path.
	Files []File
}

// Verdict is on one difference. Its values are true ones, which may be secrets.
type Verdict struct {
	Result *scan.Result
	drift.Difference
	Place tfconfig.Place
	// Why it is left. It is "" for one that is kept.
	Why string
}

// Plan works out the edits. It changes no file.
func Plan(ctx context.Context, stacks []Stack, options Options) (*Outcome, error) {
	p := &planner{Options: options, stacks: stacks, results: map[instanceKey]*scan.Result{}}
	for i, stack := range stacks {
		for _, result := range stack.Results {
			if result.Code != nil {
				p.results[instanceKey{i, result.Code.Address}] = result
			}
		}
	}
	now, err := p.evaluate(nil)
	if err != nil {
		return nil, err
	}
	outcome := new(Outcome)
	for i, stack := range stacks {
		for _, result := range stack.Results {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			if p.Chooses(result.Address()) {
				now = p.keepAll(now, subject{i, result}, outcome)
			}
		}
	}
	outcome.Files, err = p.files(now)
	return outcome, err
}

// planner has what stays the same while edits are tried.
type planner struct {
	Options
	stacks  []Stack
	results map[instanceKey]*scan.Result
	proofs  int
}

type instanceKey struct {
	stack   int
	address string
}

// subject is the resource whose drift is being kept.
type subject struct {
	stack int
	*scan.Result
}

func (p *planner) keepAll(now *world, s subject, outcome *Outcome) *world {
	for i, change := range s.Changes {
		why := whyCodeIsUnknown(s.Result, i)
		if why != "" {
			outcome.Left = append(outcome.Left, Verdict{s.Result, change.Difference, placeOf(s.Result), why})
		}
	}
	if s.Code == nil {
		return now
	}
	for _, mismatch := range fixable(s.Code) {
		verdict := Verdict{Result: s.Result, Difference: mismatch.Difference}
		verdict.Place = origin.Of(s.Code.Instance, mismatch.Difference)
		verdict.Why = p.whyNot(s.Result, mismatch)
		if verdict.Why == "" {
			var edited *world
			edited, verdict.Why = p.keep(now, s, mismatch)
			now = cmp.Or(edited, now)
		}
		if verdict.Why == "" {
			outcome.Kept = append(outcome.Kept, verdict)
		} else {
			outcome.Left = append(outcome.Left, verdict)
		}
	}
	return now
}

func placeOf(result *scan.Result) tfconfig.Place {
	if result.Code == nil {
		return tfconfig.Place{}
	}
	return result.Code.Place()
}

// fixable leaves out what no code can say: that a computed string, list or block is to be empty.
func fixable(code *diverge.Comparison) []diverge.Mismatch {
	return slices.DeleteFunc(slices.Clone(code.Mismatches), func(m diverge.Mismatch) bool {
		zero := m.Field.Zero().Kind()
		isInEmptyBlock := len(m.Within) > 0 && m.Within[len(m.Within)-1].Got.IsEmpty()
		return m.IsLeftOut && m.Got.IsEmpty() && (zero != value.Bool && zero != value.Number || isInEmptyBlock)
	})
}

// keep edits until nothing differs around a mismatch. It returns no world unless it gets all the way.
func (p *planner) keep(now *world, s subject, mismatch diverge.Mismatch) (_ *world, why string) {
	scope := widen(mismatch).Path
	if mismatch.IsLeftOut {
		_, rest := s.Code.Enter(mismatch.Path)
		scope = mismatch.Path[:len(mismatch.Path)-max(len(rest)-1, 0)]
	}
	for {
		remaining := within(now.mismatches(s), scope)
		i := slices.IndexFunc(remaining, func(m diverge.Mismatch) bool { return p.whyNot(s.Result, m) == "" })
		if i < 0 {
			return now, ""
		}
		now, why = p.step(now, s, scope, remaining[i])
		if now == nil {
			return nil, why
		}
	}
}

// step returns the world after the first proposal that stands, and that leaves less to do within the scope.
func (p *planner) step(now *world, s subject, scope value.Path, mismatch diverge.Mismatch) (_ *world, why string) {
	before := distance(within(now.mismatches(s), scope))
	proposer := proposer{Result: s.Result, instance: now.instance(s), code: now.code[s.stack]}
	for _, proposal := range proposer.propose(mismatch) {
		if proposal.refusal != "" {
			return nil, cmp.Or(why, proposal.refusal)
		}
		if p.MostProofs > 0 && p.proofs >= p.MostProofs {
			return nil, "there are too many edits to prove here"
		}
		p.proofs++
		next, err := p.apply(now, proposal.edit)
		if err != nil || next.instance(s) == nil || distance(within(next.mismatches(s), scope)) >= before {
			if err == nil && next.failsValidation(now) {
				return nil, failsValidation
			}
			continue
		}
		objection := p.objection(now, next, s, scope)
		if objection == "" {
			return next, ""
		}
		why = cmp.Or(why, objection)
		if objection == failsValidation { // going round the variable would be no better
			break
		}
	}
	return nil, cmp.Or(why, proposer.whyNone())
}

func within(mismatches []diverge.Mismatch, scope value.Path) []diverge.Mismatch {
	return slices.DeleteFunc(slices.Clone(mismatches), func(m diverge.Mismatch) bool { return !m.Path.Overlaps(scope) })
}

// distance is how much is left to do. A whole block counts for more than all that may differ inside one.
func distance(mismatches []diverge.Mismatch) int {
	const ofBlock = 1000
	total := 0
	for _, m := range mismatches {
		gone, come := origin.Items(m.Difference)
		total += 1 + len(gone) + len(come)
		if widen(m).Field.IsBlock() || m.IsLeftOut {
			total += ofBlock
		}
	}
	return total
}
