package drift

import (
	"slices"

	"driftscan/internal/normalize"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// settled returns the live values at those of the paths where nothing differs now, shown as a change would show them.
func (c *comparison) settled(t resource.Type, paths []value.Path) []Values {
	var settled []Values
	outer := c.scope
	for _, path := range paths {
		c.scope, c.path = outer, path
		field, values := c.follow(schema.Of(t), path)
		differs := slices.ContainsFunc(c.changes, func(change Change) bool { return change.Path.Overlaps(path) })
		if field == nil || differs || values.Live.Kind() == value.Unknown || c.ignores(path) != "" || c.leftAlone(path) != "" {
			continue
		}
		if field.Shape == schema.Set && !field.IsBlock() {
			values.Live = sorted(values.Live)
		}
		settled = append(settled, c.show(field, normalize.Pair{Live: values.Live}))
	}
	return settled
}

// blocksAround returns the single blocks that hold an added or removed item.
func (c *comparison) blocksAround(t resource.Type) []Values {
	var blocks []Values
	outer := c.scope
	for _, change := range c.changes {
		changed := schema.Of(t).Find(change.Path.Dotted())
		if c.path = change.Path[:len(change.Path)-1]; len(c.path) == 0 || !changed.IsBlock() || changed.Single {
			continue
		}
		if field, values := c.follow(schema.Of(t), c.path); field.Single {
			blocks = append(blocks, c.show(field, values))
		}
		c.scope = outer
	}
	return blocks
}

// follow returns the field at a path and its values, or nil if the schema has none there.
func (c *comparison) follow(field *schema.Field, path value.Path) (*schema.Field, normalize.Pair) {
	values := c.root
	for _, step := range path {
		if field = field.Find(step.Name); field == nil {
			return nil, values
		}
		pick := func(holder value.Value) value.Value {
			v := holder.Get(step.Name)
			switch index := int(step.Key.Float()); {
			case holder.Kind() == value.Unknown:
				return holder
			case !step.Key.Exists() || v.Kind() == value.Unknown:
				return v
			case field.Shape == schema.Map:
				return v.Get(step.Key.Text())
			case step.Key.Kind() == value.String:
				return v.Filter(func(item value.Value) bool { return c.spec.ItemKey(c.pathOf(field), item) == step.Key.Text() }).First()
			case index >= 0 && index < len(v.Items()):
				return v.Items()[index]
			default:
				return value.Value{}
			}
		}
		values = normalize.Pair{State: pick(values.State), Live: pick(values.Live)}
		c.enter(field, values)
	}
	return field, values
}
