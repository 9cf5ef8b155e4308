package tfstate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// unflatten rebuilds an object from Terraform 0.11's flat attributes, where "x.#" is a list's
// length, "x.%" a map's size, a set's items are keyed by hash, and every value is a string.
// block is nil below an attribute that we do not know.
func unflatten(block *schema.Field, entries []value.Member, depth int) value.Value {
	groups := groupByFirstStep(entries)
	var members []value.Member
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		var field *schema.Field
		if block != nil {
			field = block.Find(name)
		}
		members = append(members, value.Member{Name: name, Value: unflattenField(field, groups[name], depth+1)})
	}
	return value.NewObject(members...)
}

func unflattenField(field *schema.Field, entries []value.Member, depth int) value.Value {
	all := value.NewObject(entries...)
	isMapInSchema := field != nil && field.Shape == schema.Map
	switch {
	case all.Get("").Exists() || depth > value.MaxDepth:
		return typed(field, all.Get(""))
	case all.Get("%").Exists() || isMapInSchema: // map keys may hold dots
		return all.With("%", value.Value{}).With("#", value.Value{})
	case all.Get("#").Text() == "0": // keys of removed items can linger
		return value.NewList()
	}
	groups := groupByFirstStep(entries)
	delete(groups, "#")
	var items []value.Value
	for _, index := range slices.SortedFunc(maps.Keys(groups), byNumber) {
		item := groups[index]
		if item[0].Name == "" {
			items = append(items, typed(field, item[0].Value))
		} else {
			items = append(items, unflatten(field, item, depth))
		}
	}
	if len(items) == 0 && field != nil && field.IsBlock() { // a block with nothing in it leaves only its count
		items = append(items, value.NewObject())
	}
	return value.NewList(items...)
}

func byNumber(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

func groupByFirstStep(entries []value.Member) map[string][]value.Member {
	groups := map[string][]value.Member{}
	for _, entry := range entries {
		first, rest, _ := strings.Cut(entry.Name, ".")
		groups[first] = append(groups[first], value.Member{Name: rest, Value: entry.Value})
	}
	return groups
}

func typed(field *schema.Field, text value.Value) value.Value {
	switch {
	case field == nil:
	case field.Element == schema.Bool:
		return value.NewBool(text.Text() == "true" || text.Text() == "1")
	case field.Element == schema.Number:
		if number, ok := value.ParseNumber(text.Text()); ok {
			return number
		}
	}
	return text
}
