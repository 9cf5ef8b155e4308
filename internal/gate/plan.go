package gate

import (
	"slices"
	"strings"
	"sync"

	"driftscan/internal/drift"
	"driftscan/internal/normalize"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/value"
)

// Plan is what `terraform show -json` prints of a plan, for the supported types.
type Plan struct {
	changes changeIndex
	// dropped are the resources that the plan's refresh found gone.
	dropped changeIndex
	// natAddresses has the changes to google_compute_router_nat_address resources, by address.
	natAddresses map[string]plannedChange
	// code has the resource blocks, by address without keys.
	code map[string]plannedBlock
	// codeLock guards what the code's modules remember, since projects are reviewed at the same time.
	codeLock sync.Mutex
	// refreshOnly is a guess: such a plan has no resource changes at all.
	refreshOnly bool
}

type plannedChange struct {
	address, module string
	id              resource.ID
	actions         []string
	before, after   value.Value
	imports         bool
}

func (c plannedChange) does(actions ...string) bool {
	return slices.ContainsFunc(c.actions, func(action string) bool { return slices.Contains(actions, action) })
}

// changeIndex has changes by id, or by address where an old state lacks part of the id.
type changeIndex map[string][]plannedChange

// add leaves out a new resource whose id is unknown until apply: it may not be the one that is missing.
func (index changeIndex) add(c plannedChange) {
	if isComplete(c.id) {
		name := key(c.id.Type, c.id.String())
		index[name] = append(index[name], c)
	} else if c.before.IsSet() {
		index[c.address] = append(index[c.address], c)
	}
}

func (index changeIndex) find(r *drift.Resource, wanted func(plannedChange) bool) (plannedChange, bool) {
	for _, c := range slices.Concat(index[key(r.Type, r.ID)], index[r.Address]) {
		if mayBe(c.id, r.Key) && wanted(c) {
			return c, true
		}
	}
	return plannedChange{}, false
}

func (index changeIndex) does(r *drift.Resource, actions ...string) bool {
	_, found := index.find(r, func(c plannedChange) bool { return c.does(actions...) })
	return found
}

// Apply marks the missing and unmanaged resources that the plan settles.
func (p *Plan) Apply(report *drift.Report) {
	for _, r := range report.With(drift.Unmanaged) {
		if _, found := p.changes.find(r, func(c plannedChange) bool { return c.imports }); found {
			r.ResolvedByPlan = "imports it"
		}
	}
	for _, r := range report.With(drift.Missing) {
		switch {
		case p.changes.does(r, "create"):
			r.ResolvedByPlan = "creates it again"
		case p.changes.does(r, "delete", "forget"), p.dropped.does(r, "delete") && !p.asksFor(r.Address):
			r.ResolvedByPlan = "drops it from the state"
		}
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

// Review marks the changes that the plan undoes or adopts. block is the resource's code under --config, or nil.
func (p *Plan) Review(r *drift.Resource, live value.Value, block *tfconfig.Resource) {
	reviews := map[string]*review{} // by Change.SetBy
	var outcomes []string
	for i, change := range r.Changes {
		if reviews[change.SetBy] == nil {
			reviews[change.SetBy] = p.newReview(r, p.changeOf(r, change.SetBy), live, block)
		}
		r.Changes[i].ResolvedByPlan = reviews[change.SetBy].resolution(change.Values)
		outcomes = append(outcomes, r.Changes[i].ResolvedByPlan)
	}
	if !slices.Contains(outcomes, "") {
		slices.Sort(outcomes)
		r.ResolvedByPlan = strings.Join(slices.Compact(outcomes), " and ")
	}
}

// changeOf returns the plan's change of a resource, or of the one at the address setBy that sets part of it.
func (p *Plan) changeOf(r *drift.Resource, setBy string) plannedChange {
	if setBy == "" {
		own, _ := p.changes.find(r, func(c plannedChange) bool { return c.before.IsSet() })
		return own
	}
	if setter := p.natAddresses[setBy]; mayBe(setter.id, r.Key) {
		return setter
	}
	return plannedChange{}
}

// review holds a resource's changes against one planned change. It makes each comparison once.
type review struct {
	plan     *Plan
	resource *drift.Resource
	planned  plannedChange
	block    *tfconfig.Resource
	// applied has the paths that an apply changes.
	applied func() *value.PathSet
	// unlikeLive has the paths at which the planned values are not the live ones.
	unlikeLive func() *value.PathSet
	// unlikeDefaultPool is the same, with the default pool's node_config in place of the cluster's.
	unlikeDefaultPool func() *value.PathSet
}

func (p *Plan) newReview(r *drift.Resource, planned plannedChange, live value.Value, block *tfconfig.Resource) *review {
	differences := func(other value.Value) func() *value.PathSet {
		return sync.OnceValue(func() *value.PathSet {
			noNumber := func(string) string { return "" }
			changes, _, _ := drift.Compare(r.Type, normalize.Pair{State: planned.after, Live: other}, noNumber)
			paths := new(value.PathSet)
			for _, change := range changes {
				paths.Add(change.Path)
			}
			return paths
		})
	}
	isDefault := func(pool value.Value) bool { return pool.Get("name").Text() == tfconfig.DefaultPool }
	defaultPool := live.Get("node_pool").Filter(isDefault)
	return &review{
		plan: p, resource: r, planned: planned, block: block,
		applied:           differences(planned.before),
		unlikeLive:        differences(live),
		unlikeDefaultPool: differences(live.With("node_config", defaultPool.At("node_config"))),
	}
}

func (v *review) resolution(change drift.Values) string {
	code := v.plan.code[tfstate.BlockAddress(v.planned.address)]
	path, unlikeLive := change.Path, v.unlikeLive
	if short, ok := tfconfig.DefaultPoolPath(path); ok && code.At("expressions.node_config").Exists() {
		path, unlikeLive = short, v.unlikeDefaultPool
	}
	switch {
	case !v.planned.before.IsSet():
		return ""
	case v.planned.does("delete", "forget"):
		return "replaces or removes the resource"
	case v.applied().Overlaps(path):
		return "undoes it"
	case unlikeLive().Overlaps(path):
		return ""
	}
	dynamic := v.block != nil && v.block.Locate(change.Path).Dynamic
	v.plan.codeLock.Lock()
	defer v.plan.codeLock.Unlock()
	if code.says(schema.Of(v.resource.Type), path, v.resource.WholeBlock(change).Live, dynamic) {
		return "adopts it"
	}
	return ""
}
