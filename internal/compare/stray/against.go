package stray

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/flatten"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/schema"
)

// ProviderOf returns the provider that a stack's code has locked, or else the newest.
func ProviderOf(code eval.Inputs) schema.Provider {
	provider, err := schema.ParseProvider(code.Config.Versions["google"])
	if err != nil {
		return schema.Newest()
	}
	return provider
}

// Against holds an instance against a stray that has a reader, as if that had been imported under a schema.
func (s *Stray) Against(
	instance *eval.Instance, code *eval.Evaluation, root *schema.Field,
) (*drift.Result, *diverge.Comparison) {
	if s.imported == nil || s.imported.Writer() != root {
		s.imported = s.Imported(s.valuesFor(root), root)
	}
	imported := *s.imported
	imported.Block = code.Config.Find(&tfstate.Instance{ID: s.ID, Address: instance.Address})
	compared := diverge.Compare(&imported, instance, value.Value{})
	// The first apply adds the provider's default labels, whichever block the resource is in.
	isDefaultLabel := func(m diverge.Mismatch) bool { return !m.Field.Settable() }
	compared.Mismatches = slices.DeleteFunc(compared.Mismatches, isDefaultLabel)
	return &imported, compared
}

func (s *Stray) valuesFor(root *schema.Field) value.Value {
	values := flatten.Object(*s.Live, root.Has)
	for _, member := range s.Attributes().Members() {
		if root.Has(member.Name) && !values.Get(member.Name).Exists() {
			values = values.With(member.Name, member.Value)
		}
	}
	return values
}
