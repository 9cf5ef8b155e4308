package drift

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// Settable returns a block's item, or a list of them, with only what code could set, and its sets in one order.
func Settable(block *schema.Field, item value.Value) value.Value {
	if item.Kind() == value.List {
		return item.Map(func(item value.Value) value.Value { return Settable(block, item) })
	}
	var members []value.Member
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		isRequiredAndSet := field.Required && v.IsSet()
		isSaid := !v.IsEmpty() || isRequiredAndSet
		switch {
		case !field.Settable() || !isSaid:
			continue
		case field.IsBlock():
			v = Settable(field, v)
		case field.Shape == schema.Set && v.Kind() == value.List:
			v = sorted(v)
		}
		members = append(members, value.Member{Name: field.Name, Value: v})
	}
	return value.NewObject(members...)
}

func sorted(set value.Value) value.Value {
	return value.NewList(slices.CompactFunc(set.Sorted().Items(), value.Equal)...)
}
