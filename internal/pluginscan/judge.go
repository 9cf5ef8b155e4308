package pluginscan

import (
	"context"
	"fmt"

	"driftscan/internal/drift"
	"driftscan/internal/normalize"
	"driftscan/internal/parallel"
	"driftscan/internal/terraform/tfstate"
)

// Verdict is the result for a resource, and the error that makes it unknown, if it is.
type Verdict struct {
	*drift.Result
	Err error

	gone *reading
}

// Judge gives each target its status. Of the options, it uses Ignore, Code, Evaluated and Explain.
func (s *Scanner) Judge(ctx context.Context, targets []Target, options drift.Options) []Verdict {
	verdicts := parallel.Map(targets, cap(s.slots), func(target Target) Verdict {
		defer s.takeSlot()()
		return s.judge(ctx, target, options)
	})
	var gone []*reading
	for _, verdict := range verdicts {
		if verdict.gone != nil {
			gone = append(gone, verdict.gone)
		}
	}
	doubts := s.doubtGone(ctx, gone)
	for i, verdict := range verdicts {
		if err := doubts[verdict.gone]; err != nil {
			verdicts[i] = verdict.gone.unknown(err)
		}
	}
	return verdicts
}

func (r *reading) unknown(err error) Verdict {
	return Verdict{Result: r.result(drift.Unknown, err.Error()), Err: err}
}

func (s *Scanner) judge(ctx context.Context, target Target, options drift.Options) Verdict {
	instance, rules := target.Instance(), options.Ignore
	values := normalize.Pair{State: target.object().Attributes()}
	ignoredBy := func() string { return rules.Match(drift.SubjectOf(instance, values), nil) }
	ignored := func(rule string) Verdict {
		return Verdict{Result: drift.Unjudged(instance, drift.Ignored, "ignore rule "+rule)}
	}
	// The live labels may undo a match, and a later rule may take single attributes back.
	if !rules.UsesLabels() && !rules.Negates() && ignoredBy() != "" {
		return ignored(ignoredBy())
	}
	r, err := s.read(ctx, target)
	var verdict Verdict
	switch {
	case err != nil:
		verdict = r.unknown(err)
	case r.live.Value.IsNull():
		verdict = Verdict{Result: r.result(drift.Missing, ""), gone: r}
	default:
		values.Live = jsonOf(r.live.Value)
		verdict = r.compare(ctx, options)
	}
	rule := ignoredBy()
	if rule != "" && verdict.Status != drift.Changed {
		return ignored(rule)
	}
	return verdict
}

func (r *reading) compare(ctx context.Context, options drift.Options) Verdict {
	stored, err := r.instance.Attributes()
	if err != nil {
		return r.unknown(err)
	}
	values := normalize.Pair{State: stored, Live: jsonOf(r.live.Value)}
	var plan drift.ProviderPlan
	differences := drift.Differences(r.instance.ID.Type, values)
	if len(differences) > 0 {
		plan, err = r.planBack(ctx)
		if err != nil {
			const problem = "%s differs, and the provider could not plan whether that is drift: %w"
			return r.unknown(fmt.Errorf(problem, differences[0].Field.Path, r.explain(err)))
		}
	}
	result := drift.JudgePlanned(r.instance, values, plan, options)
	code := options.Evaluated[r.State.Source]
	if code != nil {
		r.addCode(ctx, result, code)
	}
	for _, attribute := range r.object().Attributes().Members() { // the provider drops them without a word
		if !r.schema.Type.HasAttribute(attribute.Name) && !attribute.Value.IsEmpty() {
			result.Unfamiliar = append(result.Unfamiliar, attribute.Name)
		}
	}
	return Verdict{Result: result}
}

// Refresh returns a resource of a type that has a reader as the provider reads it, or nil if it is gone.
func (s *Scanner) Refresh(ctx context.Context, target Target, instance *tfstate.Instance) (*tfstate.Instance, error) {
	defer s.takeSlot()()
	target.Defaults = map[string]string{"project": instance.ID.Project} // its definition knows every form of its id
	argument := instance.ID.Type.LocationArgument()
	if argument != "" {
		target.Defaults[argument] = instance.ID.Location
	}
	r, err := s.read(ctx, target)
	if err != nil || r.live.Value.IsNull() {
		return nil, err
	}
	return instance.With(jsonOf(r.live.Value)), nil
}
