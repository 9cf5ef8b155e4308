package findings

import (
	"cmp"
	"slices"

	"driftscan/internal/compare/drift"
)

// Tier says how much of a reader's attention a resource needs. Every format has the lower tiers first.
type Tier int

// The tiers.
const (
	// TierRisky has a risk that the baseline does not know.
	TierRisky Tier = iota
	// TierOpen is any other finding that is left to a person.
	TierOpen
	// TierUnread could not be read.
	TierUnread
	// TierSettled is accepted, kept by the code, or resolved by the plan.
	TierSettled
	// TierKnown is as the baseline has it.
	TierKnown
	// TierQuiet is in sync or ignored.
	TierQuiet
)

// Tier returns the resource's tier.
func (r *Resource) Tier() Tier {
	switch {
	case r.isKnown() && !r.Failing && !r.IsAccepted(): // an acceptance has a reason and a last day to show
		return TierKnown
	case r.Risk != "" || slices.ContainsFunc(r.Changes, Change.hasNewRisk):
		return TierRisky
	case r.Failing:
		return TierOpen
	case r.Status == drift.Unknown:
		return TierUnread
	case r.Status == drift.InSync, r.Status == drift.Ignored:
		return TierQuiet
	case r.Excused():
		return TierSettled
	default:
		return TierOpen
	}
}

func (r *Resource) isKnown() bool {
	if len(r.Changes) == 0 {
		return r.Baseline == Known
	}
	return !slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Baseline != Known })
}

func (c Change) hasNewRisk() bool { return c.Risk != "" && c.Baseline != Known }

// IsNews reports whether the finding is new to the history, and left to a person.
func (r *Resource) IsNews() bool { return r.IsNew && r.Tier() <= TierOpen }

// CompareByNeed has the news first. It then orders by tier, and findings by state and status.
// Those of no state come last in their tier.
func CompareByNeed(a, b *Resource) int {
	if a.IsNews() != b.IsNews() {
		return falseFirst(b.IsNews(), a.IsNews())
	}
	tier, otherTier := a.Tier(), b.Tier()
	if tier != otherTier || tier == TierQuiet {
		return cmp.Compare(tier, otherTier)
	}
	return cmp.Or(
		falseFirst(a.State == "", b.State == ""),
		cmp.Compare(a.State, b.State),
		falseFirst(!a.Status.IsFinding(), !b.Status.IsFinding()),
		cmp.Compare(a.Status, b.Status),
	)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}

// PutInOrder brings what matters most to the front. The rest keeps its order.
func (r *Report) PutInOrder() {
	slices.SortStableFunc(r.Resources, func(a, b Resource) int { return CompareByNeed(&a, &b) })

	// A resource's divergences stay together, since its next steps stand with the first.
	isRisky := map[Managed]bool{}
	for _, d := range r.Divergences {
		if d.Risk != "" && d.Baseline != Known {
			isRisky[d.Managed()] = true
		}
	}
	slices.SortStableFunc(r.Divergences, func(a, b Divergence) int {
		return cmp.Or(
			falseFirst(!a.IsNew, !b.IsNew),
			falseFirst(!isRisky[a.Managed()], !isRisky[b.Managed()]),
			cmp.Compare(a.State, b.State),
			cmp.Compare(a.Address, b.Address),
		)
	})
}
