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
		shown.Path[i].Key = hide(step.Key).Clone()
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
		return c.scrub(field, c.path.Last().Key.Text(), v)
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
			v = c.scrub(field, "", v)
		}
		if (field.Shape == schema.Set || !masked && c.unordered(field)) && !field.IsBlock() && v.Kind() == value.List {
			v = sorted(v)
		}
		members = append(members, value.Member{Name: field.Name, Value: v})
	}
	return value.NewObject(members...)
}

func (c *comparison) isSensitive(field *schema.Field) bool {
	within := func(marked string) bool { return value.Within(field.Path, marked) }
	return field.Sensitive || slices.ContainsFunc(c.sensitive, within) || isAmong(field, c.spec.Secrets) ||
		strings.HasSuffix(field.Path, "registry_hosts.hosts.header.value")
}

// isAmong also finds a pool's attributes inside a cluster.
func isAmong(field *schema.Field, paths []string) bool {
	return slices.Contains(paths, field.Path) || slices.Contains(paths, strings.TrimPrefix(field.Path, "node_pool."))
}

// scrub masks the secrets that stand inside an attribute's strings. key is a map entry's.
func (c *comparison) scrub(field *schema.Field, key string, v value.Value) value.Value {
	switch v.Kind() {
	case value.String:
		if !isAmong(field, c.spec.Credentials) && !strings.HasSuffix(field.Path, "node_config.metadata") {
			return hide(v)
		}
		if name, _, ok := secret.SplitHeader(v.Text()); ok && field.Shape != schema.Map {
			return value.NewString(name + ": " + secret.Mask)
		}
		if field.Shape == schema.Map && secret.Likely(key, v.Text()) {
			return value.NewString(secret.Mask)
		}
		return hide(v)
	case value.List:
		return v.Map(func(item value.Value) value.Value { return c.scrub(field, key, item) })
	case value.Object:
		members := slices.Clone(v.Members())
		for i, m := range members {
			members[i].Value = c.scrub(field, m.Name, m.Value)
		}
		return value.NewObject(members...)
	default:
		return v
	}
}

func hide(v value.Value) value.Value {
	if v.Kind() != value.String {
		return v
	}
	return value.NewString(secret.Hide(v.Text()))
}
