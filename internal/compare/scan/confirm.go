package scan

import (
	"context"
	"slices"

	"driftscan/internal/compare/drift"
	"driftscan/internal/types/catalog"
)

// inventoriedPart leaves out the types that the asset inventory lacks, which is no error since confirm reads them.
func inventoriedPart(project Project) *Project {
	project.Request.Types = slices.DeleteFunc(slices.Clone(project.Request.Types), func(t *catalog.Type) bool {
		return t.Listed().Source.Collection.NotInInventory
	})
	return &project
}

// confirm replaces what a lagging source says of any type in which it shows something wrong, or which it
// lacks, with what a live read says.
func (p *pass) confirm(ctx context.Context, project *Project, lagging partial) partial {
	again := *project
	again.Request.Expected = slices.Clip(again.Request.Expected)
	for _, result := range lagging.results {
		if result.Status == drift.Unmanaged && !result.ID.Type.IsGrant() { // it knows of regions that we do not
			again.Request.Expected = append(again.Request.Expected, result.ID)
		}
	}
	doubted := doubtedTypes(project.Request.Types, lagging.results)
	again.Request.Types = slices.DeleteFunc(slices.Clone(project.Request.Types), func(t *catalog.Type) bool {
		return !doubted[t]
	})
	if len(again.Request.Types) == 0 {
		return lagging
	}
	live := p.compare(ctx, p.Confirmer, &again)
	live.results = slices.Concat(
		slices.DeleteFunc(lagging.results, func(r *Result) bool { return doubted[r.ID.Type] }),
		slices.DeleteFunc(live.results, func(r *Result) bool { return !doubted[r.ID.Type] }),
	)
	live.opinions = slices.Concat(
		slices.DeleteFunc(lagging.opinions, func(o Opinion) bool { return doubted[o.Of.ID.Type] }),
		slices.DeleteFunc(live.opinions, func(o Opinion) bool { return !doubted[o.Of.ID.Type] }),
	)
	live.errors = append(lagging.errors, live.errors...)
	live.skipped = append(lagging.skipped, live.skipped...)
	live.unclaimed = append(lagging.unclaimed, live.unclaimed...)
	return live
}

func doubtedTypes(types []*catalog.Type, results []*Result) map[*catalog.Type]bool {
	doubted := map[*catalog.Type]bool{}
	for _, t := range types {
		doubted[t] = t.Listed().Source.Collection.NotInInventory
	}
	for _, result := range results {
		if result.Status.IsFinding() || result.Status == drift.Unknown || result.Differs() {
			doubted[result.ID.Type] = true
		}
	}
	for _, t := range types { // a resource goes together with the parts and the grants that it speaks for
		if t.PartOfParent && doubted[t.Parent] {
			doubted[t] = true
		}
		if grants := t.Grants(); grants != nil {
			either := doubted[t] || doubted[grants]
			doubted[t], doubted[grants] = either, either
		}
	}
	return doubted
}
