package hclgen

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// The provider's rules for which arguments go together: how to find what breaks them, and how to mend it.

// Faults counts what the provider would refuse in a resource's arguments.
func (c *Chooser) Faults(arguments value.Value) int {
	return len(c.conflicts(c.Schema, arguments)) + len(c.lackingCompanions(c.Schema, arguments)) +
		c.faultsIn(c.Schema, arguments)
}

func (c *Chooser) faultsIn(block *schema.Field, arguments value.Value) int {
	count := len(lackingRequired(block, arguments)) + len(c.unmetGroups(block, arguments))
	for _, field := range block.Fields {
		v := arguments.Get(field.Name)
		switch {
		case !isWritten(field, v):
		case field.IsBlock():
			for _, item := range field.Items(v) {
				count += c.faultsIn(field, item)
			}
			if field.Single && len(v.Items()) > 1 {
				count++
			}
		case v.IsWhollyKnown() && !c.Type.Accepts(field, v):
			count++
		}
	}
	return count
}

// isWritten counts an empty list, as the provider does for a conflict, unless it is one of blocks.
func isWritten(field *schema.Field, v value.Value) bool {
	if field.IsBlock() && v.Kind() == value.List {
		return len(v.Items()) > 0
	}
	return v.IsSet() || v.Kind() == value.Unknown
}

// has reports whether the arguments of a block's item have a field that lies at any depth below it.
func has(block *schema.Field, arguments value.Value, field *schema.Field) bool {
	return isWritten(field, arguments.At(pathIn(block, field)))
}

func pathIn(block, field *schema.Field) string { return strings.TrimPrefix(field.Path, block.Path+".") }

// fieldsIn returns the settable fields below a block that are at any of the paths.
func (c *Chooser) fieldsIn(block *schema.Field, paths []string) []*schema.Field {
	var fields []*schema.Field
	for _, path := range paths {
		field := c.Schema.Find(path)
		isBelow := block == c.Schema || value.Within(path, block.Path)
		if field != nil && field != block && field.Settable() && isBelow {
			fields = append(fields, field)
		}
	}
	return fields
}

func lackingRequired(block *schema.Field, arguments value.Value) []*schema.Field {
	isFine := func(field *schema.Field) bool { return !field.Required || has(block, arguments, field) }
	return slices.DeleteFunc(slices.Clone(block.Fields), isFine)
}

// unmetGroups returns the groups of which the provider wants at least one field, and has none.
func (c *Chooser) unmetGroups(block *schema.Field, arguments value.Value) [][]*schema.Field {
	var unmet [][]*schema.Field
	for _, paths := range block.OneOf {
		if group := c.fieldsIn(block, paths); len(group) > 0 && !hasAny(block, arguments, group) {
			unmet = append(unmet, group)
		}
	}
	return unmet
}

func hasAny(block *schema.Field, arguments value.Value, fields []*schema.Field) bool {
	return slices.ContainsFunc(fields, func(field *schema.Field) bool { return has(block, arguments, field) })
}

// tie is a field that is written, and another that its schema names.
type tie struct{ field, other *schema.Field }

func (c *Chooser) ties(block *schema.Field, arguments value.Value, named func(*schema.Field) []string) []tie {
	var ties []tie
	block.Walk(func(field *schema.Field) bool {
		if !has(block, arguments, field) {
			return false
		}
		for _, other := range c.fieldsIn(block, named(field)) {
			ties = append(ties, tie{field, other})
		}
		return true
	})
	return ties
}

func (c *Chooser) conflicts(block *schema.Field, arguments value.Value) []tie {
	ties := c.ties(block, arguments, func(field *schema.Field) []string { return field.Conflicts })
	return slices.DeleteFunc(ties, func(t tie) bool { return !has(block, arguments, t.other) })
}

func (c *Chooser) lackingCompanions(block *schema.Field, arguments value.Value) []tie {
	ties := c.ties(block, arguments, func(field *schema.Field) []string { return field.RequiredWith })
	return slices.DeleteFunc(ties, func(t tie) bool { return has(block, arguments, t.other) })
}

