package hclgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Extent says how much of a live item is to be written.
type Extent uint8

const (
	// Whole is all that a new resource would need to be the same.
	Whole Extent = iota
	// Uncomputed leaves to the cloud what the provider lets it decide.
	Uncomputed
	// onlyRequired is the least that the provider accepts.
	onlyRequired
)

// Chooser decides which arguments stand for live values, so that the provider accepts the code.
type Chooser struct {
	Type *catalog.Type
	// Schema is the type's, in the provider that the code is for.
	Schema *schema.Field
	Extent Extent
	// Always is the dotted path of a field that is written even if it is computed, or has its default.
	Always string

	// isForImport takes a value that was not read for empty, as an import does.
	isForImport bool
	// isForReport takes a required secret for hidden, even if it was not read.
	isForReport bool
	omissions   []omission
}

// omission is a value that is not written, since the provider would refuse it.
type omission struct {
	path, why string
	// showsInPlan is set if a plan of the code would change the value.
	showsInPlan bool
}

func (c *Chooser) omit(field *schema.Field, showsInPlan bool, why string) {
	c.omissions = append(c.omissions, omission{field.Path, why, showsInPlan})
}

func (c *Chooser) attribute(field *schema.Field) *catalog.Attribute {
	return c.Type.Attribute(field.Path)
}

// Arguments returns what code must say of one live item of a block, or of the resource if block is the Schema.
// It returns nothing if the provider would refuse any block that could be written.
func (c *Chooser) Arguments(block *schema.Field, live value.Value) value.Value {
	var members []value.Member
	for _, field := range block.Fields {
		if !c.wants(field) {
			continue
		}
		if argument := c.argument(field, memberOf(live, field.Name)); argument.Exists() {
			members = append(members, value.Member{Name: field.Name, Value: argument})
		}
	}
	return c.mended(block, value.NewObject(members...), live)
}

func (c *Chooser) wants(field *schema.Field) bool {
	switch {
	case !field.Settable() || c.Type.IsInID(field.Path):
		return false
	case field.Required || value.Within(c.Always, field.Path):
		return true
	case field.Computed:
		return c.Extent == Whole
	default:
		return c.Extent != onlyRequired
	}
}

// argument returns what to write for a field, or nothing.
func (c *Chooser) argument(field *schema.Field, live value.Value) value.Value {
	isRequiredSecret := field.Required && field.Sensitive
	switch {
	case field.IsBlock():
		return c.blockArgument(field, live)
	case c.isForReport && isRequiredSecret:
		return masked
	case live.Kind() == value.Unknown && !c.isForImport:
		return value.Value{}
	case field.Path == c.Always:
		return c.spelledOut(field, live)
	case c.goesWithoutSaying(field, live):
		return value.Value{}
	default:
		return c.accepted(field, live)
	}
}

// goesWithoutSaying reports whether an attribute is left out whatever the provider would think of its value.
func (c *Chooser) goesWithoutSaying(field *schema.Field, live value.Value) bool {
	attribute := c.attribute(field)
	isNeverRead := live.Kind() == value.Unknown && live.Doubt() == value.NeverRead
	isRequiredInBlock := field.Required && strings.Contains(field.Path, ".")
	switch {
	case isNeverRead && !isRequiredInBlock,
		field.Deprecated && field.Computed,
		live.IsEmpty() && attribute.EmptyIsUnset:
		return true
	case field.Required:
		return false
	case isUnspecified(live) && field.Computed, isUnspecified(live) && attribute.EmptyIsUnset:
		return true
	default:
		isExplicit := attribute.Explicit && live.IsSet()
		return value.Equal(live, field.Default) && !isExplicit
	}
}

// accepted returns an attribute's value as code has it, or nothing if the provider would refuse that.
func (c *Chooser) accepted(field *schema.Field, v value.Value) value.Value {
	if !holdsMask(v) && !c.Type.Accepts(field, v) {
		isPlannedAsWritten := !field.Computed && !field.Required
		differsFromUnset := field.Default.Exists() || !v.IsEmpty()
		c.omit(field, isPlannedAsWritten && differsFromUnset, refusal(field, v))
		return value.Value{}
	}
	if v.IsEmpty() {
		return field.Zero()
	}
	return v
}

