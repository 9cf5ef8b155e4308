package scan

import (
	"context"
	"slices"

	"driftscan/internal/drift"
	"driftscan/internal/readers"
	"driftscan/internal/resource"
)

// confirm replaces what a lagging source says of any type in which it shows something wrong with what a live read says.
func (s *Scan) confirm(ctx context.Context, request readers.Request, managed *drift.Managed, outcome drift.Outcome) drift.Outcome {
	doubted := map[resource.Type]bool{}
	for _, r := range outcome.Resources {
		if r.Status.IsFinding() || r.Status == drift.Unknown {
			doubted[r.Type] = true
			request.Expect(r.Key) // the inventory knows of regions that we do not
		}
	}
	if len(doubted) == 0 {
		return outcome
	}
	request.Types = slices.DeleteFunc(slices.Clone(request.Types), func(t resource.Type) bool { return !doubted[t] })
	live := s.judge(ctx, s.Confirm, request, managed)
	outcome.Resources = slices.Concat(
		slices.DeleteFunc(outcome.Resources, func(r drift.Resource) bool { return doubted[r.Type] }),
		slices.DeleteFunc(live.Resources, func(r drift.Resource) bool { return !doubted[r.Type] }))
	outcome.Gaps = append(outcome.Gaps, live.Gaps...)
	return outcome
}
