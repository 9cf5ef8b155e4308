package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// Catalog is a set of resource types.
type Catalog struct {
	// all has parents before their children.
	all         []*Type
	byName      map[string]*Type
	byAssetType map[string][]*Type
	claimants   map[string]*Claimant
	// naming has every attribute that some type's id is read from.
	naming map[string]bool
	// withReaders is set by WithPluginTypes.
	withReaders *Catalog
}

// Type is a Definition, joined with those that it names.
type Type struct {
	Definition
	Parent   *Type
	Children []*Type

	order                    int
	path, reportID, importID *template
	attributes               map[string]*Attribute
	// inline has the types that its blocks hold, by path.
	inline      map[string]*Type
	labelsField string
	// pluginSchema is set by PluginType.
	pluginSchema *schema.Field
}

// New joins definitions, in which a parent comes before its children. It panics if one names an unknown type.
func New(definitions []Definition) *Catalog {
	byName := map[string]*Type{}
	named := func(name string) *Type {
		if byName[name] == nil {
			panic(fmt.Sprintf("a definition names %s, which is not in the list of types, or comes too late", name))
		}
		return byName[name]
	}
	var all []*Type
	for i, definition := range definitions {
		t := &Type{Definition: definition, order: i, inline: map[string]*Type{}}
		if definition.Source.Parent != "" {
			t.Parent = named(definition.Source.Parent)
			t.Parent.Children = append(t.Parent.Children, t)
		}
		t.parseIdentity()
		t.addCommonAttributes()
		byName[t.Name] = t
		all = append(all, t)
	}
	for _, t := range all {
		for path, attribute := range t.Attributes {
			if attribute.Holds != "" {
				t.hold(path, named(attribute.Holds))
			}
		}
	}
	return index(all)
}

func (t *Type) parseIdentity() {
	report := cmp.Or(t.Identity.Report, t.Identity.Path)
	t.path = newTemplate(t.Identity.Path, t.namesParent())
	t.reportID = newTemplate(report, t.namesParent())
	t.importID = newTemplate(cmp.Or(t.Identity.Import, report), t.namesParent())
	t.Claimants = slices.Clone(t.Claimants)
	for i := range t.Claimants {
		claimant := &t.Claimants[i]
		claimant.target = t
		claimant.path = newTemplate(claimant.Path, t.namesParent())
	}
}

// addCommonAttributes adds what a definition need not spell out.
func (t *Type) addCommonAttributes() {
	all := Attributes{"deletion_policy": ProviderOnly}.With(t.Attributes)
	if t.Labels != "" {
		t.labelsField = cmp.Or(all[t.Labels].From, CamelCase(t.Labels))
	}
	if t.DefaultLabels {
		own := all[t.Labels]
		own.Adopted = true
		all[t.Labels] = own
		all["terraform_labels"] = Attribute{From: t.labelsField, Convert: own.Convert, Compared: true}
		all["effective_labels"] = Attribute{From: t.labelsField, Convert: own.Convert}
		t.Rules = slices.Concat(t.Rules, normalize.LabelRules(t.Labels))
	}
	t.attributes = make(map[string]*Attribute, len(all))
	for path, attribute := range all {
		t.attributes[path] = &attribute
	}
}

func (t *Type) hold(path string, inner *Type) {
	t.inline[path] = inner
	for innerPath, attribute := range inner.attributes {
		t.attributes[path+"."+innerPath] = attribute
	}
}

func index(all []*Type) *Catalog {
	c := &Catalog{
		all:         all,
		byName:      map[string]*Type{},
		byAssetType: map[string][]*Type{},
		claimants:   map[string]*Claimant{},
		naming:      map[string]bool{},
	}
	for _, t := range all {
		c.byName[t.Name] = t
		for _, assetType := range append([]string{t.AssetType()}, t.Source.OtherAssetTypes...) {
			c.byAssetType[assetType] = append(c.byAssetType[assetType], t)
		}
		c.noteNaming(t.path)
		for _, attribute := range slices.Concat(otherNames, t.Identity.Reads) {
			c.naming[attribute] = true
		}
		for i := range t.Claimants {
			c.claimants[t.Claimants[i].Name] = &t.Claimants[i]
			c.noteNaming(t.Claimants[i].path)
		}
	}
	delete(c.byAssetType, "")
	return c
}

func (c *Catalog) noteNaming(names *template) {
	for _, p := range names.pieces {
		if p.slot != literal {
			c.naming[p.text] = true
		}
	}
}

// Defaults returns the catalog of the types that a scan reads without --all.
func (c *Catalog) Defaults() *Catalog {
	return index(slices.DeleteFunc(slices.Clone(c.all), func(t *Type) bool { return !t.Default }))
}

// Types returns the types that can be checked, parents first.
func (c *Catalog) Types() []*Type {
	return slices.DeleteFunc(slices.Clone(c.all), func(t *Type) bool { return t.HolderOnly })
}

