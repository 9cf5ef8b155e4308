package fix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/scan"
	"driftscan/internal/compare/stray"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// adoption is what the goals that adopt have in common.
type adoption struct {
	// finders and providers have one for each stack.
	finders   []stray.Finder
	providers []schema.Provider
	keepRisky bool
	goals     map[*stray.Stray]*adopting
	written   recent[*eval.Evaluation, instancesByStray]
	// isBroken says of each shape of entry that was tried whether the code refuses it.
	isBroken map[string]bool
}

type instancesByStray map[*stray.Stray][]*eval.Instance

func (p *planner) addStrays() {
	if !p.Adopt || p.Strays == nil {
		return
	}
	a := &adoption{keepRisky: p.KeepRisky, goals: map[*stray.Stray]*adopting{}, isBroken: map[string]bool{}}
	p.adoption = a
	for _, stack := range p.stacks {
		finder := stray.Finder{Index: p.Strays}
		if stack.State != nil {
			finder = p.Strays.For(stack.State)
		}
		a.finders = append(a.finders, finder)
		a.providers = append(a.providers, stray.ProviderOf(stack.Inputs))
	}
	for _, result := range p.Unmanaged {
		if p.Wants(result) {
			p.addStray(result)
		}
	}
	a.linkAndName(p.Strays, p.stacks)
}

// addStray adds the parts that a resource speaks for too, unless that is left.
func (p *planner) addStray(result *scan.Result) {
	found := p.Strays.Find(result.Result)
	isAdopter := func(s Stack) bool { return result.Adopter != nil && s.State == result.Adopter.State }
	stack := slices.IndexFunc(p.stacks, isAdopter)
	verdict := Verdict{Result: result, Action: Adopt, Why: p.whyNotAdopted(result, found, stack)}
	if verdict.Why != "" {
		p.await(verdict, nil)
		return
	}
	goal := &adopting{
		adoption:   p.adoption,
		Stray:      found,
		stack:      stack,
		root:       p.adoption.providers[stack].Schema(result.ID.Type.Name),
		byProvider: p.Imported[result.Result],
		isWritten:  result.Written != nil,
		isBarred:   map[string]bool{},
	}
	if goal.byProvider != nil {
		goal.root = goal.byProvider.Schema
	}
	p.adoption.goals[found] = goal
	p.await(verdict, goal)
	for _, part := range result.SpokenFor {
		if !part.IsSettled {
			p.addStray(part)
		}
	}
}

func (p *planner) whyNotAdopted(result *scan.Result, found *stray.Stray, stack int) string {
	t := result.ID.Type
	isImported := result.Written != nil && result.Written.IsImported
	isPicked := result.Written != nil || len(p.Only) > 0 || p.IsByChoice
	switch {
	case result.Risk != "" && !p.KeepRisky:
		return "it is risky (" + result.Risk + "): remove it, or adopt it with --keep-risky"
	case isImported && found != nil && !found.IsAdoptedBy(result.Written):
		return "the code has it as " + result.Written.Address + ", whose import block names another object"
	case t.Code.NoImport != "":
		return t.Code.NoImport
	case found == nil || found.Attributes == nil:
		return cmp.Or(p.WhyNotImported[result.Result], "its settings could not be read")
	case result.MayBeInAnotherState && !isPicked:
		return "Terraform made it, so a state that was not given may have it: if none has, name it with --only"
	case stack < 0:
		return cmp.Or(result.WhyNoAdopter, "its stack was not chosen")
	case t.HasReader() && p.adoption.providers[stack].Schema(t.Name) == nil:
		return "the stack's provider has no " + t.Name
	default:
		return p.whyRevoked(found, stack)
	}
}

