package fix

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/edit/proof"
)

// Some edits are of use only together, and many others are quicker so.

// apart returns the edits that a function proposes up to its first refusal, without offering them.
func (p *proposer) apart(propose func(aside *proposer)) []proof.Edit {
	aside := *p
	aside.proposals = nil
	propose(&aside)
	var edits []proof.Edit
	for _, proposal := range aside.proposals {
		if proposal.Edit == nil {
			break
		}
		edits = append(edits, proposal.Edit)
	}
	return edits
}

// firstEdit is the first of those, or none.
func (p *proposer) firstEdit(propose func(aside *proposer)) proof.Edit {
	if edits := p.apart(propose); len(edits) > 0 {
		return edits[0]
	}
	return nil
}

// together joins each mismatch's edit of one rank, or else its last.
func (p *proposer) together(mismatches []diverge.Mismatch, rank int) proof.Edit {
	var chosen []proof.Edit
	for _, m := range mismatches {
		if edits := p.apart(func(aside *proposer) { aside.propose(m) }); len(edits) > 0 {
			chosen = append(chosen, edits[min(rank, len(edits)-1)])
		}
	}
	return proof.Join(chosen...)
}

// withRivals offers each edit again together with those of the arguments that the provider ties to it, as when one
// has taken the place of another that it conflicts with.
func (p *proposer) withRivals(m diverge.Mismatch, all []diverge.Mismatch) {
	var rivals []diverge.Mismatch
	for _, other := range all {
		if p.areTied(m.Path, other.Path) || p.areTied(other.Path, m.Path) {
			rivals = append(rivals, other)
		}
	}
	if len(rivals) == 0 {
		return
	}
	const mostRanks = 3
	own := p.apart(func(aside *proposer) { aside.propose(m) })
	for _, edit := range own[:min(len(own), mostRanks)] {
		for rank := range mostRanks {
			p.offer(proof.Join(edit, p.together(rivals, rank)))
		}
	}
}

// areTied reports whether the schema says something of a field on one path together with one on the other.
func (p *proposer) areTied(path, other value.Path) bool {
	isOnOther := func(tied string) bool {
		return value.Within(other.Dotted(), tied) && !value.Within(path.Dotted(), tied)
	}
	block := p.root
	for _, step := range path {
		field := block.Find(step.Name)
		if field == nil {
			return false
		}
		if slices.ContainsFunc(field.Conflicts, isOnOther) || slices.ContainsFunc(field.RequiredWith, isOnOther) {
			return true
		}
		for _, group := range block.OneOf {
			if slices.Contains(group, field.Path) && slices.ContainsFunc(group, isOnOther) {
				return true
			}
		}
		block = field
	}
	return false
}
