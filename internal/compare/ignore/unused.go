package ignore

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
)

const (
	// mostListed is how many unused rules a warning names.
	mostListed = 5
	// mostEffort bounds the search for near names, over all rules, to a fraction of a second.
	mostEffort = 100_000_000
)

// Warnings names the rules that have expired, and has one warning for those that nothing has matched.
// It suggests names from among the scan's resources.
func (r *Rules) Warnings(resources iter.Seq[Subject]) []string {
	warnings := slices.Clone(r.expired)
	unused := slices.DeleteFunc(slices.Clone(r.rules), func(rule *compiled) bool { return rule.matched.Load() })
	if len(unused) == 0 {
		return warnings
	}
	finder := newNameFinder(resources)
	if len(unused) == 1 {
		rule := unused[0]
		const warning = "%s: the ignore rule %s matches nothing in this scan%s"
		return append(warnings, fmt.Sprintf(warning, rule.Origin, rule.Pattern, finder.hint(rule)))
	}
	var withHints, others []string
	for _, rule := range unused {
		text, hint := rule.Pattern+" at "+rule.Origin, finder.hint(rule)
		if hint == "" {
			others = append(others, text)
			continue
		}
		withHints = append(withHints, text+hint)
		if len(withHints) == mostListed {
			break
		}
	}
	listed := append(withHints, others...)[:min(len(unused), mostListed)]
	if len(unused) > mostListed {
		listed = append(listed, fmt.Sprintf("and %d more", len(unused)-mostListed))
	}
	const warning = "%d ignore rules match nothing in this scan: %s"
	return append(warnings, fmt.Sprintf(warning, len(unused), strings.Join(listed, "; ")))
}

// name is what a rule may have meant.
type name struct {
	text string
	// isGroup is set for a type or a module, after which no field can stand.
	isGroup bool
	// shortFor is set if rules do not take the text, and is the TYPE.ID that they do take.
	shortFor string
}

// nameFinder finds the name that a rule was meant to match.
type nameFinder struct {
	// names has the groups first and the short forms last, since the first of two that are as near is taken.
	names  []name
	effort int
}

func newNameFinder(resources iter.Seq[Subject]) *nameFinder {
	var groups, whole, short []name
	isListed := map[string]bool{}
	for resource := range resources {
		id := resource.Type + "." + resource.ID
		whole = append(whole, name{text: id})
		byLastPart := resource.Type + "." + path.Base(resource.ID)
		short = append(short, name{text: resource.ID, shortFor: id}, name{text: byLastPart, shortFor: id})
		addresses, modules := addressSpellings(resource.Address)
		for _, address := range addresses {
			whole = append(whole, name{text: address})
		}
		for _, group := range append(modules, resource.Type) {
			if !isListed[group] {
				groups, isListed[group] = append(groups, name{text: group, isGroup: true}), true
			}
		}
	}
	return &nameFinder{names: slices.Concat(groups, whole, short)}
}

func (f *nameFinder) hint(rule *compiled) string {
	nearest := f.nearest(strings.TrimPrefix(rule.Pattern, "!"))
	if nearest == "" {
		return ""
	}
	return " (did you mean " + nearest + "?)"
}

// nearest returns "" if no name is near. So it does if the pattern names a resource rightly,
// as when the rule's field has no drift today.
func (f *nameFinder) nearest(pattern string) string {
	if f.effort > mostEffort {
		return ""
	}
	glob := newLooseGlob(pattern)
	defer func() { f.effort += glob.effort }()
	nearest, least := "", byte(tooFar)
	for _, candidate := range f.names {
		end := glob.read(candidate.text)
		cost, meant := end.asResource, candidate.text
		if candidate.isGroup {
			cost = end.asGroup
		}
		switch {
		case f.effort+glob.effort > mostEffort, cost == 0 && candidate.shortFor == "":
			return ""
		case candidate.shortFor != "":
			meant = candidate.shortFor
		}
		if cost < least {
			nearest, least = meant, cost
		}
	}
	return nearest
}
