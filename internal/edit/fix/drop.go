package fix

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/code/eval"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/edit/proof"
	"driftscan/internal/types/catalog"
)

// dropping is the goal that the code no longer has a resource which is missing.
type dropping struct {
	*planner
	*scan.Result
	instanceKey
	// parent is the goal for the resource that holds it, if that is missing too.
	parent *dropping
	// staysFor is why it is to stay in the code, or "".
	staysFor string
}

func (p *planner) addMissing() {
	if !p.DropMissing {
		return
	}
	for i, stack := range p.stacks {
		byID := map[catalog.ID]*dropping{}
		for _, result := range stack.Results { // which has parents first
			if result.Status == drift.Missing && !result.IsSettled {
				byID[result.ID] = p.addDropping(i, result, byID[result.ID.ParentID()])
			}
		}
	}
}

func (p *planner) addDropping(stack int, result *scan.Result, parent *dropping) *dropping {
	goal := &dropping{planner: p, Result: result, instanceKey: instanceKey{stack: stack}, parent: parent}
	verdict := Verdict{Result: result, Action: Drop, Address: result.Address()}
	written := p.stacks[stack].Code.Find(result.Address())
	goesWithParent := parent != nil && parent.staysFor == ""
	switch {
	case !p.Wants(result) && !goesWithParent:
		goal.staysFor = notChosen
		return goal
	case written == nil:
		goal.staysFor = notExpanded
	case result.IsShared:
		goal.staysFor = "several states have it"
	case result.Risk != "" && !p.KeepRisky:
		goal.staysFor = "its loss is risky (" + result.Risk + "): an apply makes it again, or drop it with --keep-risky"
	}
	if written != nil {
		goal.address, verdict.Position = written.Address, written.Position()
		p.dropping[goal.instanceKey] = goal
	}
	verdict.Why = goal.staysFor
	p.await(verdict, goal)
	return goal
}

// Stack implements proof.Goal.
func (d *dropping) Stack() int { return d.stack }

// Address implements proof.Goal.
func (d *dropping) Address() string { return d.address }

// Remaining implements proof.Goal. An instance that merely cannot be evaluated any more has not gone.
func (d *dropping) Remaining(version *proof.Version) int {
	code := version.Stack(d.stack)
	if code.At(d.address) == nil && !code.MayHave(d.Result.Address()) {
		return 0
	}
	return 1
}

// Propose implements proof.Goal. It starts with the outermost thing in which all is missing.
func (d *dropping) Propose(version *proof.Version) []proof.Proposal {
	if d.staysFor != "" {
		return []proof.Proposal{{Refusal: d.staysFor}}
	}
	code, p := version.Stack(d.stack), proposer{id: d.ID, version: version}
	why := "no edit was found that takes away only this resource"
	for _, level := range code.At(d.address).Levels() {
		switch {
		case !d.isAllMissing(code, level.Address):
			continue
		case level.Renumbers():
			why = "the instances after it would be renumbered, and so replaced"
			continue
		}
		for _, at := range level.OriginsOfRemoval() {
			p.dropAt(at, d.leaving(version)[at.Holder])
		}
		if d.isAllMissing(code, level.BlockAddress) {
			if text, ok := p.open(level.AsHolder()); ok {
				p.offer(text.withComments().removeBlock(level.Block))
			}
		}
	}
	if p.metInstalled && len(p.proposals) == 0 {
		why = "an installed module makes it, and has no input that leaves out only this resource"
	}
	return append(p.proposals, proof.Proposal{Refusal: why})
}

// dropAt takes a list's whole entry away if all its items are leaving, as with a role that has lost its members.
func (p *proposer) dropAt(at eval.Origin, leaving map[hclsyntax.Expression]bool) {
	if at.Want.Exists() {
		p.add(at, nil)
		return
	}
	text, ok := p.open(at)
	if !ok || at.Holder == nil {
		return
	}
	list, isList := at.Holder.(*hclsyntax.TupleConsExpr)
	if isList && at.Outer != nil && len(list.Exprs) == len(leaving) {
		p.offer(text.withComments().remove(at.Outer, list))
	}
	p.offer(text.withComments().remove(at.Holder, at.Expr))
}

// departures has the elements that stand for missing resources in a version, by their holders.
type departures struct {
	version  *proof.Version
	byHolder map[hclsyntax.Node]map[hclsyntax.Expression]bool
}

func (p *planner) leaving(version *proof.Version) map[hclsyntax.Node]map[hclsyntax.Expression]bool {
	if p.departures.version == version {
		return p.departures.byHolder
	}
	byHolder := map[hclsyntax.Node]map[hclsyntax.Expression]bool{}
	for key, goal := range p.dropping {
		if goal.staysFor != "" {
			continue
		}
		instance := version.Stack(key.stack).At(key.address)
		if instance == nil {
			continue
		}
		levels := instance.Levels()
		for _, at := range levels[len(levels)-1].OriginsOfRemoval() {
			if byHolder[at.Holder] == nil {
				byHolder[at.Holder] = map[hclsyntax.Expression]bool{}
			}
			byHolder[at.Holder][at.Expr] = true
		}
	}
	p.departures = departures{version, byHolder}
	return byHolder
}

func (d *dropping) isAllMissing(code *eval.Evaluation, address string) bool {
	return !slices.ContainsFunc(code.Instances, func(instance *eval.Instance) bool {
		return !instance.IsData && eval.IsWithin(instance.Address, address) && !d.isToGo(d.stack, instance)
	})
}

func (p *planner) isToGo(stack int, instance *eval.Instance) bool {
	goal := p.dropping[instanceKey{stack, instance.Address}]
	return goal != nil && goal.staysFor == ""
}

// mayGo accepts that a missing resource goes, and with it the data sources of its module.
func (p *planner) mayGo(trial proof.Trial, change proof.Change) bool {
	if !p.DropMissing || change.After != nil {
		return false
	}
	wentWithModule := change.Before.IsData && !trial.After.Stack(change.Stack).HasModuleOf(change.Address())
	return wentWithModule || p.isToGo(change.Stack, change.Before)
}

// reviewUsers objects if the code would refer to something that it no longer has.
func (p *planner) reviewUsers(trial proof.Trial) proof.Objection {
	isChecked := map[int]bool{}
	for _, change := range trial.Changes {
		if change.After != nil || isChecked[change.Stack] {
			continue
		}
		isChecked[change.Stack] = true
		before, after := trial.Before.Stack(change.Stack).BrokenUsers(), trial.After.Stack(change.Stack).BrokenUsers()
		users := slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(user string) bool { return before[user] })
		if len(users) > 0 {
			return proof.Objection{Why: "it is still used by " + strings.Join(users, " and ")}
		}
	}
	return proof.Objection{}
}

// learn keeps in the code what went with a parent that stays there.
func (d *dropping) learn(edited *proof.Version, _ string) bool {
	if d.staysFor != "" || d.parent == nil {
		return false
	}
	if parentHasGone := d.parent.address != "" && d.parent.Remaining(edited) == 0; parentHasGone {
		return false
	}
	d.staysFor = "it stays with " + d.parent.Result.Address()
	return true
}
