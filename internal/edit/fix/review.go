package fix

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
)

// resources has those whose code was compared.
type resources map[instanceKey]*drifted

type instanceKey struct {
	stack   int
	address string
}

// review accepts that arguments change within the goals' scopes, or to live values that are to be kept.
func (all resources) review(trial proof.Trial) proof.Objection {
	scopes := map[instanceKey][]value.Path{}
	for _, goal := range trial.Goals {
		if k, isKeeping := goal.(*keeping); isKeeping {
			key := instanceKey{k.stack, k.Address()}
			scopes[key] = append(scopes[key], k.scope)
		}
	}
	for _, change := range trial.Changes {
		key := instanceKey{change.Stack, change.Address()}
		r := all[key]
		if r == nil || change.Before == nil || change.After == nil {
			return trial.After.Shared(change, trial.Goals[0].Stack())
		}
		why := r.objection(trial, change, scopes[key])
		switch {
		case why == "":
		case scopes[key] == nil:
			return trial.After.Shared(change, trial.Goals[0].Stack())
		default:
			return proof.Objection{Why: why}
		}
	}
	return proof.Objection{}
}

// objection says what is wrong with a change of the resource's code, or returns "".
func (r *drifted) objection(trial proof.Trial, change proof.Change, scopes []value.Path) string {
	const somethingElse = "the edit would change another argument too"
	before, after := r.in(trial.Before), r.in(trial.After)
	var mayDiffer value.PathSet
	excused := map[string]bool{}
	for _, scope := range scopes {
		mayDiffer.Add(scope)
		excused[scope.Dotted()] = true
	}
	for _, m := range before.mismatches {
		mayDiffer.Add(m.Path)
		if distance(within(after.mismatches, m.Path)) >= distance(within(before.mismatches, m.Path)) {
			continue
		}
		if r.whyNot(m) != "" {
			return somethingElse
		}
		excused[m.Path.Dotted()] = true
	}
	for _, m := range after.mismatches {
		if !mayDiffer.Overlaps(m.Path) {
			return somethingElse
		}
	}
	if slices.ContainsFunc(change.Paths, func(path string) bool { return !isExcused(path, excused) }) {
		return somethingElse
	}
	chooser := hclgen.Chooser{Type: r.ID.Type, Schema: r.Writer()}
	was, is := change.Before.Arguments, change.After.Arguments
	switch {
	case after.unknown > before.unknown:
		return proof.Broken.Why
	case chooser.Faults(is) > chooser.Faults(was):
		return refusedByProvider
	default:
		return ""
	}
}

func isExcused(path string, excused map[string]bool) bool {
	for other := range excused {
		if value.Nested(path, other) {
			return true
		}
	}
	return false
}
