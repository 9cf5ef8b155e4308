package drift

import (
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// RandomlyChanged returns a finding whose changes lie at every depth, within the same blocks.
func RandomlyChanged(t *catalog.Type, seed uint64) *Result {
	r := seeded(seed, 0.3)
	state := r.item(t.Schema())
	return Compare(t, normalize.Pair{Want: state, Got: r.altered(t.Schema(), state)}, Options{})
}

func (r random) altered(block *schema.Field, item value.Value) value.Value {
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		switch {
		case r.IntN(5) == 0:
			item = item.With(field.Name, r.field(field))
		case field.IsBlock() && v.Kind() == value.List:
			item = item.With(field.Name, v.Map(func(inner value.Value) value.Value { return r.altered(field, inner) }))
		}
	}
	return item
}
