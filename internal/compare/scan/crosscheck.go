package scan

import (
	"context"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/compare/drift"
)

// Opinion is how the provider's reading of a resource stands to a reader's.
type Opinion struct {
	Of *drift.Result
	// Failure is why the provider could not read it.
	Failure *Error
	// Finds is set if the provider finds the resource.
	Finds bool
	// Compared is there if both find it. It wants the provider's reading, and got the reader's.
	Compared *drift.Result
}

// crossCheck has the provider read the states' resources that a project's readers have judged.
func (p *pass) crossCheck(ctx context.Context, results []*Result, pairing *drift.Pairing) []Opinion {
	judged := slices.DeleteFunc(slices.Clone(results), func(r *Result) bool {
		return r.Status == drift.Unknown || r.Status == drift.Ignored
	})
	return parallel.Map(judged, p.Concurrency, func(result *Result) Opinion {
		refreshed, err := p.provider.Refresh(ctx, p.targetOf(result.Instance))
		opinion := Opinion{Of: result.Result, Finds: refreshed != nil}
		if err != nil {
			opinion.Failure = new(providerError(result.Instance, err))
		} else if opinion.Finds && result.Status != drift.Missing {
			opinion.Compared = pairing.AgainstReading(refreshed)
		}
		return opinion
	})
}
