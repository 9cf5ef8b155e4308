package fix

import (
	"maps"
	"slices"

	"driftscan/internal/catalog"
	"driftscan/internal/drift"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// world is all the stacks' code, evaluated with some edits made.
type world struct {
	edited map[string][]byte
	// code has an evaluation for each stack.
	code     []*eval.Evaluation
	compared map[*drift.Result]*drift.InCode
}

func (p *planner) evaluate(edited map[string][]byte) (*world, error) {
	w := &world{edited: edited, compared: map[*drift.Result]*drift.InCode{}}
	for _, stack := range p.stacks {
		config, err := stack.Inputs.Config.With(edited)
		if err != nil {
			return nil, err
		}
		stack.Inputs.Config, stack.Inputs.IsStrict = config, true
		code, err := eval.Evaluate(stack.Inputs)
		if err != nil {
			return nil, err
		}
		w.code = append(w.code, code)
	}
	return w, nil
}

func (p *planner) apply(now *world, e edit) (*world, error) {
	original, err := p.stacks[0].Inputs.Config.Files.Text(e.path)
	if err != nil {
		return nil, err
	}
	edited := map[string][]byte{}
	maps.Copy(edited, now.edited)
	edited[e.path] = keepFormatted(e.path, original, e.result)
	return p.evaluate(edited)
}

func (w *world) instance(s subject) *eval.Instance { return w.code[s.stack].At(s.Code.Address) }

func (w *world) inCode(s subject) *drift.InCode {
	if w.compared[s.Result] == nil {
		w.compared[s.Result] = s.Against(w.instance(s))
	}
	return w.compared[s.Result]
}

func (w *world) mismatches(s subject) []drift.Mismatch { return wanted(w.inCode(s)) }

func (w *world) failsValidation(before *world) bool {
	count := func(w *world) (refused int) {
		for _, code := range w.code {
			refused += code.Refused
		}
		return refused
	}
	return count(w) > count(before)
}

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
				if why := p.ownObjection(now, next, s, scope, changed); why != "" {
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
	isOpen := func(m drift.Mismatch) bool { return scope != nil && m.Path.Overlaps(scope) }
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

// faults counts what the provider would refuse in one item of a block, within all of a resource's arguments.
func faults(t *catalog.Type, block *schema.Field, item, all value.Value) int {
	isWritten := func(v value.Value) bool { return v.IsSet() && v.String() != "[]" || v.Kind() == value.Unknown }
	isWrittenAt := func(path string) bool { return isWritten(all.At(path)) }
	count := 0
	for _, group := range block.OneOf {
		if !slices.ContainsFunc(group, isWrittenAt) {
			count++
		}
	}
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		switch {
		case !isWritten(v):
			if field.Required {
				count++
			}
			continue
		case slices.ContainsFunc(field.Conflicts, isWrittenAt),
			slices.ContainsFunc(field.RequiredWith, func(path string) bool { return !isWrittenAt(path) }),
			!field.IsBlock() && v.IsWhollyKnown() && !t.Accepts(field, v):
			count++
		}
		for _, inner := range v.Items() {
			if field.IsBlock() {
				count += faults(t, field, inner, all)
			}
		}
	}
	return count
}
