// Package schema holds the Google provider's schemas.
//
// The files under data/ come from the real provider (make schemas). Besides what `terraform
// providers schema` prints, they have what the provider shows only when asked to validate or
// plan: defaults, conflicts, refused values and what forces replacement.
package schema

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
)

// Shape says whether a field holds one value or many.
type Shape string

// The shapes of a Field. A state spells them so:
//
//	Scalar     the value, or null
//	List, Set  an array, of objects for a block. So is a block of at most one item, unless it is an Object
//	Map        an object by key, of objects for a block
//	Object     the block's one item itself, with no array around it, or null
const (
	Scalar Shape = ""
	List   Shape = "list"
	Set    Shape = "set"
	Map    Shape = "map"
	Object Shape = "object"
)

// Element is the type of a field's value, or of each of its values.
type Element string

// The element types.
const (
	String Element = "string"
	Number Element = "number"
	Bool   Element = "bool"
	// Block is anything that has fields: a nested block, an object, or an attribute with nested attributes.
	Block Element = "block"
	// Other is a collection inside a collection, or a value of any type.
	Other Element = "other"
)

// Field is an attribute, a block, or a whole resource.
type Field struct {
	Name    string  `json:"name"`
	Element Element `json:"element"`
	Shape   Shape   `json:"shape,omitzero"`
	// Single marks a block of at most one item.
	Single bool `json:"single,omitzero"`
	// Assigned marks a block that code can write only as `name = …`.
	Assigned bool `json:"assigned,omitzero"`
	// MinItems and MaxItems are 0 where there is no bound, or where Single or a block's Required says it.
	MinItems int `json:"min_items,omitzero"`
	MaxItems int `json:"max_items,omitzero"`

	Required   bool `json:"required,omitzero"`
	Optional   bool `json:"optional,omitzero"`
	Computed   bool `json:"computed,omitzero"`
	Sensitive  bool `json:"sensitive,omitzero"`
	Deprecated bool `json:"deprecated,omitzero"`
	// WriteOnly marks an argument that a state has as null, whatever the code says.
	WriteOnly bool `json:"write_only,omitzero"`

	// ForceNew on a block is about adding or removing an item.
	ForceNew bool        `json:"force_new,omitzero"`
	Default  value.Value `json:"default,omitzero"`
	// Unprobed marks a field of which the provider planned no change that was tried.
	// ForceNew and Default may then be missing, and so may Computed for a block.
	Unprobed bool `json:"unprobed,omitzero"`
	// Allowed lists an enum's values. RefusesEmpty is set where "", 0 or [] does not validate.
	Allowed      []string `json:"allowed,omitempty"`
	RefusesEmpty bool     `json:"refuses_empty,omitzero"`
	// Conflicts has the paths that must not be set with this one, and RequiredWith those that must.
	Conflicts    []string `json:"conflicts,omitempty"`
	RequiredWith []string `json:"required_with,omitempty"`
	// OneOf has groups of paths. Where this block is written, at least one path of each group must be set.
	// The provider's ExactlyOneOf is such a group whose members have each other in Conflicts.
	OneOf [][]string `json:"one_of,omitempty"`

	// Fields are a block's, sorted by name. A resource's timeouts block is left out.
	Fields []*Field `json:"fields,omitempty"`
	// Path is dotted, from the resource, without indexes.
	Path string `json:"-"`
}

// IsBlock reports whether the field holds fields.
func (f *Field) IsBlock() bool { return f.Element == Block }

// Settable reports whether a configuration can set the field.
func (f *Field) Settable() bool { return f.Required || f.Optional }

// Find returns the field at a dotted path below f, or nil.
func (f *Field) Find(path string) *Field {
	for name := range strings.SplitSeq(path, ".") {
		i, found := slices.BinarySearchFunc(f.Fields, name, compareName)
		if !found {
			return nil
		}
		f = f.Fields[i]
	}
	return f
}

func compareName(f *Field, name string) int { return strings.Compare(f.Name, name) }

// Items returns the items of a block, given what a state has for it, whatever its shape.
func (f *Field) Items(stored value.Value) []value.Value {
	switch {
	case f.Shape == Object && stored.Kind() == value.Object:
		return []value.Value{stored}
	case f.Shape == Map:
		var items []value.Value
		for _, entry := range stored.Members() {
			items = append(items, entry.Value)
		}
		return items
	default:
		return stored.Items()
	}
}

// Has reports whether there is a field at the path.
func (f *Field) Has(path string) bool { return f.Find(path) != nil }

// Walk visits every field below f, blocks before their fields. It leaves a block out if visit returns false.
func (f *Field) Walk(visit func(*Field) bool) {
	for _, field := range f.Fields {
		if visit(field) {
			field.Walk(visit)
		}
	}
}

// With returns a copy of f that also has a field from another release's schema, at that field's path.
func (f *Field) With(added *Field) *Field {
	name, _, isDeeper := strings.Cut(strings.TrimPrefix(added.Path, f.Path+"."), ".")
	i, _ := slices.BinarySearchFunc(f.Fields, name, compareName)
	copied := *f
	copied.Fields = slices.Clone(f.Fields)
	if isDeeper {
		copied.Fields[i] = f.Fields[i].With(added)
	} else {
		copied.Fields = slices.Insert(copied.Fields, i, added)
	}
	return &copied
}

// SetPaths fills in Path for every field below f.
func (f *Field) SetPaths() {
	for _, field := range f.Fields {
		field.Path = value.Below(f.Path, field.Name)
		field.SetPaths()
	}
}
