package drift

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/schema"
)

// ProviderPlan is what the provider would make of a live resource, to bring it to some arguments.
type ProviderPlan struct {
	State value.Value
	// Replaces has the dotted paths that force replacement.
	Replaces []string
}

// plannedChanges stands in for a definition's rules, for a resource that the provider has read.
type plannedChanges struct {
	// all takes every difference for planned.
	all      bool
	changes  []Change
	replaces []string
}

// Reading is a state's resource as the running provider has read it.
type Reading struct {
	// Instance has been upgraded to Schema, which is the provider's.
	Instance *tfstate.Instance
	Schema   *schema.Field
	Values   normalize.Pair
}

// LiveLabels returns the labels that the provider has read.
func (r Reading) LiveLabels() value.Value { return r.Values.Got.Get("effective_labels") }

// Differences returns all that differs between the two sides, with no rule applied.
func (r Reading) Differences() []Change {
	result := &Result{ID: r.Instance.ID, providerSchema: r.Schema, Writers: schema.Writers{r.Schema}}
	c := comparison{Result: result, planned: &plannedChanges{all: true}}
	c.run(r.Values)
	return c.Changes
}

// Unjudged returns the result for a resource that the provider was given, but did not find or could not read.
func (r Reading) Unjudged(status Status, reason string, options Options) *Result {
	result := options.newResult(r.Instance, r.Instance.Sensitive)
	result.Status, result.Reason, result.ReadBy, result.providerSchema = status, reason, ByProvider, r.Schema
	return result
}

// Judge takes a difference for drift only if the plan would undo it. It needs no plan if there are no Differences.
func (r Reading) Judge(plan ProviderPlan, options Options) *Result {
	planned := &plannedChanges{replaces: plan.Replaces}
	if plan.State.Exists() {
		undoing := r
		undoing.Values.Want = plan.State
		planned.changes = undoing.Differences()
	}
	result := r.Unjudged(Unknown, "", options)
	result.Updated, result.Stored = r.Values.Got.Get("update_time").Text(), r.Values.Want
	result.Writers, result.subject = schema.Writers{r.Schema}, SubjectOf(r.Instance, options.Ignore, r.LiveLabels)
	c := comparison{Result: result, planned: planned}
	c.run(r.Values)
	for i, change := range result.Changes {
		result.Changes[i].ForcesReplacement = planned.replacesAt(change.Field.Path)
	}
	result.noteTaintAndIgnored()
	return result
}

func (c *comparison) hiddenByPlan(field *schema.Field, values normalize.Pair) bool {
	if !field.Settable() {
		return !c.isDefaultLabel(values)
	}
	isAbout := func(change Change) bool { return MayOverlap(change.Path, c.path) }
	if c.planned.all || slices.ContainsFunc(c.planned.changes, isAbout) {
		return false
	}
	c.suppress("not-planned-by-provider", "The provider would plan no change for it.", field, values)
	return true
}

// isDefaultLabel reports whether an entry of terraform_labels is from the provider's default_labels,
// which the plugin is not given. The resource's own labels have their attribute.
func (c *comparison) isDefaultLabel(entry normalize.Pair) bool {
	key, item := c.path.Last().Key.Text(), c.parent().Want
	isOwn := func(attribute string) bool { return item.Get(attribute).Get(key).IsSet() }
	return entry.Want.IsSet() && !slices.ContainsFunc([]string{"labels", "user_labels", "resource_labels"}, isOwn)
}

// MayOverlap disregards positions, since two comparisons need not pair a block's items alike.
func MayOverlap(a, b value.Path) bool {
	for i := range min(len(a), len(b)) {
		bothKeyed := a[i].Key.Kind() == value.String && b[i].Key.Kind() == value.String
		isLast := i == len(a)-1 || i == len(b)-1
		endInOtherKeys := bothKeyed && isLast && len(a) == len(b) && a[i].Key.Text() != b[i].Key.Text()
		if a[i].Name != b[i].Name || endInOtherKeys {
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
