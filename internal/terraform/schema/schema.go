// Package schema holds the Google provider's schemas for the supported types.
//
// The files under data/ come from the real provider (make schemas). Besides what `terraform
// providers schema` prints, they have what the provider shows only when asked to validate or
// plan: defaults, conflicts, refused values and what forces replacement.
package schema

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"driftscan/internal/value"
)

// Shape says whether a field holds one value or many.
type Shape string

// The shapes of a Field. A block is a List or a Set, even if it holds at most one item.
const (
	Scalar Shape = ""
	List   Shape = "list"
	Set    Shape = "set"
	Map    Shape = "map"
)

// Element is the type of a field's value, or of each of its values.
type Element string

// The element types.
const (
	String Element = "string"
	Number Element = "number"
	Bool   Element = "bool"
	Block  Element = "block"
)

// Field is an attribute, a block, or a whole resource.
type Field struct {
	Name    string  `json:"name"`
	Element Element `json:"element"`
	Shape   Shape   `json:"shape,omitzero"`
	Single  bool    `json:"single,omitzero"` // a block of at most one item

	Required   bool `json:"required,omitzero"`
	Optional   bool `json:"optional,omitzero"`
	Computed   bool `json:"computed,omitzero"`
	Sensitive  bool `json:"sensitive,omitzero"`
	Deprecated bool `json:"deprecated,omitzero"`

	// ForceNew on a block is about adding or removing an item.
	ForceNew bool        `json:"force_new,omitzero"`
	Default  value.Value `json:"default,omitzero"`
	// Allowed lists an enum's values. RefusesEmpty is set where "" or 0 does not validate.
	Allowed      []string `json:"allowed,omitempty"`
	RefusesEmpty bool     `json:"refuses_empty,omitzero"`
	// Conflicts has the paths that must not be set with this one. OneOf has those of which one must.
	Conflicts []string `json:"conflicts,omitempty"`
	OneOf     []string `json:"one_of,omitempty"`

	// Fields are a block's, sorted by name.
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
		i, found := slices.BinarySearchFunc(f.Fields, name, func(f *Field, name string) int { return strings.Compare(f.Name, name) })
		if !found {
			return nil
		}
		f = f.Fields[i]
	}
	return f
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

// SetPaths fills in Path for every field below f.
func (f *Field) SetPaths() {
	for _, field := range f.Fields {
		field.Path = strings.TrimPrefix(f.Path+"."+field.Name, ".")
		field.SetPaths()
	}
}

//go:embed data
var data embed.FS

var loaders sync.Map // typeInRelease -> func() *Field

// Of returns a type's schema in the newest provider that we know, or nil.
func Of[Name ~string](resourceType Name) *Field {
	return Provider{Release: Releases[0]}.Schema(string(resourceType))
}

// Schema returns a type's schema, or nil if the release lacks the type. It is decoded on first use.
func (p Provider) Schema(resourceType string) *Field {
	key := typeInRelease{resourceType, p.Release}
	load, found := loaders.Load(key)
	if !found {
		load, _ = loaders.LoadOrStore(key, sync.OnceValue(key.decode))
	}
	return load.(func() *Field)()
}

type typeInRelease struct{ resourceType, release string }

func (t typeInRelease) decode() *Field {
	content, err := data.ReadFile("data/" + t.release + "/" + t.resourceType + ".json")
	if err != nil {
		return nil
	}
	var root Field
	if err := json.Unmarshal(content, &root); err != nil {
		panic(fmt.Sprintf("embedded schema of %s: %v; run make schemas", t.resourceType, err))
	}
	root.SetPaths()
	return &root
}
