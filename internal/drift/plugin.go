package drift

import (
	"slices"

	"driftscan/internal/catalog"
	"driftscan/internal/normalize"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/value"
)

// ProviderPlan is what the provider would make of a live resource, to bring it to some arguments.
type ProviderPlan struct {
	State value.Value
	// Replaces has the dotted paths that force replacement.
	Replaces []string
}

// plannedChanges stands in for a definition's rules, for a type that the provider's plugin reads.
type plannedChanges struct {
	// all takes every difference for planned.
	all      bool
	changes  []Change
	replaces []string
}

// Differences returns all that differs between two values of a plugin's type, with no rule applied.
func Differences(t *catalog.Type, values normalize.Pair) []Change {
	result := &Result{ID: catalog.ID{Type: t}, Writers: schema.Writers{t.Schema()}}
	c := comparison{Result: result, planned: &plannedChanges{all: true}}
	c.run(values)
	return c.Changes
}

// JudgePlanned compares a resource that the provider has read. A difference is drift only if the plan would undo it.
// The plan may be left out if there are no Differences.
func JudgePlanned(instance *tfstate.Instance, values normalize.Pair, plan ProviderPlan, options Options) *Result {
	t := instance.ID.Type
	planned := &plannedChanges{replaces: plan.Replaces}
	if plan.State.Exists() {
		planned.changes = Differences(t, normalize.Pair{State: plan.State, Live: values.Live})
	}
	result := &Result{
		ID:              instance.ID,
		Instance:        instance,
		Updated:         values.Live.Get("update_time").Text(),
		MarkedSensitive: instance.Sensitive,
		Writers:         schema.Writers{t.Schema()},
	}
	block := options.blockOf(instance)
	result.terms = terms{options: options, subject: SubjectOf(instance, values), block: block, stored: values.State}
	c := comparison{Result: result, planned: planned}
	c.run(values)
	for i, change := range result.Changes {
		result.Changes[i].ForcesReplacement = planned.replacesAt(change.Field.Path)
	}
	written := options.codeOf(instance)
	if written != nil {
		result.MarkedSensitive = slices.Concat(instance.Sensitive, written.Sensitive)
	}
	result.noteTaintAndIgnored()
	return result
}

func (c *comparison) hiddenByPlan(field *schema.Field, values normalize.Pair) bool {
	if !field.Settable() {
		return !c.isDefaultLabel(values)
	}
	isAbout := func(change Change) bool { return mayOverlap(change.Path, c.path) }
	if c.planned.all || slices.ContainsFunc(c.planned.changes, isAbout) {
		return false
	}
	c.suppress("not-planned-by-provider", field, values)
	return true
}

// isDefaultLabel reports whether an entry of terraform_labels is from the provider's default_labels,
// which the plugin is not given. The resource's own labels have their attribute.
func (c *comparison) isDefaultLabel(entry normalize.Pair) bool {
	key, item := c.path.Last().Key.Text(), c.parent().State
	isOwn := func(attribute string) bool { return item.Get(attribute).Get(key).IsSet() }
	return entry.State.IsSet() && !slices.ContainsFunc([]string{"labels", "user_labels", "resource_labels"}, isOwn)
}

// mayOverlap disregards positions, since two comparisons need not pair a block's items alike.
func mayOverlap(a, b value.Path) bool {
	for i := range min(len(a), len(b)) {
		bothKeyed := a[i].Key.Kind() == value.String && b[i].Key.Kind() == value.String
		isLast := i == len(a)-1 || i == len(b)-1
		if a[i].Name != b[i].Name || bothKeyed && isLast && len(a) == len(b) && a[i].Key.Text() != b[i].Key.Text() {
			return false
		}
	}
	return true
}

func (p *plannedChanges) replacesAt(path string) bool {
	return slices.ContainsFunc(p.replaces, func(replaces string) bool { return value.Nested(path, replaces) })
}

// AgainstReading compares a live resource with another reading of it, which takes the place of its state.
func (p *Pairing) AgainstReading(reading *tfstate.Instance) *Result {
	return p.compare(reading, Options{})
}
