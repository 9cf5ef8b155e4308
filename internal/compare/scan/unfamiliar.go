package scan

import (
	"context"
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/pluginscan"
	"driftscan/internal/readers"
)

// judgeUnfamiliar has the provider judge the resources whose state has attributes that are too new for the readers.
// Where it cannot, the reader's verdict stands, and those attributes stay unchecked.
func (p *pass) judgeUnfamiliar(ctx context.Context, results []*Result) {
	var positions []int
	var targets []pluginscan.Target
	for i, result := range results {
		if len(result.Unfamiliar) > 0 && result.Status != drift.Unknown {
			positions, targets = append(positions, i), append(targets, p.targetOf(result.Instance))
		}
	}
	for i, verdict := range p.provider.Judge(ctx, targets, p.comparing(readers.Request{})) {
		if verdict.Status == drift.InSync || verdict.Status == drift.Changed {
			results[positions[i]] = p.eitherVerdict(results[positions[i]], verdict)
		} else if verdict.Err != nil {
			p.Warn("some attributes stay unchecked: " + providerError(verdict.Instance, verdict.Err).Message)
		}
	}
}

// eitherVerdict returns the provider's if it finds anything in the unfamiliar attributes, and else the reader's.
// Of the other attributes the reader knows more, such as what other resources claim, so it decides which differ.
func (p *pass) eitherVerdict(byReader *Result, verdict pluginscan.Verdict) *Result {
	isUnfamiliar := func(change drift.Change) bool {
		return slices.ContainsFunc(byReader.Unfamiliar, func(attribute drift.Unfamiliar) bool {
			return value.Nested(change.Field.Path, attribute.Path)
		})
	}
	known := differences(byReader)
	isOverruled := func(change drift.Change) bool { return !isUnfamiliar(change) && !overlapsAny(known, change) }

	verdict.Changes = slices.DeleteFunc(verdict.Changes, isOverruled)
	if len(verdict.Changes) == 0 {
		verdict.Status = drift.InSync
	}
	verdict.Notes, verdict.IsShared = byReader.Notes, byReader.IsShared
	byProvider := p.withCode(verdict.Result, verdict.Planned)
	if byProvider.Code != nil {
		byProvider.Code.Mismatches = slices.DeleteFunc(byProvider.Code.Mismatches, func(m diverge.Mismatch) bool {
			return isOverruled(m.Change)
		})
	}
	found := differences(byProvider)
	isMissed := func(change drift.Change) bool { return !overlapsAny(found, change) }
	switch {
	case !slices.ContainsFunc(found, isUnfamiliar):
		byReader.Unfamiliar = byProvider.Unfamiliar
		return byReader
	case slices.ContainsFunc(known, isMissed):
		return byReader
	default:
		return byProvider
	}
}

// differences returns all in which the state or the code differs from the cloud.
func differences(result *Result) []drift.Change {
	all := slices.Clone(result.Changes)
	for _, divergence := range result.Code.Divergences() {
		all = append(all, divergence.Change)
	}
	return all
}

func overlapsAny(changes []drift.Change, change drift.Change) bool {
	overlaps := func(other drift.Change) bool { return drift.MayOverlap(other.Path, change.Path) }
	return slices.ContainsFunc(changes, overlaps)
}