// mended adds to an item's arguments what the provider wants beside them, and takes out what it would refuse.
// It returns nothing if that cannot be done. What a resource itself requires is its caller's to check.
func (c *Chooser) mended(block *schema.Field, arguments, live value.Value) value.Value {
	if block != c.Schema {
		for _, field := range lackingRequired(block, arguments) {
			arguments = arguments.With(field.Name, c.least(block, field, live))
			if !has(block, arguments, field) {
				return value.Value{}
			}
		}
	}
	for _, group := range c.unmetGroups(block, arguments) {
		if !hasAny(block, arguments, group) { // groups can overlap
			arguments = c.withOneOf(block, group, arguments, live)
		}
		if !arguments.Exists() {
			return arguments
		}
	}
	return c.withCompanions(block, c.withoutConflicts(block, arguments), live)
}

// least returns the least that can be written for a field below a block, or nothing.
func (c *Chooser) least(block, field *schema.Field, live value.Value) value.Value {
	aside := *c
	aside.Extent, aside.omissions = onlyRequired, nil
	return aside.argument(field, memberOf(live, pathIn(block, field)))
}

// withOneOf adds a field of the group that has a live value, or else spells out one that is at its default.
func (c *Chooser) withOneOf(block *schema.Field, group []*schema.Field, arguments, live value.Value) value.Value {
	for _, field := range group {
		if v := c.least(block, field, live); v.IsSet() {
			return arguments.With(field.Name, v)
		}
	}
	for _, isFit := range []func(*schema.Field) bool{
		func(f *schema.Field) bool { return f.Default.Exists() },
		func(f *schema.Field) bool { return f.Element == schema.Bool },
		func(f *schema.Field) bool { return !f.IsBlock() && !f.RefusesEmpty },
	} {
		if i := slices.IndexFunc(group, isFit); i >= 0 {
			return arguments.With(group[i].Name, defaultOf(group[i]))
		}
	}
	return value.Value{}
}

func defaultOf(field *schema.Field) value.Value {
	if field.Default.Exists() {
		return field.Default
	}
	return field.Zero()
}

// withCompanions is for an argument that the provider takes only with another.
func (c *Chooser) withCompanions(block *schema.Field, arguments, live value.Value) value.Value {
	for _, t := range c.lackingCompanions(block, arguments) {
		companion := c.least(block, t.other, live)
		switch {
		case !has(block, arguments, t.field):
		case companion.IsSet():
			arguments = arguments.With(pathIn(block, t.other), companion)
		case !t.other.IsBlock() && t.other.Accepts(defaultOf(t.other)):
			arguments = arguments.With(pathIn(block, t.other), defaultOf(t.other))
		default:
			arguments = arguments.Without(pathIn(block, t.field))
			c.omit(t.field, true, "The provider does not accept "+t.field.Name+" without "+t.other.Name+".")
		}
	}
	return arguments
}

// withoutConflicts drops one of each pair of arguments that exclude each other: the one that is off,
// or else the one that the provider can compute, or else the one whose schema declares the conflict.
func (c *Chooser) withoutConflicts(block *schema.Field, arguments value.Value) value.Value {
	isOff := func(field *schema.Field) bool {
		return arguments.At(pathIn(block, field)).IsEmpty() && field.Default.IsEmpty()
	}
	for _, t := range c.conflicts(block, arguments) {
		if !has(block, arguments, t.field) || !has(block, arguments, t.other) {
			continue
		}
		loser, winner := t.field, t.other
		onlyWinnerIsComputed := winner.Computed && !loser.Computed
		winnerYields := isOff(winner) || onlyWinnerIsComputed
		if winnerYields && !isOff(loser) {
			loser, winner = winner, loser
		}
		c.omissions = slices.DeleteFunc(c.omissions, func(o omission) bool { return value.Within(o.path, loser.Path) })
		c.omit(loser, !isOff(loser) && !loser.Computed,
			"Leave out "+loser.Name+": the provider does not accept it together with "+winner.Name+".")
		arguments = arguments.Without(pathIn(block, loser))
		for _, parent := range c.fieldsIn(block, []string{value.Above(loser.Path)}) {
			if c.saysNothing(parent, arguments.At(pathIn(block, parent)).First()) {
				arguments = arguments.Without(pathIn(block, parent))
			}
		}
	}
	return arguments
}