// Find returns the type of that name, or nil if it cannot be checked.
func (c *Catalog) Find(name string) *Type {
	if c.withReaders != nil && c.withReaders.LeftToPlugin(name) {
		return PluginType(name, nil)
	}
	t := c.byName[name]
	if t == nil || t.HolderOnly {
		return nil
	}
	return t
}

// Claimant returns the claimant of that name, or nil.
func (c *Catalog) Claimant(name string) *Claimant { return c.claimants[name] }

// Names reports whether some type's id is read from a top-level attribute of this name.
func (c *Catalog) Names(attribute string) bool { return c.naming[attribute] }

// TypesOfAsset returns the types whose objects may have an asset type.
func (c *Catalog) TypesOfAsset(assetType string) []*Type { return c.byAssetType[assetType] }

// Object returns the resource that an asset is, or whose policy it has. It fails if that is of no type of ours.
func (c *Catalog) Object(asset Asset) (Object, bool) {
	for _, t := range c.byAssetType[asset.Type] {
		id, ok := t.ParseID(asset.Name)
		if !ok || !t.takes(asset) {
			continue
		}
		object := Object{ID: id, Data: asset.Data}
		if t.Source.Unreadable != nil && asset.Data.Exists() {
			object.Unreadable = t.Source.Unreadable(asset)
		}
		return object, true
	}
	return Object{}, false
}

func (t *Type) takes(asset Asset) bool {
	if !asset.Data.Exists() {
		return asset.Type == t.AssetType()
	}
	return t.Source.Takes == nil || t.Source.Takes(asset)
}

// NamesOf returns the names of types.
func NamesOf(types []*Type) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.Name
	}
	return names
}

func (t *Type) String() string { return t.Name }

// Schema returns the type's schema in the newest provider that we know, or in the plugin that reads it.
func (t *Type) Schema() *schema.Field {
	if t.pluginSchema != nil {
		return t.pluginSchema
	}
	return schema.Of(t.Name)
}

var plain Attribute

// Attribute returns what is declared of the attribute or block at a dotted path. The caller must not change it.
func (t *Type) Attribute(path string) *Attribute { return cmp.Or(t.attributes[path], &plain) }

// Inline returns the type of the resources that the block at a path holds, or nil.
func (t *Type) Inline(path string) *Type { return t.inline[path] }

// Grants returns the type as which the unclaimed grants on a resource of this type are reported, or nil.
func (t *Type) Grants() *Type {
	listsAllGrants := func(child *Type) bool { return child.IsGrant() && child.Source.Parts.All != nil }
	i := slices.IndexFunc(t.Children, listsAllGrants)
	if i < 0 {
		return nil
	}
	return t.Children[i]
}

// IsIdentity reports whether an attribute is a part of the resource's id, and so neither read nor compared.
// One that the definition gives a From is read all the same.
func (t *Type) IsIdentity(path string) bool {
	return (t.IsInID(path) || path == "id") && t.Attribute(path).From == ""
}

// IsInID reports whether an attribute is a placeholder of the type's Identity.
func (t *Type) IsInID(path string) bool {
	return slices.ContainsFunc(t.path.pieces, func(p piece) bool { return p.slot != literal && p.text == path })
}

// IgnoresOrder reports whether the order of a field's items means nothing.
func (t *Type) IgnoresOrder(field *schema.Field) bool {
	return field.Shape == schema.Set || field.Shape == schema.List && t.Attribute(field.Path).Unordered
}

// CamelCase returns the API's usual name for an attribute, or for each step of a dotted path.
func CamelCase(snake string) string {
	words := strings.Split(snake, "_")
	for i, word := range words[1:] {
		first := min(len(word), 1)
		words[i+1] = strings.ToUpper(word[:first]) + word[first:]
	}
	return strings.Join(words, "")
}

// Accepts reports whether code may give an attribute of the type a value. field may be of any provider's schema.
func (t *Type) Accepts(field *schema.Field, v value.Value) bool {
	accepts := t.Attribute(field.Path).Accepts
	if accepts != nil && !v.IsEmpty() {
		return accepts(v)
	}
	return field.Accepts(v)
}

// ShortPath returns the other path at which code may set a value, if the type has one.
func (t *Type) ShortPath(path value.Path) (value.Path, bool) {
	if t.Shorthand == nil {
		return nil, false
	}
	return t.Shorthand(path)
}

// CopiesOf returns the paths at which the resources that the type holds inline repeat one of its blocks.
func (t *Type) CopiesOf(path string) []string {
	var copies []string
	top, _, _ := strings.Cut(path, ".")
	for holder, inline := range t.inline {
		block := inline.Schema().Find(top)
		if block != nil && block.IsBlock() {
			copies = append(copies, holder+"."+path)
		}
	}
	return copies
}
