package fix

import (
	"math"
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/scan"
	"driftscan/internal/edit/proof"
)

// drifted is a resource whose code has been compared with what is live.
type drifted struct {
	*scan.Result
	options  Options
	stack    int
	compared recent[*eval.Instance, comparison]
	// cautions are worked out when they are first needed.
	cautions *cautions
}

// comparison is one version of a resource's code, held against the cloud.
type comparison struct {
	instance   *eval.Instance
	mismatches []diverge.Mismatch
	unknown    int
}

// in compares the resource's code in a version. It has no instance if that has none.
func (r *drifted) in(version *proof.Version) comparison {
	instance := version.Stack(r.stack).At(r.Code.Address)
	if instance == nil {
		return comparison{}
	}
	const mostKept = 3
	return r.compared.get(instance, mostKept, func() comparison {
		compared := r.Code.Against(instance)
		return comparison{instance, fixable(compared.Mismatches), compared.Unknown}
	})
}

// fixable leaves out what no code can say: that a computed string, list or block is to be empty.
func fixable(mismatches []diverge.Mismatch) []diverge.Mismatch {
	return slices.DeleteFunc(slices.Clone(mismatches), func(m diverge.Mismatch) bool {
		zero := m.Field.Zero().Kind()
		isInEmptyBlock := len(m.Within) > 0 && m.Within[len(m.Within)-1].Got.IsEmpty()
		isBoolOrNumber := zero == value.Bool || zero == value.Number
		canSayZero := isBoolOrNumber && !isInEmptyBlock
		return m.IsLeftOut && m.Got.IsEmpty() && !canSayZero
	})
}

// keeping is the goal that the code has the live values at and around one mismatch.
type keeping struct {
	*drifted
	scope value.Path
	// left has the resource's mismatches that are not to be kept, whatever becomes of the others.
	left map[string]bool
}

func newKeeping(r *drifted, mismatch diverge.Mismatch, left map[string]bool) *keeping {
	scope := widen(mismatch).Path
	if mismatch.IsLeftOut {
		_, rest := r.Code.Enter(mismatch.Path)
		scope = mismatch.Path[:len(mismatch.Path)-max(len(rest)-1, 0)]
	}
	return &keeping{r, scope, left}
}

// Stack implements proof.Goal.
func (k *keeping) Stack() int { return k.stack }

// Address implements proof.Goal.
func (k *keeping) Address() string { return k.Code.Address }

// Remaining implements proof.Goal.
func (k *keeping) Remaining(version *proof.Version) int {
	code := k.in(version)
	if code.instance == nil {
		return math.MaxInt
	}
	return distance(k.open(code))
}

func (k *keeping) open(code comparison) []diverge.Mismatch {
	isLeft := func(m diverge.Mismatch) bool { return len(k.left) > 0 && k.left[m.Path.String()] }
	return slices.DeleteFunc(within(code.mismatches, k.scope), isLeft)
}

// Propose implements proof.Goal.
func (k *keeping) Propose(version *proof.Version) []proof.Proposal {
	code := k.in(version)
	mismatch := k.open(code)[0]
	if why := k.whyNot(mismatch); why != "" {
		return []proof.Proposal{{Refusal: why}}
	}
	p := proposer{id: k.ID, root: k.Writer(), live: k.Values.Got, instance: code.instance, version: version}
	if policy := diverge.PolicyOf(code.instance, mismatch.Path); policy != nil {
		p.inPolicy(policy, mismatch, k.left)
	} else {
		p.propose(mismatch)
		p.withRivals(mismatch, code.mismatches)
	}
	return append(p.proposals, proof.Proposal{Refusal: p.whyNone()})
}

func within(mismatches []diverge.Mismatch, scope value.Path) []diverge.Mismatch {
	var found []diverge.Mismatch
	for i := range mismatches {
		if mismatches[i].Path.Overlaps(scope) {
			found = append(found, mismatches[i])
		}
	}
	return found
}

// distance is how much is left to do. A whole block counts for more than all that may differ inside one.
func distance(mismatches []diverge.Mismatch) int {
	const ofBlock = 1000
	total := 0
	for _, m := range mismatches {
		gone, come := diverge.ItemsGoneAndCome(m.Difference)
		total += 1 + len(gone) + len(come) + grantsThatDiffer(m)
		if widen(m).Field.IsBlock() || m.IsLeftOut {
			total += ofBlock
		}
	}
	return total
}
