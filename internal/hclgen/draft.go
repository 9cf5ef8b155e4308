package hclgen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/live/flatten"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// draft is one resource on its way to code.
type draft struct {
	catalog.Draft
	// name is that of its block.
	name string
	// live is all that the provider reads of it, computed attributes too.
	live value.Value
	// unmasked is set once the code passes a secret through nonsensitive().
	unmasked bool
}

func newDraft(o catalog.Object, name string, provider schema.Provider) *draft {
	t := o.ID.Type
	d := &draft{name: name, Draft: catalog.Draft{Object: o, Provider: provider, Schema: provider.Schema(t.Name)}}
	d.live = flatten.Object(o, d.Schema.Has)
	d.Values = d.live
	// A provider with default labels adds this one by itself, and one with no labels at all cannot.
	if t.DefaultLabels && (d.Schema.Has("terraform_labels") || !d.Schema.Has(t.Labels)) {
		d.DropKeys(t.Labels, func(key string) bool { return key == catalog.AttributionLabel })
	}
	if t.Code.Tidy != nil {
		t.Code.Tidy(&d.Draft)
	}
	d.remarkOnNewerSettings(t.Schema(), d.Values)
	d.Values = d.arguments(d.Schema, d.Values)
	d.settleConflicts()
	d.settleCompanions()
	if t.Code.Settle != nil {
		t.Code.Settle(&d.Draft)
	}
	d.checkRequired()
	return d
}

// checkRequired finds a resource that lacks an argument without which the provider refuses it.
func (d *draft) checkRequired() {
	for _, field := range d.Schema.Fields {
		missing := field.Required && !d.At(field.Name).Exists() && !d.ID.Type.IsInID(field.Path)
		if missing && d.Unplannable == "" {
			d.Unplannable = "it requires " + field.Name + ", for which the API reports no value that it accepts"
		}
	}
}

func (d *draft) address() string { return d.ID.Type.Name + "." + d.name }

func (d *draft) attribute(field *schema.Field) *catalog.Attribute {
	return d.ID.Type.Attribute(field.Path)
}

// providerName is the major version, unless a later release of it has more arguments.
func (d *draft) providerName() string {
	if d.Provider.Major == schema.Newest().Major {
		return d.Provider.Release
	}
	return strconv.Itoa(d.Provider.Major)
}

func (d *draft) remarkOnNewerSettings(newest *schema.Field, item value.Value) {
	for _, m := range item.Members() {
		field := newest.Find(m.Name)
		switch {
		case field == nil || d.attribute(field).Retired != "":
		case !d.Schema.Has(field.Path):
			if field.Chosen(m.Value) {
				const remark = "%s is set live, but provider %s has no such argument."
				d.Remark(newest.Path, fmt.Sprintf(remark, field.Name, d.providerName()))
			}
		case field.IsBlock():
			for _, inner := range m.Value.Items() {
				d.remarkOnNewerSettings(field, inner)
			}
		}
	}
}

// arguments returns what a configuration must say of one item of a block for the plan to be clean.
// It returns nothing if the provider would refuse any block that it could write.
func (d *draft) arguments(block *schema.Field, item value.Value) value.Value {
	var members []value.Member
	for _, field := range block.Fields {
		if !field.Settable() || d.ID.Type.IsInID(field.Path) {
			continue
		}
		live := item.Get(field.Name)
		var argument value.Value
		if field.IsBlock() {
			argument = d.blockArgument(field, live)
		} else {
			argument = d.attributeArgument(field, live)
		}
		if argument.Exists() {
			members = append(members, value.Member{Name: field.Name, Value: argument})
		} else if field.Required && block != d.Schema {
			return value.Value{}
		}
	}
	arguments := value.NewObject(members...)
	for _, group := range block.OneOf {
		if arguments.Exists() {
			arguments = d.withOneOf(group, arguments)
		}
	}
	return arguments
}

func (d *draft) attributeArgument(field *schema.Field, live value.Value) value.Value {
	explicit := d.attribute(field).Explicit && live.IsSet()
	isNeverRead := live.Kind() == value.Unknown && live.Doubt() == value.NeverRead
	isUnspecified := strings.HasSuffix(live.Text(), "UNSPECIFIED")
	switch {
	case isNeverRead && (!field.Required || !strings.Contains(field.Path, ".")):
		return value.Value{}
	case field.Deprecated && field.Computed, value.Equal(live, field.Default) && !explicit && !field.Required:
		return value.Value{}
	case isUnspecified && !field.Required && (field.Computed || d.attribute(field).EmptyIsUnset):
		return value.Value{}
	case live.IsEmpty() && d.attribute(field).EmptyIsUnset:
		return value.Value{}
	case !d.ID.Type.Accepts(field, live):
		if !field.Computed && !field.Required && (field.Default.Exists() || !live.IsEmpty()) {
			d.Ignore(field.Path, refusal(field, live))
		}
		return value.Value{}
	case live.IsEmpty():
		return field.Zero()
	default:
		return live
	}
}

func refusal(field *schema.Field, live value.Value) string {
	if live.IsEmpty() {
		const why = "The API reports no %s, and the provider would plan its default, %s."
		return fmt.Sprintf(why, field.Name, field.Default)
	}
	return fmt.Sprintf("The provider does not accept the live %s, %s.", field.Name, live)
}

