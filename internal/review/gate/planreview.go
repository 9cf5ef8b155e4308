package gate

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/normalize"
	"driftscan/internal/review/findings"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/schema"
)

// review says what the plan does about a finding.
func (p *Plan) review(result *scan.Result, r *findings.Resource) {
	switch result.Status {
	case drift.Unmanaged:
		r.ResolvedByPlan = p.forUnmanaged(result.Result)
	case drift.Missing:
		r.ResolvedByPlan = p.forMissing(result.Result)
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
	isSameResource := !r.ID.Type.Identity.Opaque || p.dropped.does(r, "delete")
	switch {
	case p.changes.does(r, "create") && isSameResource:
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
func (p *Plan) reviewChanges(result *scan.Result, r *findings.Resource) {
	reviews := map[string]*review{} // by Change.SetBy
	var outcomes []string
	for i, change := range result.Changes {
		if reviews[change.SetBy] == nil {
			planned := p.changeOf(result.Result, change.SetBy)
			reviews[change.SetBy] = &review{plan: p, result: result.Result, planned: planned}
		}
		r.Changes[i].ResolvedByPlan = reviews[change.SetBy].resolution(change, result.Code.At(i))
		outcomes = append(outcomes, r.Changes[i].ResolvedByPlan)
	}
	own := reviews[""]
	if own != nil && own.isUnproved && result.Code == nil {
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
	// isUnproved is set if the plan agrees with the cloud on a change, but does not show that the code does.
	isUnproved bool
	// These have the paths at which the planned values differ from those before the plan, from the live ones, and
	// from the live ones in a shorthand's place. Each is nil until it is needed.
	unlikeBefore, unlikeLive, unlikeShorthand *value.PathSet
}

// differs reports whether the planned value at a path is not the one in other. paths remembers the comparison.
func (v *review) differs(paths **value.PathSet, other value.Value, path value.Path) bool {
	if *paths == nil {
		*paths = new(value.PathSet)
		values := normalize.Pair{Want: v.planned.after, Got: other}
		for _, change := range v.result.CompareOther(values) {
			(*paths).Add(change.Path)
		}
	}
	return (*paths).Overlaps(path)
}

// resolution says what the plan does about one change, or returns "" if it leaves the drift as it is.
func (v *review) resolution(change drift.Change, said diverge.ChangeInCode) string {
	t, code := v.result.ID.Type, v.plan.code[tfstate.BlockAddress(v.planned.address)]
	path, live, unlike := change.Path, v.result.Values.Got, &v.unlikeLive
	// The code may set the attribute through a shorthand, as a cluster's node_config does for its default pool.
	if short, ok := t.ShortPath(path); ok && code.Get("expressions").Get(short[0].Name).Exists() {
		holder := change.Within[len(path)-len(short)-1].Got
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
	case code.Exists() && provesCodeSets(v.result.Schema(), code.Get("expressions"), path):
		return "adopts it"
	default:
		v.isUnproved = true
		return ""
	}
}

// provesCodeSets reports whether a plan shows that the code decides the value at a path. expressions are those of
// the block in the plan's configuration.
//
// A plan agrees with the cloud where the code says the live value. But it also does where the code leaves a
// computed attribute out or sets it to null, and that mends nothing. A plan has only the references of an
// expression, and no trace of a dynamic block, so for a computed attribute only a constant is proof.
func provesCodeSets(block *schema.Field, expressions value.Value, path value.Path) bool {
	field := block.Find(path[0].Name)
	written := expressions.Get(field.Name)
	if written.Kind() == value.List {
		itemProves := func(item value.Value) bool { return provesCodeSets(field, item, path[1:]) }
		return len(path) == 1 || slices.ContainsFunc(written.Items(), itemProves)
	}
	return !field.Computed || written.Get("constant_value").IsSet()
}
