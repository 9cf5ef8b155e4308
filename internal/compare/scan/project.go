package scan

import (
	"context"
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/gcp"
	"driftscan/internal/readers"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// project reads and judges one project.
func (p *pass) project(ctx context.Context, project *Project) part {
	ctx = gcp.WithQuota(ctx, p.quotaIn(project))
	var found part
	if p.Confirmer == nil {
		found = p.compare(ctx, p.Source, project)
	} else {
		found = p.confirm(ctx, project, p.compare(ctx, p.Source, inventoriedPart(*project)))
	}
	if p.provider != nil {
		p.judgeUnfamiliar(ctx, found.results)
	}
	return found
}

// quotaIn returns the first quota settings that the code has for any of a project's resources.
func (p *pass) quotaIn(project *Project) gcp.Quota {
	for _, instance := range project.Managed.Instances {
		if quota := p.quotaOf(instance); quota != (gcp.Quota{}) {
			return quota
		}
	}
	return gcp.Quota{}
}

func (p *pass) quotaOf(instance *tfstate.Instance) gcp.Quota {
	written := p.Stacks.Of(instance.State.Source).Written(instance)
	if written == nil {
		return gcp.Quota{}
	}
	return gcp.QuotaOf(written.Provider())
}

func (p *pass) compare(ctx context.Context, source readers.Source, project *Project) part {
	reading, options := Read(ctx, p.Catalog, source, project), p.comparing(project.Request)
	options.KeepsLive = p.keeps
	var found part
	take := func(result *drift.Result) { found.results = append(found.results, p.withCode(result, value.Value{})) }
	reading.JudgeManaged(ctx, options, take)
	if p.CrossCheck {
		found.opinions = p.crossCheck(ctx, found.results, reading.Pairing)
	}
	if len(p.Stacks.Unread) == 0 { // otherwise that state's resources would look unmanaged
		for _, result := range reading.Pairing.JudgeUnclaimed(options) {
			take(result)
		}
	}
	if !project.Request.OnlyExpected {
		found.uncovered = reading.Uncovered(project.Request)
	}
	found.errors, found.skipped = reading.Errors(), reading.Skipped
	return found
}

// inventoriedPart leaves out the types that the asset inventory lacks, which is no error since confirm reads them.
func inventoriedPart(project Project) *Project {
	project.Request.Types = slices.DeleteFunc(slices.Clone(project.Request.Types), func(t *catalog.Type) bool {
		return t.Listed().Source.Collection.NotInInventory
	})
	return &project
}

// confirm replaces what a lagging source says of any type in which it shows something wrong, or which it
// lacks, with what a live read says.
func (p *pass) confirm(ctx context.Context, project *Project, lagging part) part {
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
		grants := t.Grants()
		if grants != nil && (doubted[t] || doubted[grants]) {
			doubted[t], doubted[grants] = true, true
		}
	}
	return doubted
}
