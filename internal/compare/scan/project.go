package scan

import (
	"context"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/gcp"
	"driftscan/internal/readers"
	"driftscan/internal/state/tfstate"
)

// project reads and judges one project.
func (p *pass) project(ctx context.Context, project *Project) partial {
	ctx = gcp.WithQuota(ctx, p.quotaIn(project))
	var found partial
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

func (p *pass) compare(ctx context.Context, source readers.Source, project *Project) partial {
	reading, options := Read(ctx, p.Catalog, source, project), p.comparing(project.Request)
	options.KeepsLive = p.keeps
	var found partial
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
	for _, o := range reading.Pairing.Unclaimed() {
		if t := o.ID.Type; t.IsGrant() || t.PartOfParent {
			found.unclaimed = append(found.unclaimed, typeAndID{t.Name, strings.Clone(o.ID.String())})
		}
	}
	if !project.Request.OnlyExpected {
		found.uncovered = reading.Uncovered(project.Request)
	}
	found.errors, found.skipped = reading.Errors(), reading.Skipped
	return found
}
