package drift

import (
	"slices"
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// pairedItem is an item of a repeated block, with its position on each side, or -1.
type pairedItem struct {
	normalize.Pair
	stateIndex, liveIndex int
}

func (item pairedItem) position() int {
	if item.stateIndex < 0 {
		return item.liveIndex
	}
	return item.stateIndex
}

// repeatedBlock compares item by item, so that one backend's setting reads as that and not as a replaced set.
func (c *comparison) repeatedBlock(field *schema.Field, lists, parent normalize.Pair) {
	if len(lists.State.Items())+len(lists.Live.Items()) == 0 {
		return
	}
	outer, first, hidden := c.scope, len(c.changes), c.hidden()
	items := c.pairItems(field, lists.State.Items(), lists.Live.Items())
	for _, item := range items {
		c.setKey(c.labelOf(field, item))
		c.path[len(c.path)-1].Position = item.position()
		if !item.State.Exists() || !item.Live.Exists() {
			if !value.Equal(c.settable(field, item.State), c.settable(field, item.Live)) {
				c.differs(field, item.Pair, parent)
			}
			continue
		}
		c.enter(field, item.Pair)
		c.item(field, item.Pair)
		c.scope = outer
	}
	c.setKey(value.Value{})
	both := slices.DeleteFunc(items, func(item pairedItem) bool { return item.stateIndex < 0 || item.liveIndex < 0 })
	reordered := !slices.IsSortedFunc(both, func(a, b pairedItem) int { return a.liveIndex - b.liveIndex })
	if reordered && len(c.changes) == first && c.hidden() == hidden && !c.unordered(field) {
		c.differs(field, lists, parent)
	}
}

// enter switches to another type's rules if the item is a resource of that type.
func (c *comparison) enter(field *schema.Field, item normalize.Pair) {
	if nested, ok := c.spec.Nested[c.pathOf(field)]; ok {
		c.scope = scope{spec: normalize.For(nested), prefix: field.Path + ".", resource: item}
	}
}

// labelOf returns what goes between an item's brackets: its natural key, unless that is secret, or else its position.
func (c *comparison) labelOf(field *schema.Field, item pairedItem) value.Value {
	side := item.State
	if item.stateIndex < 0 {
		side = item.Live
	}
	path := c.pathOf(field)
	if key := c.spec.ItemKey(path, side); key != "" && !c.isSensitive(field.Find(c.spec.Keys[path])) {
		return value.NewString(key)
	}
	return value.NewInt(int64(item.position()))
}

// pairItems returns the state's items in order, each with its live twin, and then the live items that have none.
func (c *comparison) pairItems(field *schema.Field, state, live []value.Value) []pairedItem {
	path := c.pathOf(field)
	keyAttribute := c.spec.Keys[path]
	keyOf := func(item value.Value) string { return c.spec.ItemKey(path, item) }
	if keyAttribute == "group" {
		keyOf = func(item value.Value) string { return strings.ToLower(c.spec.ItemKey(path, item)) }
	}
	candidates := map[string][]int{}
	for i, item := range live {
		candidates[keyOf(item)] = append(candidates[keyOf(item)], i)
	}
	items, taken := make([]pairedItem, len(state)), make([]bool, len(live))
	for i, item := range state {
		items[i] = pairedItem{normalize.Pair{State: item}, i, -1}
	}
	pair := func(among func(pairedItem) []int, fits func(a, b value.Value) bool) {
		for i := range items {
			for _, j := range among(items[i]) {
				if items[i].liveIndex < 0 && !taken[j] && fits(items[i].State, live[j]) {
					items[i].Live, items[i].liveIndex, taken[j] = live[j], j, true
				}
			}
		}
	}
	sameKey := func(item pairedItem) []int { return candidates[keyOf(item.State)] }
	if len(candidates) < len(live) || len(state) != len(live) { // keys repeat, or there are none: equal items go first
		pair(sameKey, func(a, b value.Value) bool { return value.Equal(c.settable(field, a), c.settable(field, b)) })
	}
	pair(sameKey, func(_, _ value.Value) bool { return true })

	// One item gone and one new, alike but for the key, are one item whose key was edited. A pool is its name.
	var spare []int
	for j := range live {
		if !taken[j] {
			spare = append(spare, j)
		}
	}
	if _, isResource := c.spec.Nested[path]; len(spare) == 1 && len(state) == len(live) && !isResource {
		pair(func(pairedItem) []int { return spare }, func(a, b value.Value) bool {
			return value.Equal(c.settable(field, a).With(keyAttribute, value.Value{}), c.settable(field, b).With(keyAttribute, value.Value{}))
		})
	}
	for _, j := range spare {
		if !taken[j] {
			items = append(items, pairedItem{normalize.Pair{Live: live[j]}, -1, j})
		}
	}
	return items
}
