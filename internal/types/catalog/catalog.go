package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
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
	// whole is the catalog that Defaults made this one from.
	whole *Catalog
	// takesUndefined is set by WithUndefined.
	takesUndefined func(name string) bool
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
		t.schema = sync.OnceValue(t.loadSchema)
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
	defaults := index(slices.DeleteFunc(slices.Clone(c.all), func(t *Type) bool { return !t.Default }))
	defaults.whole = c
	return defaults
}

// NeedsAll reports whether a type has a reader, but is left out because it is not a default one.
func (c *Catalog) NeedsAll(name string) bool {
	if c.whole == nil || c.byName[name] != nil || c.whole.Find(name) == nil {
		return false
	}
	// The provider read such a type before it had a reader, and a run that relied on that must still check it.
	isLeftToProvider := c.whole.Find(name).Optional && c.takesUndefined != nil && c.takesUndefined(name)
	return !isLeftToProvider
}

// Types returns the types that can be checked, parents first.
func (c *Catalog) Types() []*Type {
	return slices.DeleteFunc(slices.Clone(c.all), func(t *Type) bool { return t.HolderOnly })
}

// Find returns the type of that name, or nil if it cannot be checked.
func (c *Catalog) Find(name string) *Type {
	t := c.byName[name]
	if t == nil || t.HolderOnly {
		return c.findUndefined(name)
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
		object.Unreadable = cmp.Or(asset.Data.Get(WhyAbridged).Text(), object.Unreadable)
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