func (d *draft) blockArgument(block *schema.Field, live value.Value) value.Value {
	var items []value.Value
	for _, item := range live.Items() {
		ignored := len(d.Ignored)
		arguments := d.arguments(block, item)
		switch {
		case !arguments.Exists():
			d.Ignored = d.Ignored[:ignored]
			if !block.Computed && !block.Required && !d.attribute(block).OffIsAbsent {
				d.Ignore(block.Path, "The provider would refuse the live "+block.Name+
					": a required argument is empty, or has a value that it does not accept.")
			}
		case d.saysNothing(block, arguments):
			d.Ignored = d.Ignored[:ignored]
		default:
			items = append(items, arguments)
		}
	}
	if block.Shape == schema.Set {
		items = inKeyOrder(items)
	}
	if len(items) == 0 {
		return value.Value{}
	}
	return value.NewList(items...)
}

// inKeyOrder sorts a set's items by what names them, so that the API's order does not show in the code.
func inKeyOrder(items []value.Value) []value.Value {
	return slices.SortedStableFunc(slices.Values(items), func(a, b value.Value) int {
		return cmp.Or(strings.Compare(sortKey(a), sortKey(b)), strings.Compare(a.String(), b.String()))
	})
}

func sortKey(item value.Value) string {
	for _, name := range leadingArguments {
		key := item.Get(name)
		if key.Kind() == value.Number {
			return fmt.Sprintf("%020s", key.Text())
		}
		if key.Kind() == value.String {
			return key.Text()
		}
	}
	return item.String()
}

// saysNothing reports whether a block can be left out with no effect on this plan or on a new resource.
func (d *draft) saysNothing(block *schema.Field, arguments value.Value) bool {
	return (block.Computed || d.attribute(block).OffIsAbsent) && !block.Required && !d.matters(block, arguments)
}

func (d *draft) matters(block *schema.Field, arguments value.Value) bool {
	return d.attribute(block).Explicit || slices.ContainsFunc(arguments.Members(), func(m value.Member) bool {
		field := block.Find(m.Name)
		if field.IsBlock() {
			return slices.ContainsFunc(m.Value.Items(), func(item value.Value) bool { return d.matters(field, item) })
		}
		return d.attribute(field).Explicit || !isDefault(field, m.Value)
	})
}

func isDefault(field *schema.Field, v value.Value) bool {
	if field.Default.Exists() {
		return value.Equal(v, field.Default)
	}
	return v.IsEmpty() || strings.HasSuffix(v.Text(), "UNSPECIFIED")
}

// withOneOf spells out a default where the provider refuses a block that has none of certain arguments.
func (d *draft) withOneOf(group []string, arguments value.Value) value.Value {
	var candidates []*schema.Field
	for _, path := range group {
		field := d.Schema.Find(path)
		if field != nil && field.Settable() {
			if arguments.Get(field.Name).Exists() {
				return arguments
			}
			candidates = append(candidates, field)
		}
	}
	for _, wanted := range []func(*schema.Field) bool{
		func(f *schema.Field) bool { return f.Default.Exists() },
		func(f *schema.Field) bool { return f.Element == schema.Bool },
		func(f *schema.Field) bool { return !f.IsBlock() && !f.RefusesEmpty },
	} {
		i := slices.IndexFunc(candidates, wanted)
		if i >= 0 && candidates[i].Default.Exists() {
			return arguments.With(candidates[i].Name, candidates[i].Default)
		}
		if i >= 0 {
			return arguments.With(candidates[i].Name, candidates[i].Zero())
		}
	}
	if len(candidates) > 0 {
		return value.Value{}
	}
	return arguments
}

// settleConflicts drops one of each pair of arguments that exclude each other: the one that the
// provider can compute or that is off, or else the one whose schema declares the conflict.
func (d *draft) settleConflicts() {
	d.Schema.Walk(func(field *schema.Field) bool {
		for _, path := range field.Conflicts {
			if d.At(field.Path).Exists() && d.At(path).Exists() {
				loser, other := field, d.Schema.Find(path)
				if !d.dispensable(field) && d.dispensable(other) {
					loser = other
				}
				if !d.dispensable(loser) {
					d.Ignore(loser.Path, "The provider does not accept "+field.Name+" together with "+other.Name+".")
				}
				d.Drop(loser.Path)
				d.dropEmptiedParent(loser)
			}
		}
		return d.At(field.Path).Exists()
	})
}

// settleCompanions is for an argument that the provider takes only with another, which is not set live.
func (d *draft) settleCompanions() {
	d.Schema.Walk(func(field *schema.Field) bool {
		for _, path := range field.RequiredWith {
			other := d.Schema.Find(path)
			switch {
			case !d.At(field.Path).Exists() || d.At(path).Exists():
			case !other.IsBlock() && other.Accepts(other.Zero()):
				d.Set(path, other.Zero())
			default:
				d.Drop(field.Path)
				d.Ignore(field.Path, "The provider does not accept "+field.Name+" without "+other.Name+".")
			}
		}
		return d.At(field.Path).Exists()
	})
}

func (d *draft) dropEmptiedParent(field *schema.Field) {
	parent := d.Schema.Find(value.Above(field.Path))
	if parent != nil && d.saysNothing(parent, d.At(parent.Path).First()) {
		d.Drop(parent.Path)
	}
}

func (d *draft) dispensable(field *schema.Field) bool {
	return field.Computed || d.At(field.Path).IsEmpty() && !field.Default.Exists()
}
