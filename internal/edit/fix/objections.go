package fix

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/diverge"
)

// objection says what else than the subject's scope has changed from one world to the next, or returns "".
func (p *planner) objection(now, next *world, s subject, scope value.Path) string {
	if next.failsValidation(now) {
		return failsValidation
	}
	for i, before := range now.code {
		after := next.code[i]
		sameAddress := func(a, b *eval.Instance) bool { return a.Address == b.Address }
		switch {
		case len(after.Problems) > len(before.Problems) || len(after.Unset) > len(before.Unset):
			return "the edited code would not evaluate"
		case !slices.EqualFunc(before.Instances, after.Instances, sameAddress):
			return "the edit would add or remove resources"
		}
		for j, instance := range before.Instances {
			changed := differing("", instance.Arguments, after.Instances[j].Arguments)
			if len(differing("", instance.Provider(), after.Instances[j].Provider())) > 0 {
				return "a provider block uses the value too"
			}
			if len(changed) == 0 {
				continue
			}
			other := subject{i, p.results[instanceKey{i, instance.Address}]}
			if other.Result == s.Result {
				why := p.ownObjection(now, next, s, scope, changed)
				if why != "" {
					return why
				}
			} else if other.Result == nil || p.ownObjection(now, next, other, nil, changed) != "" {
				sharer := nameOf(instance, i != s.stack, before)
				return "the value is shared with " + sharer + ", which has not changed so"
			}
		}
		if !slices.Equal(before.Blind, after.Blind) {
			return "the value goes into something that could not be evaluated"
		}
	}
	return ""
}

func nameOf(instance *eval.Instance, isElsewhere bool, code *eval.Evaluation) string {
	if isElsewhere {
		return instance.Address + " in " + code.Config.Folder
	}
	return instance.Address
}

// ownObjection accepts that arguments have changed only within the scope, or to live values that are to be kept.
func (p *planner) ownObjection(now, next *world, s subject, scope value.Path, changed []string) string {
	const somethingElse = "the edit would change another argument too"
	before, after := now.mismatches(s), next.mismatches(s)
	isOpen := func(m diverge.Mismatch) bool { return scope != nil && m.Path.Overlaps(scope) }
	var excused []string
	if scope != nil {
		excused = append(excused, scope.Dotted())
	}
	for _, m := range before {
		if distance(within(after, m.Path)) >= distance(within(before, m.Path)) {
			continue
		}
		if p.whyNot(s.Result, m) != "" {
			return somethingElse
		}
		excused = append(excused, m.Path.Dotted())
	}
	for _, m := range after {
		wasThere := len(within(before, m.Path)) > 0
		if !wasThere && !isOpen(m) {
			return somethingElse
		}
	}
	for _, path := range changed {
		overlaps := func(other string) bool { return value.Nested(path, other) }
		if !slices.ContainsFunc(excused, overlaps) {
			return somethingElse
		}
	}
	t, root := s.ID.Type, s.Writer()
	was, is := now.instance(s).Arguments, next.instance(s).Arguments
	switch {
	case next.inCode(s).Unknown > now.inCode(s).Unknown:
		return "the edited code would not evaluate"
	case faults(t, root, is, is) > faults(t, root, was, was):
		return "the provider would refuse the edited code"
	default:
		return ""
	}
}

// differing returns the dotted paths at which two sets of arguments differ. Null is the same as left out.
func differing(path string, a, b value.Value) []string {
	var paths []string
	switch {
	case a.Kind() == value.Object && b.Kind() == value.Object:
		for _, name := range value.Names(a, b) {
			paths = append(paths, differing(value.Below(path, name), a.Get(name), b.Get(name))...)
		}
	case a.Kind() == value.List && b.Kind() == value.List && len(a.Items()) == len(b.Items()):
		for i, item := range a.Items() {
			paths = append(paths, differing(path, item, b.Items()[i])...)
		}
	case a.String() != b.String() || (a.Kind() == value.Unknown) != (b.Kind() == value.Unknown):
		paths = append(paths, path)
	}
	return paths
}
