package diverge

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// codePlan is the provider's plan from a live resource to its code's arguments. For a type with no reader, only that
// tells the defaults, and what the provider takes for the same.
type codePlan struct{ arguments, planned value.Value }

// configuredByPlan is configured for a resource that the provider has read. The code need not be the one that was
// planned, as after an edit. An argument that is not as it was then stands for just what it says.
func (r *compared) configuredByPlan(s *shaper, instance *eval.Instance) value.Value {
	root := r.Schema()
	configured := s.plannedItem(root, instance.Arguments, r.plan)
	for _, setting := range instance.Provider().Members() { // the plugin is not given these
		if root.Has(setting.Name) && !instance.Arguments.Get(setting.Name).IsSet() {
			configured = configured.With(setting.Name, catalog.LeftToTheCloud)
		}
	}
	field := root.Find("terraform_labels")
	if field != nil {
		configured = configured.With(field.Name, typed(field, instance.Provider().Get("default_labels")))
	}
	return configured
}

func (s *shaper) plannedItem(block *schema.Field, arguments value.Value, plan codePlan) value.Value {
	members := make([]value.Member, len(block.Fields))
	for i, field := range block.Fields {
		inner := codePlan{arguments: plan.arguments.Get(field.Name), planned: plan.planned.Get(field.Name)}
		members[i] = value.Member{Name: field.Name, Value: s.plannedField(field, arguments.Get(field.Name), inner)}
	}
	return value.NewObject(members...)
}

func (s *shaper) plannedField(field *schema.Field, written value.Value, plan codePlan) value.Value {
	if field.IsBlock() && field.Settable() && written.Kind() == value.List && len(written.Items()) > 0 {
		return s.plannedBlock(field, written, plan)
	}
	shaped := s.field(field, written)
	switch {
	case shaped.Kind() == value.Unknown || !written.IsWhollyKnown():
		return shaped
	case !isSameCode(written, plan.arguments) && !written.IsSet() && !field.IsBlock():
		return eval.Unevaluated // it may have a default
	case !isSameCode(written, plan.arguments):
		return shaped
	case field.IsBlock() && len(plan.planned.Items()) > 0: // nothing else shows that a block is computed
		return catalog.LeftToTheCloud
	default:
		return plan.planned
	}
}

func (s *shaper) plannedBlock(field *schema.Field, written value.Value, plan codePlan) value.Value {
	shaped := (&shaper{Type: s.Type}).block(field, written)
	planned, before := plan.planned.Items(), plan.arguments.Items()
	switch {
	case shaped.Kind() == value.Unknown:
		s.unknown = append(s.unknown, field.Path)
		return shaped
	case field.Shape == schema.Set && written.IsWhollyKnown() && isSameCode(written, plan.arguments):
		s.known++
		return plan.planned.Map(func(item value.Value) value.Value {
			return withoutLeftOut(field, item, written.Items())
		})
	case field.Shape == schema.Set && !written.IsWhollyKnown():
		s.unknown = append(s.unknown, field.Path)
		return eval.Unevaluated
	case field.Shape == schema.Set || len(planned) != len(before):
		return s.block(field, written)
	}
	items := make([]value.Value, len(written.Items()))
	for i, item := range written.Items() {
		was := i
		if len(before) != len(items) {
			was = slices.IndexFunc(before, func(other value.Value) bool { return isSameCode(item, other) })
		}
		if was < 0 {
			items[i] = s.item(field, item)
		} else {
			items[i] = s.plannedItem(field, item, codePlan{arguments: before[was], planned: planned[was]})
		}
	}
	return value.NewList(items...)
}

// withoutLeftOut marks what is computed in a planned item of a set, if any of the written items leaves it out.
// Nothing tells which of those it was planned from.
func withoutLeftOut(block *schema.Field, planned value.Value, written []value.Value) value.Value {
	for _, field := range block.Fields {
		isLeftOut := func(item value.Value) bool { return !isSaid(field, item.Get(field.Name)) }
		if field.Computed && slices.ContainsFunc(written, isLeftOut) {
			planned = planned.With(field.Name, catalog.LeftToTheCloud)
		}
	}
	return planned
}

// isSameCode tells false and 0 from an argument that is left out, as a default does.
func isSameCode(a, b value.Value) bool {
	if !a.IsSet() || !b.IsSet() {
		return a.IsSet() == b.IsSet()
	}
	return a.String() == b.String()
}
