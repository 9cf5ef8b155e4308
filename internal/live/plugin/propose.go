package plugin

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/types/schema"
)

// Arguments returns the configuration that says all that a state holds: it has null for what only the provider sets.
func (s *Schema) Arguments(state cty.Value) cty.Value {
	members := s.block.arguments(state).AsValueMap()
	if id, ok := s.block.attributes["id"]; ok && id.computed { // the SDK calls it optional, but refuses any value
		members["id"] = cty.NullVal(id.valueType)
	}
	return cty.ObjectVal(members)
}

func (b block) arguments(item cty.Value) cty.Value {
	if !hasMembers(item) {
		return item
	}
	members := item.AsValueMap()
	for name, a := range b.attributes {
		if !a.required && !a.optional {
			members[name] = cty.NullVal(a.valueType)
		}
	}
	for name, nested := range b.blocks {
		members[name] = nested.mapItems(emptyIfNull(members[name]), func(_, item cty.Value) cty.Value {
			return nested.arguments(item)
		})
	}
	return cty.ObjectVal(members)
}

// emptyIfNull returns a block that is left out as a configuration has it.
func emptyIfNull(items cty.Value) cty.Value {
	t := items.Type()
	switch {
	case items.IsNull() && t.IsListType():
		return cty.ListValEmpty(t.ElementType())
	case items.IsNull() && t.IsSetType():
		return cty.SetValEmpty(t.ElementType())
	default:
		return items
	}
}

// Proposed returns the state that Terraform proposes for a configuration:
// what is computed and left out keeps its prior value.
func (s *Schema) Proposed(prior, config cty.Value) cty.Value { return s.block.proposed(prior, config) }

func (b block) proposed(prior, config cty.Value) cty.Value {
	if !hasMembers(prior) || !hasMembers(config) {
		return config
	}
	members := config.AsValueMap()
	for name, a := range b.attributes {
		if a.computed && members[name].IsNull() {
			members[name] = prior.GetAttr(name)
		}
	}
	for name, nested := range b.blocks {
		members[name] = nested.proposedItems(prior.GetAttr(name), members[name])
	}
	return cty.ObjectVal(members)
}

func (n nestedBlock) proposedItems(prior, config cty.Value) cty.Value {
	if !hasMembers(prior) {
		return config
	}
	if n.shape == schema.Set {
		return n.proposedSet(prior.AsValueSlice(), config)
	}
	return n.mapItems(config, func(key, item cty.Value) cty.Value {
		switch {
		case n.shape == schema.Object:
			return n.proposed(prior, item)
		case prior.HasIndex(key).True():
			return n.proposed(prior.Index(key), item)
		default:
			return item
		}
	})
}

// proposedSet gives each configured item the prior one that it could have become, if there is one.
func (n nestedBlock) proposedSet(spare []cty.Value, config cty.Value) cty.Value {
	return n.mapItems(config, func(_, item cty.Value) cty.Value {
		i := slices.IndexFunc(spare, func(prior cty.Value) bool { return n.proposed(prior, item).RawEquals(prior) })
		if i < 0 {
			return item
		}
		prior := spare[i]
		spare = slices.Delete(spare, i, i+1)
		return prior
	})
}

// mapItems replaces each item of a block, whatever its shape.
func (n nestedBlock) mapItems(items cty.Value, change func(key, item cty.Value) cty.Value) cty.Value {
	switch {
	case !hasMembers(items):
		return items
	case n.shape == schema.Object:
		return change(cty.NilVal, items)
	case n.shape == schema.Map:
		changed := map[string]cty.Value{}
		for key, item := range items.Elements() {
			changed[key.AsString()] = change(key, item)
		}
		return cty.MapVal(changed)
	}
	var changed []cty.Value
	for key, item := range items.Elements() {
		changed = append(changed, change(key, item))
	}
	if n.shape == schema.Set {
		return cty.SetVal(changed)
	}
	return cty.ListVal(changed)
}

func hasMembers(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.LengthInt() > 0 }

// configWith returns a configuration that sets only some top-level strings.
func (s *Schema) configWith(settings map[string]string) cty.Value {
	members := map[string]cty.Value{}
	for name, t := range s.Type.AttributeTypes() {
		members[name] = cty.NullVal(t)
		if t == cty.String && settings[name] != "" {
			members[name] = cty.StringVal(settings[name])
		}
	}
	return s.block.arguments(cty.ObjectVal(members))
}
