package drift

import (
	"driftscan/internal/normalize"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// RandomlyChanged returns a finding whose changes lie at every depth, within the same blocks.
func RandomlyChanged(t resource.Type, seed uint64) Resource {
	r := seeded(seed, 0.3)
	state := r.item(schema.Of(t))
	never := func(value.Path) string { return "" }
	c := comparison{options: Options{ProjectNumber: func(string) string { return "1" }}, ignores: never, leftAlone: never}
	c.run(t, normalize.Pair{State: state, Live: r.altered(schema.Of(t), state)})
	return Resource{Status: Changed, Type: t, Address: string(t) + ".a", Changes: c.changes, Items: c.items, Blocks: c.blocksAround(t)}
}

func (r random) altered(block *schema.Field, item value.Value) value.Value {
	for _, field := range block.Fields {
		switch v := item.Get(field.Name); {
		case r.IntN(5) == 0:
			item = item.With(field.Name, r.field(field))
		case field.IsBlock() && v.Kind() == value.List:
			item = item.With(field.Name, v.Map(func(inner value.Value) value.Value { return r.altered(field, inner) }))
		}
	}
	return item
}
