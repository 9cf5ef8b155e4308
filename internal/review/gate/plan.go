package gate

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/drift"
	"driftscan/internal/types/catalog"
)

// Plan is what `terraform show -json` prints of a plan, for the supported types.
type Plan struct {
	path string
	// prior has the resources of the state that it starts from.
	prior   map[catalog.ID]bool
	changes changeIndex
	// dropped are the resources that the plan's refresh found gone.
	dropped changeIndex
	// claimants has the changes to resources that set a part of another, by address.
	claimants map[string]plannedChange
	// code has the resource blocks, by address without keys.
	code map[string]value.Value
	// listed has the changes as the plan lists them, some with part of their id left to the provider block.
	listed []plannedChange
	// providers are the provider blocks, and variables the root module's values.
	providers, variables value.Value
	// refreshOnly is a guess: such a plan has no resource changes at all.
	refreshOnly bool
}

// useCode takes the project and region of what the plan creates from the evaluated code, if there is any.
// It must not be called during a review.
func (p *Plan) useCode(evaluated []*eval.Evaluation) {
	ids := newIdentifier(p, evaluated)
	p.changes = newChangeIndex()
	for _, change := range p.listed {
		change.id = ids.complete(change)
		p.changes.add(change)
	}
}

type plannedChange struct {
	address, module string
	id              catalog.ID
	actions         []string
	before, after   value.Value
	imports         bool
}

func (c plannedChange) does(actions ...string) bool {
	return slices.ContainsFunc(c.actions, func(action string) bool { return slices.Contains(actions, action) })
}

// changeIndex has changes by id, or by address where an old state lacks part of the id.
type changeIndex struct {
	byID      map[catalog.ID][]plannedChange
	byAddress map[string][]plannedChange
}

func newChangeIndex() changeIndex {
	return changeIndex{byID: map[catalog.ID][]plannedChange{}, byAddress: map[string][]plannedChange{}}
}

// add leaves out a new resource whose id is unknown until apply: it may not be the one that is missing.
func (index changeIndex) add(c plannedChange) {
	if c.id.Type.Identity.Opaque { // only the address tells which resource a new one stands for
		index.byAddress[c.address] = append(index.byAddress[c.address], c)
	}
	if isComplete(c.id) {
		index.byID[indexKey(c.id)] = append(index.byID[indexKey(c.id)], c)
	} else if c.before.IsSet() {
		index.byAddress[c.address] = append(index.byAddress[c.address], c)
	}
}

func (index changeIndex) find(r *drift.Result, wanted func(plannedChange) bool) (plannedChange, bool) {
	for _, c := range slices.Concat(index.byID[indexKey(r.ID)], index.byAddress[r.Address()]) {
		if mayBe(c.id, r.ID) && wanted(c) {
			return c, true
		}
	}
	return plannedChange{}, false
}

func (index changeIndex) does(r *drift.Result, actions ...string) bool {
	_, found := index.find(r, func(c plannedChange) bool { return c.does(actions...) })
	return found
}
