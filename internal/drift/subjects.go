package drift

import (
	"slices"

	"driftscan/internal/catalog"
	"driftscan/internal/ignore"
	"driftscan/internal/normalize"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/value"
)

// IgnoreSubject returns a live resource that no state has, as ignore rules see it.
func IgnoreSubject(o catalog.Object) ignore.Subject {
	return ignore.Subject{Type: o.ID.Type.Name, ID: o.ID.String(), Labels: o.Labels()}
}

// subjectOf gives a managed resource only the labels that the state has, and the cloud too if it is live.
// Otherwise a change of label could make an ignore rule hide itself.
func (p *Pairing) subjectOf(instance *tfstate.Instance, rules *ignore.Rules) ignore.Subject {
	id := instance.ID
	subject := ignore.Subject{Type: id.Type.Name, ID: id.String(), Address: instance.Address}
	if rules == nil || !rules.UsesLabels() || id.Type.Labels == "" {
		return subject
	}
	state, _ := instance.Attributes() // comparing it reports the error
	live, isLive := p.live[id]
	labels := slices.Concat(state.Get("effective_labels").Members(), state.At(id.Type.Labels).Members())
	subject.Labels = value.NewObject(slices.DeleteFunc(labels, func(label value.Member) bool {
		return isLive && !value.Equal(label.Value, live.Labels().Get(label.Name))
	})...)
	return subject
}

// SubjectOf returns a resource of a plugin's type as ignore rules see it. It has the labels that both sides have,
// or the state's if there is no live side, so that a change of label cannot make a rule hide itself.
func SubjectOf(instance *tfstate.Instance, values normalize.Pair) ignore.Subject {
	labels := values.At("effective_labels")
	shared := slices.DeleteFunc(slices.Clone(labels.State.Members()), func(label value.Member) bool {
		return values.Live.Exists() && !value.Equal(label.Value, labels.Live.Get(label.Name))
	})
	id := instance.ID
	return ignore.Subject{
		Type: id.Type.Name, ID: id.String(), Address: instance.Address, Labels: value.NewObject(shared...),
	}
}
