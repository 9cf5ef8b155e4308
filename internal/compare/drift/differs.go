package drift

import (
	"slices"

	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// differs passes a difference through the rules, and records it as what it turns out to be.
func (c *comparison) differs(field *schema.Field, values normalize.Pair) {
	if c.hiddenByRule(field, values) {
		return
	}
	rule := c.ignoreRule()
	if rule != "" {
		c.hide(rule)
		c.excuse("ignore rule "+rule, field, values)
		return
	}
	where, covered := c.Block.IgnoresChanges(c.path)
	if covered {
		c.excuse("ignore_changes", field, values)
		c.noteHere("differs, but ignore_changes at " + where.String() + " covers it, so Terraform would not undo it")
		return
	}
	c.Changes = append(c.Changes, c.change(field, values))
}

func (c *comparison) hiddenByRule(field *schema.Field, values normalize.Pair) bool {
	if c.planned != nil {
		return c.hiddenByPlan(field, values)
	}
	difference := normalize.Difference{
		Pair:      values,
		Field:     field,
		Path:      c.pathOf(field),
		Key:       c.path.Last().Key.Text(),
		Unordered: c.ID.Type.IgnoresOrder(field),
		Parent:    c.parent(),
		Resource:  c.resource,
		Projects:  &c.projects,
	}
	c.projects.Doubted = nil
	rule := normalize.Hider(c.rulesOf.Rules, difference)
	if rule == nil {
		return false
	}
	c.suppress(rule.Name, rule.Why, field, values)
	c.noteDoubtedProjects()
	text := rule.NoteOn(difference)
	if text != "" {
		note := Note{Text: text, Rule: rule.Name, Field: field, IsOfGoogle: rule.Google != ""}
		if c.prefix != "" { // say which of the inline resources it is about
			note.Path = slices.Clone(c.path[:1])
		}
		c.Notes = append(c.Notes, note)
	}
	return true
}

func (c *comparison) noteDoubtedProjects() {
	for _, id := range c.projects.Doubted {
		_, lookedUp := c.options.Numbers[id]
		if !lookedUp {
			c.NeedsNumbers = append(c.NeedsNumbers, id)
		}
	}
	if len(c.projects.Doubted) > 0 {
		c.noteHere("was not checked: one side names a project by id and the other by number, " +
			"which could not be looked up")
	}
}

// ignoreRule returns where the rule stands that ignores what is being compared, or "".
func (c *comparison) ignoreRule() string {
	if c.options.Ignore == nil {
		return ""
	}
	return c.options.Ignore.Match(c.subject, c.path)
}

func (c *comparison) excuse(rule string, field *schema.Field, values normalize.Pair) {
	c.Excused = append(c.Excused, slices.Clone(c.path))
	c.suppress(rule, "", field, values)
}

func (c *comparison) suppress(rule, why string, field *schema.Field, values normalize.Pair) {
	if c.options.Explain && field.Settable() {
		c.Suppressed = append(c.Suppressed, Suppression{Difference: c.here(field, values), Rule: rule, Why: why})
	}
}

func (c *comparison) here(field *schema.Field, values normalize.Pair) Difference {
	return Difference{Path: slices.Clone(c.path), Field: field, Pair: values}
}

func (c *comparison) change(field *schema.Field, values normalize.Pair) Change {
	seen := catalog.Change{Pair: values, Key: c.path.Last().Key.Text(), Resource: c.resource}
	return Change{
		Difference:        c.here(field, values),
		Within:            slices.Clone(c.within[1:]),
		ForcesReplacement: c.forcesReplacement(field, values),
		Risk:              c.rulesOf.RiskOfChange(c.pathOf(field), seen),
	}
}
