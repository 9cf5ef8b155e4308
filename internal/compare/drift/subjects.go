package drift

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// IgnoreSubject returns a live resource that no state has, as ignore rules see it.
func IgnoreSubject(o catalog.Object) ignore.Subject {
	return ignore.Subject{Type: o.ID.Type.Name, ID: o.ID.String(), Labels: o.Labels()}
}

func (p *Pairing) subjectOf(instance *tfstate.Instance, rules *ignore.Rules) ignore.Subject {
	live, isLive := p.live[instance.ID]
	if !isLive {
		return SubjectOf(instance, rules, nil)
	}
	return SubjectOf(instance, rules, live.Labels)
}

// SubjectOf returns a managed resource as ignore rules see it. liveLabels is nil if it is not live.
// It has only the labels that both sides have, since a change of label could otherwise make a rule hide itself.
func SubjectOf(instance *tfstate.Instance, rules *ignore.Rules, liveLabels func() value.Value) ignore.Subject {
	id := instance.ID
	subject := ignore.Subject{
		Type: id.Type.Name, ID: id.String(), Address: instance.Address, Stack: instance.State.Stack,
	}
	if rules == nil || !rules.UsesLabels() || id.Type.Labels == "" {
		return subject
	}
	state, _ := instance.Attributes() // comparing it reports the error
	labels := slices.Concat(state.Get("effective_labels").Members(), state.At(id.Type.Labels).Members())
	subject.Labels = value.NewObject(slices.DeleteFunc(labels, func(label value.Member) bool {
		return liveLabels != nil && !value.Equal(label.Value, liveLabels().Get(label.Name))
	})...)
	return subject
}