// spelledOut is like accepted, but has null for an empty value where that does the same and is safer.
func (c *Chooser) spelledOut(field *schema.Field, v value.Value) value.Value {
	nullEmpties := !field.Required && !field.Computed && !field.Default.Exists()
	isNullSafer := !v.IsSet() || field.RefusesEmpty || len(field.Conflicts)+len(field.RequiredWith) > 0
	if v.IsEmpty() && nullEmpties && isNullSafer {
		return value.NewNull()
	}
	return c.accepted(field, v)
}

func refusal(field *schema.Field, v value.Value) string {
	switch {
	case !v.IsEmpty():
		return fmt.Sprintf("The provider does not accept %s for %s.", v, field.Name)
	case field.Default.Exists():
		const why = "The provider does not accept an empty %s, and would plan its default, %s."
		return fmt.Sprintf(why, field.Name, field.Default)
	default:
		return "The provider does not accept an empty " + field.Name + "."
	}
}

func (c *Chooser) blockArgument(block *schema.Field, live value.Value) value.Value {
	liveItems := block.Items(live)
	if isMask(live) {
		liveItems = []value.Value{live}
	}
	var items []value.Value
	var entries []value.Member
	for i, item := range liveItems {
		omitted := len(c.omissions)
		arguments := c.Arguments(block, item)
		switch {
		case !arguments.Exists():
			c.omissions = c.omissions[:omitted]
			c.omitBlock(block)
		case c.saysNothing(block, arguments):
			c.omissions = c.omissions[:omitted]
		case block.Shape == schema.Map && !isMask(live):
			entries = append(entries, value.Member{Name: live.Members()[i].Name, Value: arguments})
		default:
			items = append(items, arguments)
		}
	}
	switch {
	case len(entries) > 0:
		return value.NewObject(entries...)
	case len(items) == 0:
		return value.Value{}
	case block.Shape == schema.Object:
		return items[0]
	case block.Shape == schema.Set:
		return value.NewList(inKeyOrder(items)...)
	default:
		return value.NewList(items...)
	}
}

func (c *Chooser) omitBlock(block *schema.Field) {
	showsInPlan := !block.Computed && !block.Required && !c.attribute(block).OffIsAbsent
	c.omit(block, showsInPlan, "The provider would refuse the "+block.Name+
		" block: a required argument is empty, or has a value that it does not accept.")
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
func (c *Chooser) saysNothing(block *schema.Field, arguments value.Value) bool {
	mayBeLeftOut := block.Computed || c.attribute(block).OffIsAbsent
	isNeeded := block.Required || value.Within(c.Always, block.Path)
	return mayBeLeftOut && !isNeeded && !c.matters(block, arguments)
}

func (c *Chooser) matters(block *schema.Field, arguments value.Value) bool {
	return c.attribute(block).Explicit || slices.ContainsFunc(arguments.Members(), func(m value.Member) bool {
		field := block.Find(m.Name)
		if !field.IsBlock() {
			return c.attribute(field).Explicit || !isDefault(field, m.Value)
		}
		return slices.ContainsFunc(field.Items(m.Value), func(item value.Value) bool { return c.matters(field, item) })
	})
}

func isDefault(field *schema.Field, v value.Value) bool {
	if field.Default.Exists() {
		return value.Equal(v, field.Default)
	}
	return v.IsEmpty() || isUnspecified(v)
}

func isUnspecified(v value.Value) bool { return strings.HasSuffix(v.Text(), "UNSPECIFIED") }

// masked stands for a value, or a whole block, that a report may not show.
var masked = value.NewString(secret.Mask)

func isMask(v value.Value) bool    { return strings.Contains(v.Text(), secret.Mask) }
func holdsMask(v value.Value) bool { return v.Contains(isMask) }

// memberOf returns the value at a dotted path of an item. All that is in a masked item is masked.
func memberOf(item value.Value, path string) value.Value {
	if isMask(item) {
		return masked
	}
	return item.At(path)
}
