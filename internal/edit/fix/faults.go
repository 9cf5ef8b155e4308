package fix

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// faults counts what the provider would refuse in one item of a block, within all of a resource's arguments.
func faults(t *catalog.Type, block *schema.Field, item, all value.Value) int {
	isWritten := func(v value.Value) bool { return v.IsSet() && v.String() != "[]" || v.Kind() == value.Unknown }
	isWrittenAt := func(path string) bool { return isWritten(all.At(path)) }
	count := 0
	for _, group := range block.OneOf {
		if !slices.ContainsFunc(group, isWrittenAt) {
			count++
		}
	}
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		switch {
		case !isWritten(v):
			if field.Required {
				count++
			}
			continue
		case slices.ContainsFunc(field.Conflicts, isWrittenAt),
			slices.ContainsFunc(field.RequiredWith, func(path string) bool { return !isWrittenAt(path) }),
			!field.IsBlock() && v.IsWhollyKnown() && !t.Accepts(field, v):
			count++
		}
		for _, inner := range v.Items() {
			if field.IsBlock() {
				count += faults(t, field, inner, all)
			}
		}
	}
	return count
}
