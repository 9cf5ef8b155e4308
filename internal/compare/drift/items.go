package drift

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// pairedItem is an item of a repeated block, with its position on each side, or -1.
type pairedItem struct {
	normalize.Pair
	stateIndex, liveIndex int
}

func (item pairedItem) isOnBothSides() bool { return item.stateIndex >= 0 && item.liveIndex >= 0 }

// saysAnything reports whether either side has a value that code could set.
func (item pairedItem) saysAnything(block *schema.Field) bool {
	return !Settable(block, value.NewList(item.Want, item.Got)).IsEmpty()
}

// step returns the step to an item: by its natural key, or else by its position.
func (item pairedItem) step(field *schema.Field, attribute *catalog.Attribute) value.Step {
	side, position := item.Want, item.stateIndex
	if position < 0 {
		side, position = item.Got, item.liveIndex
	}
	step := value.Step{Name: field.Name, Key: value.NewInt(int64(position)), Position: position}
	key := attribute.ItemKey(side)
	if key != "" {
		step.Key = value.NewString(key)
	}
	return step
}

// repeatedBlock compares item by item, so that one backend's setting reads as that and not as a replaced set.
func (c *comparison) repeatedBlock(field *schema.Field, lists normalize.Pair) {
	if len(lists.Want.Items())+len(lists.Got.Items()) == 0 {
		return
	}
	foundBefore := len(c.Changes) + len(c.Excused)
	items := c.pairItems(field, lists.Want.Items(), lists.Got.Items())
	for _, item := range items {
		step := item.step(field, c.attribute(field))
		if c.isOfCode {
			step.Position = item.stateIndex
		}
		c.path[len(c.path)-1] = step
		if item.isOnBothSides() {
			c.itemOrResource(field, item.Pair)
		} else if c.attribute(field).Switch || item.saysAnything(field) {
			c.differs(field, item.Pair)
		}
	}
	c.setKey(value.Value{})
	both := slices.DeleteFunc(items, func(item pairedItem) bool { return !item.isOnBothSides() })
	reordered := !slices.IsSortedFunc(both, func(a, b pairedItem) int { return a.liveIndex - b.liveIndex })
	nothingElse := len(c.Changes)+len(c.Excused) == foundBefore
	if reordered && nothingElse && !c.ID.Type.IgnoresOrder(field) {
		c.differs(field, lists)
	}
}

// itemOrResource switches to another type's rules if the item is a resource of that type.
func (c *comparison) itemOrResource(field *schema.Field, item normalize.Pair) {
	outer := c.scope
	inline := c.ID.Type.Inline(field.Path)
	if inline != nil {
		c.scope = scope{rulesOf: inline, prefix: field.Path + ".", resource: item}
	}
	c.item(field, item)
	c.scope = outer
}

// itemPairing finds each of a state's items its live twin.
type itemPairing struct {
	items []pairedItem
	live  []value.Value
	taken []bool
}

// pairItems returns the state's items in order, each with its live twin, and then the live items that have none.
func (c *comparison) pairItems(field *schema.Field, state, live []value.Value) []pairedItem {
	t := c.ID.Type
	attribute := t.Attribute(field.Path)
	p := itemPairing{live: live, taken: make([]bool, len(live))}
	for i, item := range state {
		p.items = append(p.items, pairedItem{normalize.Pair{Want: item}, i, -1})
	}
	var notInState []string
	content := func(item value.Value) string { return fingerprint(t, field, item.Without(notInState...)) }
	if len(state) > 1 || len(live) > 1 {
		notInState = namesNotIn(field, state)
		if attribute.Key == "" || keysRepeat(attribute, state) || keysRepeat(attribute, live) {
			p.pairBy(content)
			c.pairAgreeing(field, &p)
		}
	}
	if attribute.Key != "" {
		p.pairBy(attribute.ItemKey)
		c.pairAgreeing(field, &p)
	}
	// With no key, this pairs the rest in order.
	p.pairBy(func(item value.Value) string { return strings.ToLower(attribute.ItemKey(item)) })

	// One item gone and one new, alike but for the key, are one item whose key was edited. A resource is its name.
	if len(state) == len(live) && len(p.spare()) == 1 && attribute.Holds == "" {
		p.pairBy(func(item value.Value) string { return content(item.Without(attribute.Key)) })
	}
	for _, j := range p.spare() {
		p.items = append(p.items, pairedItem{normalize.Pair{Got: live[j]}, -1, j})
	}
	return p.items
}

