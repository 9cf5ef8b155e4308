package hclgen

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/readers"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// style is what a type's code needs beyond its schema. Each family's file registers its own.
type style struct {
	// tidy takes out what must not be pinned or is said twice, before the schema decides on the rest.
	tidy func(*draft)
	// settle has the last word, once it is known which arguments are written.
	settle func(*draft)
	// explicit are written even at their default, or when the API says they are off: the default
	// is about to change, or a new resource would have them on.
	explicit []string
	// optional are the blocks that the provider takes for absent while all in them is off.
	optional []string
	// lenient are the attributes for which the provider takes an UNSPECIFIED or empty value for unset.
	lenient []string
	// credentials are the attributes whose entries are checked, by name and value, for secrets.
	credentials []string
}

var styles = map[resource.Type]*style{}

// draft is one resource on its way to code.
type draft struct {
	readers.Object
	*style
	name     string
	provider schema.Provider
	schema   *schema.Field
	// values are the live ones at first, and in the end the arguments to write.
	values value.Value

	remarks []remark
	ignored []remark
	// unplannable says why the provider would fail any plan that has the resource, whatever its code.
	unplannable string
	// unmasked is set once the code passes a secret through nonsensitive().
	unmasked bool
}

// remark is a comment at a dotted path; "" is the top of the resource.
type remark struct {
	path, text string
	// key narrows an ignored map to one entry.
	key string
	// routine keeps it out of the closing summary.
	routine bool
}

func newDraft(o readers.Object, name string, provider schema.Provider) *draft {
	d := &draft{Object: o, style: styles[o.ID.Type], name: name, provider: provider, schema: provider.Schema(string(o.ID.Type))}
	d.values = o.Flatten(d.schema.Has)
	if d.tidy != nil {
		d.tidy(d)
	}
	d.remarkOnNewerSettings(schema.Of(o.ID.Type), d.values)
	d.values = d.arguments(d.schema, d.values)
	d.settleConflicts()
	if d.settle != nil {
		d.settle(d)
	}
	d.checkRequired()
	return d
}

// checkRequired finds a resource that lacks an argument without which the provider refuses it.
func (d *draft) checkRequired() {
	info := d.ID.Type.Info()
	identity := []string{"name", "project", info.ParentAttribute, info.Location}
	for _, field := range d.schema.Fields {
		missing := field.Required && !d.at(field.Name).Exists() && !slices.Contains(identity, field.Name)
		if missing && d.unplannable == "" {
			d.unplannable = "it requires " + field.Name + ", for which the API reports no value that it accepts"
		}
	}
}

func (d *draft) address() string { return string(d.ID.Type) + "." + d.name }

func (d *draft) at(path string) value.Value { return d.values.At(path) }

func (d *draft) set(path string, to value.Value) { d.values = d.values.With(path, to) }

func (d *draft) drop(paths ...string) { d.values = d.values.Without(paths...) }

// dropKeys takes entries out of a map.
func (d *draft) dropKeys(path string, unwanted func(key string) bool) {
	if entries := d.at(path).Members(); len(entries) > 0 {
		d.set(path, value.NewObject(slices.DeleteFunc(slices.Clone(entries), func(m value.Member) bool { return unwanted(m.Name) })...))
	}
}

func (d *draft) remark(path, text string) {
	d.remarks = append(d.remarks, remark{path: path, text: text})
}

// ignore is the last resort, for a live value that no configuration can match.
func (d *draft) ignore(field *schema.Field, why string) {
	if !slices.ContainsFunc(d.ignored, func(r remark) bool { return r.path == field.Path }) {
		d.ignored = append(d.ignored, remark{path: field.Path, text: why})
	}
}

// dropAttribution leaves out the label that providers with terraform_labels add by themselves.
func (d *draft) dropAttribution(path string) {
	d.dropKeys(path, func(key string) bool { return key == "goog-terraform-provisioned" && d.schema.Has("terraform_labels") })
}

