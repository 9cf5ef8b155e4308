package gate

import (
	"slices"
	"strings"

	"driftscan/internal/catalog"
	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/normalize"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/value"
)

// Plan is what `terraform show -json` prints of a plan, for the supported types.
type Plan struct {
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

// UseCode takes the project and region of what the plan creates from the evaluated code, if there is any.
// It must not be called during a review.
func (p *Plan) UseCode(evaluated []*eval.Evaluation) {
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
	if c.id.Type.IsReadByPlugin() { // only the address tells which resource a new one stands for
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

// review says what the plan does about a finding.
func (p *Plan) review(result *drift.Result, r *findings.Resource) {
	switch result.Status {
	case drift.Unmanaged:
		r.ResolvedByPlan = p.forUnmanaged(result)
	case drift.Missing:
		r.ResolvedByPlan = p.forMissing(result)
	case drift.Changed:
		p.reviewChanges(result, r)
	}
}

func (p *Plan) forUnmanaged(r *drift.Result) string {
	_, isImported := p.changes.find(r, func(c plannedChange) bool { return c.imports })
	switch {
	case isImported:
		return "imports it"
	case r.ID.Type.IsGrant() && p.changes.does(r, "create"): // granting again does no harm
		return "adopts it"
	default:
		return ""
	}
}

func (p *Plan) forMissing(r *drift.Result) string {
	switch {
	case p.changes.does(r, "create") && (!r.ID.Type.IsReadByPlugin() || p.dropped.does(r, "delete")):
		return "creates it again"
	case p.changes.does(r, "delete", "forget"), p.dropped.does(r, "delete") && !p.asksFor(r.Address()):
		return "drops it from the state"
	default:
		return ""
	}
}

// asksFor reports whether the code still has an instance that the refresh dropped, as with a refresh-only plan.
func (p *Plan) asksFor(address string) bool {
	block := p.code[tfstate.BlockAddress(address)]
	count := block.At("count_expression.constant_value")
	countIsZero := count.IsSet() && count.IsEmpty()
	keyIsGone := !p.refreshOnly && strings.Contains(address, "[")
	return block.Exists() && !countIsZero && !keyIsGone
}

// reviewChanges marks the changes that the plan undoes or adopts.
func (p *Plan) reviewChanges(result *drift.Result, r *findings.Resource) {
	reviews := map[string]*review{} // by Change.SetBy
	var outcomes []string
	for i, change := range result.Changes {
		if reviews[change.SetBy] == nil {
			planned := p.changeOf(result, change.SetBy)
			reviews[change.SetBy] = &review{plan: p, result: result, planned: planned}
		}
		r.Changes[i].ResolvedByPlan = reviews[change.SetBy].resolution(change, result.InCodeAt(i))
		outcomes = append(outcomes, r.Changes[i].ResolvedByPlan)
	}
	if own := reviews[""]; own != nil && own.isUnsettled && result.Code == nil {
		r.Notes = append(r.Notes, "the plan takes the live value, but does not show whether the code has it: "+
			"--config would settle that")
	}
	if !slices.Contains(outcomes, "") {
		slices.Sort(outcomes)
		r.ResolvedByPlan = strings.Join(slices.Compact(outcomes), " and ")
	}
}

// changeOf returns the plan's change of a resource, or of the one at the address setBy that sets part of it.
func (p *Plan) changeOf(r *drift.Result, setBy string) plannedChange {
	if setBy == "" {
		own, _ := p.changes.find(r, func(c plannedChange) bool { return c.before.IsSet() })
		return own
	}
	setter := p.claimants[setBy]
	if mayBe(setter.id, r.ID) {
		return setter
	}
	return plannedChange{}
}

// review holds a resource's changes against one planned change.
type review struct {
	plan    *Plan
	result  *drift.Result
	planned plannedChange
	// isUnsettled is set if the plan agrees with the cloud on a change, but does not show that the code does.
	isUnsettled bool
	// These have the paths at which the planned values differ from those before the plan, from the live ones, and
	// from the live ones in a shorthand's place. Each is nil until it is needed.
	unlikeBefore, unlikeLive, unlikeShorthand *value.PathSet
}

// differs reports whether the planned value at a path is not the one in other. paths remembers the comparison.
func (v *review) differs(paths **value.PathSet, other value.Value, path value.Path) bool {
	if *paths == nil {
		*paths = new(value.PathSet)
		values := normalize.Pair{State: v.planned.after, Live: other}
		for _, change := range drift.Compare(v.result.ID.Type, values, drift.Options{}).Changes {
			(*paths).Add(change.Path)
		}
	}
	return (*paths).Overlaps(path)
}

// resolution says what the plan does about one change, or returns "" if it leaves the drift as it is.
func (v *review) resolution(change drift.Change, said drift.ChangeInCode) string {
	t, code := v.result.ID.Type, v.plan.code[tfstate.BlockAddress(v.planned.address)]
	path, live, unlike := change.Path, v.result.Values.Live, &v.unlikeLive
	// The code may set the attribute through a shorthand, as a cluster's node_config does for its default pool.
	if short, ok := t.ShortPath(path); ok && code.Get("expressions").Get(short[0].Name).Exists() {
		holder := change.Within[len(path)-len(short)-1].Live
		path, live, unlike = short, live.With(short[0].Name, holder.Get(short[0].Name)), &v.unlikeShorthand
	}
	switch {
	case !v.planned.before.IsSet():
		return ""
	case v.planned.does("delete", "forget"):
		return "replaces or removes the resource"
	case v.differs(&v.unlikeBefore, v.planned.before, path):
		return "undoes it"
	case v.differs(unlike, live, path):
		return ""
	case said.IsKept:
		return "adopts it"
	case said.IsKnown:
		return ""
	case code.Exists() && provesSaid(t.Schema(), code.Get("expressions"), path):
		return "adopts it"
	default:
		v.isUnsettled = true
		return ""
	}
}
