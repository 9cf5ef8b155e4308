package diverge

import (
	"slices"
	"strconv"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/drift"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

func isLeftToTheCloud(v value.Value) bool {
	return v.Kind() == value.Unknown && v.Doubt() == value.Omitted
}

func isUnevaluated(v value.Value) bool {
	return v.Kind() == value.Unknown && v.Doubt() == value.Unavailable
}

// shaper brings evaluated arguments into the schema's shape, with what leaving one out stands for.
type shaper struct {
	*catalog.Type
	// known counts the arguments that the code sets to known values, and unknown has the paths of the others.
	known   int
	unknown []string
	// doubtsDefaults is set under a major version of the provider that we do not know.
	doubtsDefaults bool
}

// item shapes one item of a block. block is of the state's own provider, whose defaults apply.
func (s *shaper) item(block *schema.Field, arguments value.Value) value.Value {
	members := make([]value.Member, len(block.Fields))
	for i, field := range block.Fields {
		members[i] = value.Member{Name: field.Name, Value: s.argument(field, arguments)}
	}
	return value.NewObject(members...)
}

// argument shapes one field of an item. The definition has the last word on it.
func (s *shaper) argument(field *schema.Field, item value.Value) value.Value {
	written, plan := item.Get(field.Name), s.Attribute(field.Path).Planned
	shaped := s.field(field, written)
	isDefaultInDoubt := s.doubtsDefaults && !written.IsSet()
	if plan == nil || isUnevaluated(shaped) || isDefaultInDoubt {
		return shaped
	}
	planned := plan(typed(field, written), item)
	if planned.Exists() {
		return planned
	}
	return shaped
}

func (s *shaper) field(field *schema.Field, written value.Value) value.Value {
	hasUnknownDefault := field.Unprobed && !field.Default.Exists()
	mayBeComputed := field.Computed || hasUnknownDefault
	switch {
	case !field.Settable() || s.Attribute(field.Path).Never != "":
		return value.Unread()
	case written.Kind() == value.Unknown:
		s.unknown = append(s.unknown, field.Path)
		return eval.Unevaluated
	case field.IsBlock() && written.Kind() == value.List: // `= []` means none
		return s.block(field, written)
	case s.doubtsDefaults && !written.IsSet():
		return catalog.LeftToTheCloud
	case !isSaid(field, written) && mayBeComputed:
		return catalog.LeftToTheCloud
	case !written.IsSet() && field.Default.Exists():
		return field.Default
	case !written.IsSet() || field.IsBlock():
		return value.NewNull()
	case field.Shape != schema.Map && !written.IsWhollyKnown():
		s.unknown = append(s.unknown, field.Path)
		return eval.Unevaluated
	case !written.IsWhollyKnown(): // the map's other entries are still compared
		s.unknown = append(s.unknown, field.Path)
		return typed(field, written)
	default:
		s.known++
		return typed(field, written)
	}
}

// isSaid takes an empty string or collection for none, as the provider does where it would compute one.
func isSaid(field *schema.Field, written value.Value) bool {
	isFalseOrZero := written.IsSet() && field.Shape == schema.Scalar && written.Text() != ""
	return !written.IsEmpty() || isFalseOrZero
}

func (s *shaper) block(field *schema.Field, written value.Value) value.Value {
	key := s.Attribute(field.Path).Key
	cannotBePaired := func(item value.Value) bool {
		hasUnknownKey := key != "" && item.Get(key).Kind() == value.Unknown
		return item.Kind() != value.Object || hasUnknownKey
	}
	if slices.ContainsFunc(written.Items(), cannotBePaired) {
		s.unknown = append(s.unknown, field.Path)
		return eval.Unevaluated
	}
	return written.Map(func(item value.Value) value.Value { return s.item(field, item) })
}

// typed converts as Terraform does, which takes "60" for a number and 60 for a string. The provider drops nulls.
func typed(field *schema.Field, v value.Value) value.Value {
	switch {
	case v.Kind() == value.List:
		return v.Filter(value.Value.IsSet).Map(func(item value.Value) value.Value { return typed(field, item) })
	case v.Kind() == value.Object:
		entries := slices.DeleteFunc(slices.Clone(v.Members()), func(m value.Member) bool {
			return m.Value.Kind() == value.Null
		})
		for i := range entries {
			entries[i].Value = typed(field, entries[i].Value)
		}
		return value.NewObject(entries...)
	case !v.IsSet():
	case field.Element == schema.String:
		return value.NewString(v.Text())
	case field.Element == schema.Number:
		if number, ok := value.ParseNumber(v.Text()); ok {
			return number
		}
	case field.Element == schema.Bool:
		if flag, err := strconv.ParseBool(v.Text()); err == nil {
			return value.NewBool(flag)
		}
	}
	return v
}

// configured returns what the code asks for, in the shape of the values that the result compared.
func (r *compared) configured(s *shaper, instance *eval.Instance) value.Value {
	if r.ReadBy == drift.ByProvider {
		return r.configuredByPlan(s, instance)
	}
	t, root := r.ID.Type, r.Writer()
	s.doubtsDefaults = schema.IsUnknownMajor(instance.ProviderVersion())
	var members []value.Member
	for _, field := range root.Fields {
		shaped, state := s.argument(field, instance.Arguments), r.Values.Want.Get(field.Name)
		switch {
		case !state.Exists():
			continue
		case state.Kind() == value.Unknown || r.SetBy[field.Name] != "":
			shaped = value.Unread()
		case t.Attribute(field.Path).Never != "" && field.Element == schema.Bool: // rules may ask for it
			shaped = typed(field, instance.Arguments.Get(field.Name))
		case field.Name == "terraform_labels":
			shaped = typed(field, instance.Provider().Get("default_labels"))
		case t.Inline(field.Path) != nil:
			shaped = r.inlineItems(s, field, shaped, instance.Arguments)
		}
		members = append(members, value.Member{Name: field.Name, Value: shaped})
	}
	return value.NewObject(members...)
}

// inlineItems keeps the items that are the resource's own to compare, and fills in one that a shorthand sets up.
func (r *compared) inlineItems(s *shaper, field *schema.Field, shaped, arguments value.Value) value.Value {
	attribute, own := r.ID.Type.Attribute(field.Path), r.Values.Want.Get(field.Name)
	has := func(items, item value.Value) bool {
		isIt := func(other value.Value) bool { return attribute.ItemKey(other) == attribute.ItemKey(item) }
		return slices.ContainsFunc(items.Items(), isIt)
	}
	if shaped.Kind() == value.List {
		return shaped.Filter(func(item value.Value) bool {
			if has(own, item) {
				return true
			}
			return len(own.Items()) > 0 && !has(r.Stored.Get(field.Name), item)
		})
	}
	if !isLeftToTheCloud(shaped) {
		return shaped
	}
	return own.Map(func(item value.Value) value.Value {
		members := make([]value.Member, len(field.Fields))
		for i, inner := range field.Fields {
			members[i] = value.Member{Name: inner.Name, Value: catalog.LeftToTheCloud}
			path := value.Path{{Name: field.Name, Key: value.NewString(attribute.ItemKey(item))}, {Name: inner.Name}}
			if _, ok := r.ID.Type.ShortPath(path); ok {
				members[i].Value = s.field(inner, arguments.Get(inner.Name))
			}
		}
		return value.NewObject(members...).With(attribute.Key, item.Get(attribute.Key))
	})
}
