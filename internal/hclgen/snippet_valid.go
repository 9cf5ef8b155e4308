package hclgen

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// What turns the parts that a snippet was asked for into parts that validate.

// isWritten reports whether a part has code. A refused argument, or a block that was given up, has none.
func (p *part) isWritten() bool {
	return p.value.Exists() || len(p.entries) > 0
}

// isSet reports whether the provider sees the part.
func (p *part) isSet() bool {
	return p.isWritten() && !p.commentedOut && (p.field.IsBlock() || p.value.Kind() != value.Null)
}

// settleConflicts keeps one of each pair of parts that exclude each other.
func (p *part) settleConflicts() {
	type placed struct{ part, parent *part }
	var all []placed
	byPath := map[string][]placed{}
	var collect func(parent *part)
	collect = func(parent *part) {
		for _, inner := range parent.parts {
			all = append(all, placed{inner, parent})
			byPath[inner.field.Path] = append(byPath[inner.field.Path], placed{inner, parent})
			collect(inner)
		}
	}
	collect(p)
	for _, one := range all {
		for _, path := range one.part.field.Conflicts {
			for _, other := range byPath[path] {
				if !one.part.isSet() || !other.part.isSet() {
					continue
				}
				loser, winner := one, other
				if other.part.dispensability() > one.part.dispensability() {
					loser, winner = other, one
				}
				loser.parent.note("Leave out " + loser.part.field.Name +
					": the provider does not accept it together with " + winner.part.field.Name + ".")
				loser.part.giveUp()
			}
		}
	}
}

// dispensability is highest for a part that is off, and next for one that the provider can compute.
func (p *part) dispensability() int {
	switch {
	case !p.field.IsBlock() && p.value.IsEmpty() && len(p.entries) == 0:
		return 2
	case p.field.Computed:
		return 1
	default:
		return 0
	}
}

func (p *part) giveUp() {
	p.value, p.entries, p.notes = value.Value{}, nil, nil
	for _, inner := range p.parts {
		inner.giveUp()
	}
}

// complete gives each block below p what the provider requires in it, or gives the block up.
func (p *part) complete() {
	for _, inner := range p.parts {
		if inner.field.IsBlock() && inner.isWritten() {
			p.completeItem(inner)
		}
	}
}

func (p *part) completeItem(item *part) {
	item.complete()
	if !item.whole && !slices.ContainsFunc(item.parts, (*part).isWritten) {
		p.takeNotes(item)
		return
	}
	for _, field := range item.field.Fields {
		if field.Required && !item.require(field) {
			item.note("No code for this block is valid without " + field.Name + ".")
			p.takeNotes(item)
			return
		}
	}
	item.addCompanions()
	for _, group := range item.field.OneOf {
		if !item.requireOneOf(group) {
			item.note("No code for this block is valid, since the provider refuses it empty.")
			p.takeNotes(item)
			return
		}
	}
}

// addCompanions gives each argument of an item those without which the provider refuses it, or leaves it out.
func (p *part) addCompanions() {
	for _, inner := range slices.Clone(p.parts) {
		for _, other := range p.field.Fields {
			if !inner.isSet() || !slices.Contains(inner.field.RequiredWith, other.Path) {
				continue
			}
			if p.value.Get(other.Name).IsEmpty() || !p.require(other) {
				p.note("The provider does not accept " + inner.field.Name + " without " + other.Name + ".")
				inner.giveUp()
			}
		}
	}
}

// takeNotes gives an item up, and keeps what its notes say.
func (p *part) takeNotes(item *part) {
	where := value.Path{{Name: item.field.Name}}
	if item.key.Kind() == value.String {
		where[0].Key = item.key
	}
	for _, n := range item.notes {
		p.notes = append(p.notes, note{where: append([]string{where.String()}, n.where...), text: n.text})
	}
	item.giveUp()
}

func (p *part) partsOf(field *schema.Field) []*part {
	return slices.DeleteFunc(slices.Clone(p.parts), func(inner *part) bool { return inner.field != field })
}

// require fills a field in from the item's value, unless it is there. It reports whether the field has code.
func (p *part) require(field *schema.Field) bool {
	if len(p.partsOf(field)) == 0 {
		p.fillIn(field)
	}
	parts := p.partsOf(field)
	if slices.ContainsFunc(parts, (*part).isSet) {
		return true
	}
	needsSecret := slices.ContainsFunc(parts, func(inner *part) bool { return inner.isWritten() && inner.commentedOut })
	p.commentedOut = p.commentedOut || needsSecret
	return needsSecret
}

func (p *part) fillIn(field *schema.Field) {
	v := p.value.Get(field.Name)
	switch {
	case !field.IsBlock() && (field.Sensitive || p.value.Kind() == value.Unknown):
		p.addArgument(field, masked)
	case !field.IsBlock():
		p.addArgument(field, v)
	default:
		// Of a block that is only there because it must be, only what it requires in turn is written.
		items := v.Items()
		if len(items) == 0 && p.value.Kind() == value.Unknown || v.Kind() == value.String {
			items = []value.Value{value.Unread()}
		} else if len(items) == 0 {
			items = []value.Value{value.NewObject()}
		}
		for i, stored := range items {
			item, _ := p.child(field, value.NewInt(int64(i)))
			item.value, item.whole = stored, true
			p.completeItem(item)
		}
	}
}

// requireOneOf adds an argument where the provider refuses a block that has none of certain ones.
func (p *part) requireOneOf(group []string) bool {
	var candidates []*schema.Field
	for _, field := range p.field.Fields {
		if field.Settable() && slices.Contains(group, field.Path) {
			candidates = append(candidates, field)
		}
	}
	satisfied := func() bool {
		return slices.ContainsFunc(p.parts, func(inner *part) bool {
			return inner.isSet() && slices.Contains(candidates, inner.field)
		})
	}
	if len(candidates) == 0 || satisfied() {
		return true
	}
	// Best is a value that the item has, then an argument that can be spelled out as off.
	for _, field := range candidates {
		if len(p.partsOf(field)) == 0 && !p.value.Get(field.Name).IsEmpty() {
			p.fillIn(field)
		}
		if satisfied() {
			return true
		}
	}
	for _, field := range candidates {
		isOff := !field.IsBlock() && p.value.Kind() != value.Unknown && p.value.Get(field.Name).IsEmpty()
		isLeftOut := slices.ContainsFunc(p.partsOf(field), func(inner *part) bool { return !inner.isWritten() })
		if isOff && !isLeftOut && field.Accepts(field.Zero()) {
			argument, _ := p.child(field, value.Value{})
			argument.value, argument.commentedOut = field.Zero(), false
			return true
		}
	}
	needsSecret := slices.ContainsFunc(p.parts, func(inner *part) bool { return inner.commentedOut })
	p.commentedOut = p.commentedOut || needsSecret
	return needsSecret
}