// pairAgreeing is for code, whose items leave out what is computed, and so are never quite the same as live ones.
func (c *comparison) pairAgreeing(field *schema.Field, p *itemPairing) {
	if !c.isOfCode {
		return
	}
	for i := range p.items {
		item := &p.items[i]
		for j := 0; item.liveIndex < 0 && j < len(p.live); j++ {
			next := (i + j) % len(p.live) // most are in order
			if !p.taken[next] && c.agree(field, normalize.Pair{Want: item.Want, Got: p.live[next]}) {
				item.Got, item.liveIndex, p.taken[next] = p.live[next], next, true
			}
		}
	}
}

// namesNotIn returns the fields that a state's items lack, as its provider did. They cannot tell live items apart.
func namesNotIn(block *schema.Field, items []value.Value) []string {
	var names []string
	for _, field := range block.Fields {
		if !slices.ContainsFunc(items, func(item value.Value) bool { return item.Get(field.Name).Exists() }) {
			names = append(names, field.Name)
		}
	}
	return names
}

// agree reports whether an item of the code says nothing that another item does not have.
func (c *comparison) agree(field *schema.Field, item normalize.Pair) bool {
	trial := *c
	trial.Result = c.blank()
	trial.path, trial.within = slices.Clone(c.path), slices.Clone(c.within)
	trial.itemOrResource(field, item)
	return len(trial.Changes) == 0
}

func keysRepeat(attribute *catalog.Attribute, items []value.Value) bool {
	keys := map[string]bool{}
	for _, item := range items {
		keys[attribute.ItemKey(item)] = true
	}
	return len(keys) < len(items)
}

// pairBy pairs, in order, the items that are still single and that describe calls the same.
func (p *itemPairing) pairBy(describe func(value.Value) string) {
	spare := p.spare()
	if len(spare) == 0 {
		return
	}
	candidates := map[string][]int{}
	for _, j := range spare {
		description := describe(p.live[j])
		candidates[description] = append(candidates[description], j)
	}
	for i := range p.items {
		item := &p.items[i]
		if item.liveIndex >= 0 {
			continue
		}
		description := describe(item.Want)
		twins := candidates[description]
		if len(twins) > 0 {
			item.Got, item.liveIndex = p.live[twins[0]], twins[0]
			p.taken[twins[0]] = true
			candidates[description] = twins[1:]
		}
	}
}

// spare returns the positions of the live items that have no twin yet.
func (p *itemPairing) spare() []int {
	var spare []int
	for j, taken := range p.taken {
		if !taken {
			spare = append(spare, j)
		}
	}
	return spare
}

// fingerprint is the same for items that code would write alike.
func fingerprint(t *catalog.Type, block *schema.Field, item value.Value) string {
	var text strings.Builder
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		if !field.Settable() || v.IsEmpty() || t.Attribute(field.Path).Never != "" {
			continue
		}
		parts := v.Texts()
		switch {
		case field.IsBlock():
			for i, inner := range v.Items() {
				parts[i] = fingerprint(t, field, inner)
			}
		case field.Shape == schema.Map:
			for _, key := range value.Names(v) {
				parts = append(parts, key+"="+v.Get(key).Text())
			}
		case field.Shape == schema.Scalar:
			parts = []string{v.Text()}
		}
		if t.IgnoresOrder(field) {
			slices.Sort(parts)
		}
		text.WriteString(field.Name + "(" + strings.Join(parts, "\x00") + ")")
	}
	return text.String()
}
