package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// valueIndex finds the items that resemble a value without trying each.
type valueIndex struct {
	items []value.Value
	// byTrait has each item under the one of its traits that the fewest others have, or under "" if it has none.
	byTrait map[string][]int
}

// indexed returns the index of an expression's items. It is made once, however many values are traced through it.
func (s *scope) indexed(expression hclsyntax.Expression, items func() []cty.Value) *valueIndex {
	m, in := s.module, expressionIn{s, expression}
	if m.indexes[in] != nil {
		return m.indexes[in]
	}
	index, counts := &valueIndex{byTrait: map[string][]int{}}, map[string]int{}
	for _, item := range items() {
		index.items = append(index.items, toValue(item))
		for _, trait := range traitsOf(toValue(item)) {
			counts[trait]++
		}
	}
	for i, item := range index.items {
		rarest := ""
		if traits := traitsOf(item); len(traits) > 0 {
			rarest = slices.MinFunc(traits, func(a, b string) int { return counts[a] - counts[b] })
		}
		index.byTrait[rarest] = append(index.byTrait[rarest], i)
	}
	m.indexes[in] = index
	return index
}

// traitsOf returns what any value that an item resembles has too: its text, or that of each of its plain members.
func traitsOf(item value.Value) []string {
	var traits []string
	for _, member := range append([]value.Member{{Value: item}}, item.Members()...) {
		if !member.Value.IsEmpty() && member.Value.Text() != "" {
			traits = append(traits, member.Name+"="+member.Value.Text())
		}
	}
	return traits
}

// find returns the positions of the items that resemble a value, in order.
func (x *valueIndex) find(wanted cty.Value) []int {
	final := toValue(wanted)
	var found []int
	for _, trait := range append(traitsOf(final), "") {
		for _, i := range x.byTrait[trait] {
			if resembles(x.items[i], final) {
				found = append(found, i)
			}
		}
	}
	slices.Sort(found)
	return found
}