// whyRevoked is for a grant that an authoritative resource, which is yet to be applied, would take away.
func (p *planner) whyRevoked(grant *stray.Stray, stack int) string {
	if !grant.IsMember() {
		return ""
	}
	stem, live := strings.TrimSuffix(grant.ID.Type.Name, "member"), grant.Attributes()
	for _, instance := range p.stacks[stack].Code.Instances {
		kind := strings.TrimPrefix(instance.Type, stem)
		isAuthoritative := kind == "binding" || kind == "policy"
		if !isAuthoritative || instance.StoredAs != "" || instance.IsData {
			continue
		}
		asMember := instance.Arguments.With("member", live.Get("member"))
		if kind == "policy" {
			asMember = asMember.With("role", live.Get("role")).With("condition", live.Get("condition"))
		}
		if value.Equal(p.adoption.finders[stack].Recognize(grant.ID.Type.Name, asMember, instance.Provider()), live) {
			return instance.Address + " decides who has that role, and is yet to be applied"
		}
	}
	return ""
}

// linkAndName ties each goal to those of its parent and of what it refers to, and names the block that it may get.
func (a *adoption) linkAndName(strays *stray.Index, stacks []Stack) {
	byID, byStack := map[catalog.ID]*adopting{}, map[int][]catalog.Object{}
	byName := map[string][]*adopting{}
	for _, s := range strays.All {
		if goal := a.goals[s]; goal != nil {
			name := resource.LastSegment(s.ID.Name)
			byID[s.ID] = goal
			byName[name] = append(byName[name], goal)
			byStack[goal.stack] = append(byStack[goal.stack], goal.object())
		}
	}
	for stack, objects := range byStack {
		for id, name := range hclgen.Names(objects, stacks[stack].takenAddresses()) {
			goal := byID[id]
			goal.name, goal.parent, goal.awaited = name, byID[id.ParentID()], goal.referredTo(byName)
		}
	}
}

// takenAddresses has the blocks that the root module has, that it has moved or removed, and that the state has.
func (s Stack) takenAddresses() map[string]bool {
	taken := map[string]bool{}
	for address := range s.Inputs.Config.Root().Blocks {
		taken[address] = true
	}
	for _, address := range slices.AppendSeq(s.Code.Vacated(), maps.Keys(s.State.Objects)) {
		block, _, _ := strings.Cut(address, "[")
		taken[block] = true
	}
	return taken
}

// in returns the instances that stand for each stray in a stack's code.
func (a *adoption) in(version *proof.Version, stack int) instancesByStray {
	const keptForEachStack = 3
	code := version.Stack(stack)
	return a.written.get(code, keptForEachStack*len(a.finders), func() instancesByStray {
		found := instancesByStray{}
		for _, instance := range code.Instances {
			if s := a.finders[stack].Of(instance); s != nil {
				found[s] = append(found[s], instance)
			}
		}
		return found
	})
}

// mayCome accepts a change that brings an object which is to be adopted, or brings it nearer to what is live.
func (a *adoption) mayCome(trial proof.Trial, change proof.Change) bool {
	if a == nil || change.After == nil {
		return false
	}
	if change.After.IsData {
		return change.Before == nil && !trial.Before.Stack(change.Stack).HasModuleOf(change.Address())
	}
	goal := a.goals[a.finders[change.Stack].Of(change.After)]
	if goal == nil || goal.stack != change.Stack || goal.isBarred[tfstate.BlockAddress(change.Address())] {
		return false
	}
	isOnlyOne := len(a.in(trial.After, goal.stack)[goal.Stray]) == 1
	isSame := change.Before == nil || goal.instanceIn(trial.Before) == change.Before
	return isOnlyOne && isSame && goal.Remaining(trial.After) <= goal.Remaining(trial.Before)
}

// stopWaiting is for when no goal has learnt anything. It reports whether any was still waiting for a reference.
func (a *adoption) stopWaiting() bool {
	if a == nil {
		return false
	}
	wasWaiting := false
	for _, goal := range a.goals {
		if goal.isWaiting {
			goal.awaited, goal.isWaiting, wasWaiting = nil, false, true
		}
	}
	return wasWaiting
}
