package drift

import (
	"slices"
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/secret"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// show is the only way from compared values into a report, so that secrets are masked in one place.
func (c *comparison) show(field *schema.Field, values normalize.Pair) Values {
	shown := Values{Path: slices.Clone(c.path), Sensitive: c.isSensitive(field)}
	for i, step := range shown.Path {
		shown.Path[i].Key = scrub(step.Key).Clone()
	}
	if !shown.Sensitive {
		shown.State, shown.Live = c.display(field, values.State).Clone(), c.display(field, values.Live).Clone()
	}
	return shown
}

func (c *comparison) display(field *schema.Field, v value.Value) value.Value {
	switch {
	case v.IsSet() && field.IsBlock():
		return c.prune(field, v, true)
	case v.IsSet():
		return scrub(v)
	case field.Shape == schema.Scalar && field.Element != schema.String: // the API omits false and zero
		return field.Zero()
	default:
		return value.NewNull()
	}
}

// settable returns a block's item with only what a configuration could set, its sets in one order.
func (c *comparison) settable(block *schema.Field, item value.Value) value.Value {
	return c.prune(block, item, false)
}

func (c *comparison) prune(block *schema.Field, item value.Value, masked bool) value.Value {
	if item.Kind() == value.List {
		return item.Map(func(item value.Value) value.Value { return c.prune(block, item, masked) })
	}
	var members []value.Member
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		switch {
		case !field.Settable() || v.IsEmpty() && (!field.Required || !v.IsSet()):
			continue
		case masked && c.isSensitive(field):
			v = value.NewString(secret.Mask)
		case field.IsBlock():
			v = c.prune(field, v, masked)
		case masked:
			v = scrub(v)
		}
		if field.Shape == schema.Set && !field.IsBlock() && v.Kind() == value.List {
			v = sorted(v)
		}
		members = append(members, value.Member{Name: field.Name, Value: v})
	}
	return value.NewObject(members...)
}

func (c *comparison) isSensitive(field *schema.Field) bool {
	within := func(marked string) bool { return value.Within(field.Path, marked) }
	return field.Sensitive || slices.ContainsFunc(c.sensitive, within) || slices.ContainsFunc(c.spec.Secrets, func(path string) bool {
		return strings.HasSuffix(field.Path, path) // wherever a pool's or a block's path puts it
	})
}

// scrub masks the secrets that stand inside ordinary strings: in URLs and in HTTP headers.
func scrub(v value.Value) value.Value {
	switch v.Kind() {
	case value.String:
		return value.NewString(secret.Scrub(v.Text()))
	case value.List:
		return v.Map(func(item value.Value) value.Value {
			if name, _, ok := secret.SplitHeader(item.Text()); ok {
				return value.NewString(name + ": " + secret.Mask)
			}
			return scrub(item)
		})
	case value.Object:
		members := slices.Clone(v.Members())
		for i := range members {
			members[i].Value = scrub(members[i].Value)
		}
		return value.NewObject(members...)
	default:
		return v
	}
}
