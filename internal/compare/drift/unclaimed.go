package drift

import (
	"cmp"
	"slices"

	"driftscan/internal/base/terminal"
	"driftscan/internal/live/flatten"
	"driftscan/internal/types/catalog"
)

// JudgeDeposed returns the results for the live objects that a state has replaced, and has yet to destroy.
func (p *Pairing) JudgeDeposed(options Options) []*Result {
	var results []*Result
	for id, instance := range p.deposed {
		_, isLive := p.live[id]
		if isLive && !p.Manages(id) && options.Request.Covers(id) {
			results = append(results, Unjudged(instance, Ignored, "deposed: the next apply destroys it"))
		}
	}
	return results
}

// JudgeUnclaimed returns the results for the live resources that no state has.
// Where only the expected was read, those are just the grants on resources that a state has itself.
func (p *Pairing) JudgeUnclaimed(options Options) []*Result {
	var results []*Result
	for _, o := range p.contents.Objects {
		t := o.ID.Type
		isGrantOnClaimed := t.IsGrant() && p.IsClaimed(o.Parent.ID)
		wanted := !options.Request.OnlyExpected || isGrantOnClaimed
		if !wanted || !options.Request.Covers(o.ID) || t.NeverUnmanaged || !p.isUnclaimed(o) {
			continue
		}
		if t.IsGrant() && p.speaksForItsGrants(o.Parent.ID, options) && !p.opensWhatAServiceMade(o, options) {
			continue
		}
		result := p.judgeUnclaimed(o, options)
		p.noteGrants(result, options)
		results = append(results, result)
	}
	return foldParts(results)
}

func (p *Pairing) isUnclaimed(o catalog.Object) bool {
	return !o.ID.Type.HolderOnly && !p.IsClaimed(o.ID) && !o.IsImplicit()
}

func (p *Pairing) judgeUnclaimed(o catalog.Object, options Options) *Result {
	result := &Result{Status: Ignored, ID: o.ID, Reason: whyIgnored(o, options)}
	terraformMadeParent := o.Parent != nil && o.Parent.MadeByTerraform()
	result.MadeByTerraform = o.MadeByTerraform() || terraformMadeParent
	if result.Reason == "" {
		result.describeUnmanaged(o, options)
		if p.InAnotherState(o) {
			result.SuspectAnotherState()
		} else if o.Label("managed-by-cnrm") == "true" {
			// The label outlives a migration away from Config Connector, so it proves no owner.
			result.AddNote("Config Connector made it, and may still manage it")
		}
	}
	result.noteTrouble(o)
	return result
}

func (r *Result) describeUnmanaged(o catalog.Object, options Options) {
	t := o.ID.Type
	r.Status, r.Updated = Unmanaged, o.UpdateTime()
	if t.Removal != nil {
		r.Removal = t.Removal(o)
	}
	if o.Unreadable != "" {
		return
	}
	if options.KeepsLive != nil && options.KeepsLive(t) {
		r.Live = &o
	}
	values := flatten.Object(o, flatten.Newest)
	r.Risk = t.RiskOfNew(values)
	if !t.IsGrant() { // whose id says it all
		r.Arguments = Settable(t.Schema(), values).AppendJSON(nil)
	}
}

// SuspectAnotherState marks an unmanaged resource that Terraform made.
func (r *Result) SuspectAnotherState() {
	r.MayBeInAnotherState = true
	r.AddNote("Terraform made it, so a state that was not given may have it")
}

// whyIgnored returns why it is no finding that no state has a resource, or "".
func whyIgnored(o catalog.Object, options Options) string {
	owner := o.Owner()
	if owner != "" {
		return "owned by " + owner
	}
	noEffect := o.WhyNoEffect()
	if noEffect != "" {
		return noEffect
	}
	rule := options.Ignore.Match(IgnoreSubject(o), nil)
	if rule != "" {
		return "ignore rule " + rule
	}
	return ""
}

func riskOf(o catalog.Object) string {
	if len(o.ID.Type.Risks) == 0 || o.Unreadable != "" {
		return ""
	}
	return o.ID.Type.RiskOfNew(flatten.Object(o, flatten.Newest))
}

// speaksForItsGrants reports whether a resource is itself unmanaged or ignored, so that its grants are no
// findings of their own.
func (p *Pairing) speaksForItsGrants(holder catalog.ID, options Options) bool {
	if p.Manages(holder) {
		watched, _ := p.watchedHolders(holder, options.Ignore)
		return len(watched) == 0
	}
	live, isLive := p.live[holder]
	if !isLive || !p.isUnclaimed(live) {
		return false
	}
	return options.Request.Covers(holder) || whyIgnored(live, options) != ""
}

// opensWhatAServiceMade reports whether a grant is a risk that a person added to a resource that is ignored
// only for its owner.
func (p *Pairing) opensWhatAServiceMade(grant catalog.Object, options Options) bool {
	holder := *grant.Parent
	if p.Manages(holder.ID) || holder.ID.Type.Policy.OwnerMayOpen || holder.Owner() == "" {
		return false
	}
	return riskOf(grant) != "" && options.Ignore.Match(IgnoreSubject(holder), nil) == ""
}

// noteGrants counts the grants that a resource speaks for. A risky one is the resource's risk.
func (p *Pairing) noteGrants(holder *Result, options Options) {
	count := 0
	for _, grant := range p.LiveChildren(holder.ID, holder.ID.Type.Grants()) {
		isFinding := options.Request.Covers(grant.ID) && p.isUnclaimed(grant) && whyIgnored(grant, options) == ""
		if isFinding && !p.opensWhatAServiceMade(grant, options) {
			count++
			if holder.Live != nil {
				holder.Parts = append(holder.Parts, p.judgeUnclaimed(grant, options))
			}
			holder.Risk = cmp.Or(holder.Risk, riskOf(grant))
		}
	}
	holder.NoteSpokenFor(0, count)
}

// foldParts lets an unmanaged resource speak for its unmanaged parts. A part's risk becomes that of the whole.
func foldParts(results []*Result) []*Result {
	unmanaged := map[catalog.ID]*Result{}
	for _, result := range results {
		if result.Status == Unmanaged {
			unmanaged[result.ID] = result
		}
	}
	counts := map[*Result]int{}
	results = slices.DeleteFunc(results, func(part *Result) bool {
		if part.Status != Unmanaged || !part.ID.Type.PartOfParent {
			return false
		}
		whole := unmanaged[part.ID.ParentID()]
		if whole != nil {
			counts[whole]++
			whole.Risk, whole.Parts = cmp.Or(whole.Risk, part.Risk), append(whole.Parts, part)
		}
		return whole != nil
	})
	for whole, count := range counts {
		whole.NoteSpokenFor(count, 0)
	}
	return results
}

// NoteSpokenFor counts the unmanaged parts and grants that are no findings of their own.
func (r *Result) NoteSpokenFor(parts, grants int) {
	if parts > 0 {
		r.AddNote("it has " + terminal.Plural(parts, "part") + " that no state has")
	}
	if grants > 0 {
		r.AddNote("its policy has " + terminal.Plural(grants, "grant") + " that no state has")
	}
}
