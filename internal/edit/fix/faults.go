package fix

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// faults counts what the provider would refuse in one item of a block, within all of a resource's arguments.
func faults(t *catalog.Type, root, block *schema.Field, item, all value.Value) int {
	isWrittenAt := func(path string) bool { return isWritten(root.Find(path), all.At(path)) }
	count := 0
	for _, group := range block.OneOf {
		if !slices.ContainsFunc(group, isWrittenAt) {
			count++
		}
	}
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		switch {
		case !isWritten(field, v):
			if field.Required {
				count++
			}
			continue
		case slices.ContainsFunc(field.Conflicts, isWrittenAt),
			slices.ContainsFunc(field.RequiredWith, func(path string) bool { return !isWrittenAt(path) }),
			field.Single && len(v.Items()) > 1,
			!field.IsBlock() && v.IsWhollyKnown() && !t.Accepts(field, v):
			count++
		}
		for _, inner := range v.Items() {
			if field.IsBlock() {
				count += faults(t, root, field, inner, all)
			}
		}
	}
	return count
}

// isWritten counts an empty list, as the provider does for a conflict, unless it is one of blocks.
func isWritten(field *schema.Field, v value.Value) bool {
	hasNoBlocks := field != nil && field.IsBlock() && v.Kind() == value.List && len(v.Items()) == 0
	return v.IsSet() && !hasNoBlocks || v.Kind() == value.Unknown
}