func (d *draft) remarkOnNewerSettings(newest *schema.Field, item value.Value) {
	for _, m := range item.Members() {
		switch field := newest.Find(m.Name); {
		case !d.schema.Has(field.Path):
			if field.Chosen(m.Value) {
				d.remark(newest.Path, fmt.Sprintf("%s is set live, but provider %d has no such argument.", field.Name, d.provider.Major))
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
		if !field.Settable() {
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
		} else if field.Required && block != d.schema {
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
	explicit := slices.Contains(d.explicit, field.Path) && live.IsSet()
	switch {
	case live.Kind() == value.Unknown && live.WhyUnknown() == "" && (!field.Required || !strings.Contains(field.Path, ".")):
		return value.Value{}
	case field.Deprecated && field.Computed, value.Equal(live, field.Default) && !explicit && !field.Required:
		return value.Value{}
	case strings.HasSuffix(live.Text(), "UNSPECIFIED") && !field.Required && (field.Computed || slices.Contains(d.lenient, field.Path)):
		return value.Value{}
	case live.IsEmpty() && slices.Contains(d.lenient, field.Path):
		return value.Value{}
	case !field.Accepts(live):
		if !field.Computed && !field.Required && (field.Default.Exists() || !live.IsEmpty()) {
			d.ignore(field, refusal(field, live))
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
		return fmt.Sprintf("The API reports no %s, and the provider would plan its default, %s.", field.Name, field.Default)
	}
	return fmt.Sprintf("The provider does not accept the live %s, %s.", field.Name, live)
}

func (d *draft) blockArgument(block *schema.Field, live value.Value) value.Value {
	var items []value.Value
	for _, item := range live.Items() {
		ignored := len(d.ignored)
		arguments := d.arguments(block, item)
		switch {
		case !arguments.Exists():
			if d.ignored = d.ignored[:ignored]; !block.Computed && !block.Required && !slices.Contains(d.optional, block.Path) {
				d.ignore(block, fmt.Sprintf("The provider would refuse the live %s: a required argument is empty, or has a value that it does not accept.", block.Name))
			}
		case d.saysNothing(block, arguments):
			d.ignored = d.ignored[:ignored]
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
	return slices.SortedStableFunc(slices.Values(items), func(a, b value.Value) int { return strings.Compare(sortKey(a), sortKey(b)) })
}

func sortKey(item value.Value) string {
	for _, name := range leadingArguments {
		if key := item.Get(name); key.Kind() == value.Number {
			return fmt.Sprintf("%020s", key.Text())
		} else if key.Kind() == value.String {
			return key.Text()
		}
	}
	return item.String()
}

// saysNothing reports whether a block can be left out with no effect on this plan or on a new resource.
func (d *draft) saysNothing(block *schema.Field, arguments value.Value) bool {
	return (block.Computed || slices.Contains(d.optional, block.Path)) && !block.Required && !d.matters(block, arguments)
}

func (d *draft) matters(block *schema.Field, arguments value.Value) bool {
	return slices.Contains(d.explicit, block.Path) || slices.ContainsFunc(arguments.Members(), func(m value.Member) bool {
		field := block.Find(m.Name)
		if field.IsBlock() {
			return slices.ContainsFunc(m.Value.Items(), func(item value.Value) bool { return d.matters(field, item) })
		}
		blank := m.Value.IsEmpty() || strings.HasSuffix(m.Value.Text(), "UNSPECIFIED")
		return field.Default.Exists() && !value.Equal(m.Value, field.Default) || !field.Default.Exists() && !blank ||
			slices.Contains(d.explicit, field.Path)
	})
}

// withOneOf spells out a default where the provider refuses a block that has none of certain arguments.
func (d *draft) withOneOf(group []string, arguments value.Value) value.Value {
	var candidates []*schema.Field
	for _, path := range group {
		if field := d.schema.Find(path); field != nil && field.Settable() {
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
		if i := slices.IndexFunc(candidates, wanted); i >= 0 && candidates[i].Default.Exists() {
			return arguments.With(candidates[i].Name, candidates[i].Default)
		} else if i >= 0 {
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
	d.schema.Walk(func(field *schema.Field) bool {
		for _, path := range field.Conflicts {
			if other := d.schema.Find(path); d.at(field.Path).Exists() && d.at(path).Exists() {
				loser := field
				if !d.dispensable(field) && d.dispensable(other) {
					loser = other
				}
				if !d.dispensable(loser) {
					d.ignore(loser, fmt.Sprintf("The provider does not accept %s together with %s.", field.Name, other.Name))
				}
				d.drop(loser.Path)
				d.dropEmptiedParent(loser)
			}
		}
		return d.at(field.Path).Exists()
	})
}

func (d *draft) dropEmptiedParent(field *schema.Field) {
	if parent := d.schema.Find(parentPath(field.Path)); parent != nil && d.saysNothing(parent, d.at(parent.Path).First()) {
		d.drop(parent.Path)
	}
}

func parentPath(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

func (d *draft) dispensable(field *schema.Field) bool {
	return field.Computed || d.at(field.Path).IsEmpty() && !field.Default.Exists()
}
