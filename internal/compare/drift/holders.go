package drift

import (
	"slices"
	"strings"

	"driftscan/internal/compare/ignore"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// watchedHolders returns the states' instances of a resource that no rule ignores, and a rule that ignores one of
// the others. A rule for one holder's address says nothing of the rest.
func (p *Pairing) watchedHolders(id catalog.ID, rules *ignore.Rules) (watched []*tfstate.Instance, rule string) {
	for _, instance := range p.managed[id] {
		ignoredBy := rules.Match(p.subjectOf(instance, rules), nil)
		if ignoredBy == "" {
			watched = append(watched, instance)
		} else if rule == "" {
			rule = ignoredBy
		}
	}
	return watched, rule
}

// compareAll returns the result for the holder that matches a live resource best. Notes tell of the others' changes.
func (p *Pairing) compareAll(holders []*tfstate.Instance, options Options) *Result {
	var best *Result
	var changed []*Result
	var needsNumbers []string
	var unfamiliar []Unfamiliar
	for _, instance := range holders {
		result := p.compare(instance, options)
		needsNumbers = append(needsNumbers, result.NeedsNumbers...)
		unfamiliar = append(unfamiliar, result.Unfamiliar...)
		if result.Status == Changed {
			changed = append(changed, result)
		}
		if best == nil || speaksFor(result, best) {
			best = result
		}
	}
	for _, other := range changed {
		if other != best {
			best.AddNote(holderName(other.Instance) + " differs from the cloud in " + changedAttributes(other))
		}
	}
	best.NeedsNumbers, best.Unfamiliar = needsNumbers, unfamiliar
	return best
}

// speaksFor reports whether a should stand for the resource in the place of b: it matches the cloud,
// or else shows a risk that b does not, or else is closer.
func speaksFor(a, b *Result) bool {
	if a.Status != Changed || b.Status != Changed {
		return a.Status == InSync && b.Status != InSync
	}
	if hasRisk(a) != hasRisk(b) {
		return hasRisk(a)
	}
	return len(a.Changes) < len(b.Changes)
}

func hasRisk(r *Result) bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Risk != "" })
}

// changedAttributes names only those at the top, since a key further down may hold a secret.
func changedAttributes(r *Result) string {
	var names []string
	for _, change := range r.Changes {
		names = append(names, change.Path[0].Name)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// noteHolders names a resource's holders, if it has several.
func (r *Result) noteHolders(holders []*tfstate.Instance) {
	if len(holders) < 2 {
		return
	}
	var names []string
	for _, instance := range holders {
		r.IsShared = r.IsShared || instance.State != holders[0].State
		names = append(names, holderName(instance))
	}
	r.Notes = slices.Insert(r.Notes, 0, Note{Text: "managed more than once: " + strings.Join(names, ", ")})
}

// NoteShared names the holders of resources that were judged one by one, where several states have the same.
// Within one state, an opaque id may repeat.
func NoteShared(results []*Result) {
	holders := map[catalog.ID][]*tfstate.Instance{}
	results = slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.Status == Ignored })
	for _, result := range results {
		holders[result.ID] = append(holders[result.ID], result.Instance)
	}
	for _, result := range results {
		isInAnother := func(instance *tfstate.Instance) bool { return instance.State != result.Instance.State }
		if slices.ContainsFunc(holders[result.ID], isInAnother) {
			result.noteHolders(holders[result.ID])
		}
	}
}

func holderName(instance *tfstate.Instance) string {
	return instance.Address + " in " + instance.State.Name()
}
