package pluginscan

import (
	"context"
	"fmt"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/state/tfstate"
)

// Verdict is the result for a resource, and the error that makes it unknown, if it is.
type Verdict struct {
	*drift.Result
	Err error
	// Planned is the state that the provider plans for the target's code. It is absent if it could plan none.
	Planned value.Value

	// suspect is set for a resource that seems gone, or to have lost a value.
	suspect *reading
}

// Judge gives each target its status.
func (s *Scanner) Judge(ctx context.Context, targets []Target, options drift.Options) []Verdict {
	verdicts := parallel.Map(targets, cap(s.slots), func(target Target) Verdict {
		defer s.takeSlot()()
		return s.judge(ctx, target, options)
	})
	var suspects []*reading
	for _, verdict := range verdicts {
		if verdict.suspect != nil {
			suspects = append(suspects, verdict.suspect)
		}
	}
	doubts := s.doubt(ctx, suspects)
	for i, verdict := range verdicts {
		if err := doubts[verdict.suspect]; err != nil {
			verdicts[i] = verdict.suspect.unknown(err, options)
		}
	}
	return verdicts
}

func (r *reading) unknown(err error, options drift.Options) Verdict {
	return Verdict{Result: r.read.Unjudged(drift.Unknown, err.Error(), options), Err: err}
}

func (s *Scanner) judge(ctx context.Context, target Target, options drift.Options) Verdict {
	rules := options.Ignore
	var liveLabels func() value.Value
	ignoredBy := func() string { return rules.Match(drift.SubjectOf(target.Instance, rules, liveLabels), nil) }
	// The live labels may undo a match, and a later rule may take single attributes back.
	if !rules.UsesLabels() && !rules.Negates() && ignoredBy() != "" {
		return ignored(target, ignoredBy())
	}
	r, err := s.read(ctx, target)
	var verdict Verdict
	switch {
	case err != nil:
		verdict = r.unknown(err, options)
	case r.live.Value.IsNull():
		verdict = Verdict{Result: r.read.Unjudged(drift.Missing, "", options), suspect: r}
	default:
		liveLabels = r.read.LiveLabels
		verdict = r.compare(ctx, options)
		if verdict.Err == nil && len(r.lostIn(r.live.Value)) > 0 {
			verdict.suspect = r
		}
	}
	rule := ignoredBy()
	if rule != "" && verdict.Status != drift.Changed {
		return ignored(target, rule)
	}
	return verdict
}

func ignored(target Target, rule string) Verdict {
	result := drift.IgnoredBy(target.Instance, rule)
	result.ReadBy = drift.ByProvider
	return Verdict{Result: result}
}

func (r *reading) compare(ctx context.Context, options drift.Options) Verdict {
	var plan drift.ProviderPlan
	differences := r.read.Differences()
	if len(differences) > 0 {
		var err error
		plan, err = r.planBack(ctx)
		if err != nil {
			const problem = "%s differs, and the provider could not plan whether that is drift: %w"
			return r.unknown(fmt.Errorf(problem, differences[0].Field.Path, r.explain(err)), options)
		}
	}
	result := r.read.Judge(plan, options)
	for _, attribute := range r.Instance.Object.Attributes().Members() { // the provider drops them without a word
		if !r.schema.Type.HasAttribute(attribute.Name) && !attribute.Value.IsEmpty() {
			result.Unfamiliar = append(result.Unfamiliar, drift.Unfamiliar{Path: attribute.Name, Matters: true})
		}
	}
	return Verdict{Result: result, Planned: r.planCode(ctx)}
}

// Refresh returns a resource as the provider reads it, or nil if it is gone.
func (s *Scanner) Refresh(ctx context.Context, target Target) (*tfstate.Instance, error) {
	defer s.takeSlot()()
	r, err := s.read(ctx, target)
	if err != nil || r.live.Value.IsNull() {
		return nil, err
	}
	return target.Instance.With(r.read.Values.Got), nil
}
