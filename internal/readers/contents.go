package readers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// Contents are the resources in an inventory's assets, with those that are inside others or in policies.
type Contents struct {
	// Inventory has the gaps that showed only in taking the assets apart, too.
	*Inventory
	// Objects are sorted.
	Objects []catalog.Object
	// Failures are the gaps that make the read incomplete, whatever the states hold.
	Failures []Gap
	Skipped  []Skipped

	// ownNames has the own name of each object that has a second one, under an id with that second one.
	ownNames map[catalog.ID]string
}

// Canonical spells an id with the own names of the resource and its parent.
func (c *Contents) Canonical(id catalog.ID) catalog.ID {
	if len(c.ownNames) > 0 {
		id.Name = cmp.Or(c.ownNames[id], id.Name)
		id.Parent = cmp.Or(c.ownNames[id.ParentID()], id.Parent)
	}
	return id
}

// unpacking turns assets into Contents.
type unpacking struct {
	*Contents
	request  Request
	objects  map[catalog.ID]catalog.Object
	policies map[catalog.ID]value.Value
	// pickers has one for each holder's policy and type of part, by the id of a part with no name.
	pickers map[catalog.ID]catalog.Picker
	// others has the assets that are no resources of ours, by their name without the project.
	others map[string]value.Value
}

// Unpack takes an inventory's assets apart.
func Unpack(types *catalog.Catalog, inventory *Inventory, request Request) *Contents {
	own := *inventory
	own.Gaps = slices.Clip(own.Gaps)
	u := unpacking{
		Contents: &Contents{Inventory: &own, ownNames: map[catalog.ID]string{}},
		request:  request,
		pickers:  map[catalog.ID]catalog.Picker{},
		objects:  make(map[catalog.ID]catalog.Object, len(inventory.Assets)),
		policies: map[catalog.ID]value.Value{},
		others:   map[string]value.Value{},
	}
	for _, asset := range inventory.Assets {
		u.add(types, asset)
	}
	u.useOwnNames()
	u.putChildrenInside()
	listed := slices.SortedFunc(maps.Keys(u.objects), catalog.Compare) // parents first
	for _, id := range listed {
		u.addWithChildren(u.objects[id])
	}
	u.addGrants()
	slices.SortFunc(u.Objects, func(a, b catalog.Object) int { return catalog.Compare(a.ID, b.ID) })
	u.Objects = slices.CompactFunc(u.Objects, func(a, b catalog.Object) bool { return a.ID == b.ID })

	slices.SortStableFunc(u.Failures, func(a, b Gap) int { return strings.Compare(a.Location, b.Location) })
	u.Failures = append(u.failures(), u.Failures...)
	return u.Contents
}

func (u *unpacking) add(types *catalog.Catalog, asset catalog.Asset) {
	o, isOurs := types.Object(asset)
	if !isOurs {
		u.others[resource.WithoutProject(asset.Name)] = asset.Data
		return
	}
	o.ID.Container = u.Project
	if asset.Policy.Exists() {
		u.policies[o.ID] = asset.Policy
	}
	if !asset.Data.Exists() {
		return
	}
	collection := o.ID.Type.Source.Collection
	if collection != nil && collection.OtherName != nil {
		other := o.ID
		other.Name = collection.OtherName(o.Data)
		o.ID.Name = cmp.Or(strings.Clone(collection.NameOf(o.Data)), o.ID.Name)
		u.ownNames[other] = o.ID.Name
	}
	_, known := u.objects[o.ID]
	if !known || o.Unreadable == "" {
		u.objects[o.ID] = o
	}
}

// useOwnNames is for exports, which may name a policy's holder or a child's parent by number.
func (u *unpacking) useOwnNames() {
	for id, o := range u.objects {
		o.ID = u.Canonical(id)
		if o.ID != id {
			delete(u.objects, id)
			u.objects[o.ID] = o
		}
	}
	for id, policy := range u.policies {
		own := u.Canonical(id)
		if own != id {
			delete(u.policies, id)
			u.policies[own] = policy
		}
	}
}

// putChildrenInside is for exports, which have as assets of their own what the API returns inside a parent.
func (u *unpacking) putChildrenInside() {
	for id, child := range u.objects {
		field := id.Type.Source.Within
		parent, hasParent := u.objects[id.ParentID()]
		if field == "" || !hasParent {
			continue
		}
		isAnother := func(item value.Value) bool { return item.Get("name").Text() != id.Name }
		others := parent.Data.Get(field).Filter(isAnother)
		parent.Data = parent.Data.With(field, value.NewList(append(others.Items(), child.Data)...))
		u.objects[parent.ID] = parent
		delete(u.objects, id)
	}
}

func (u *unpacking) addWithChildren(o catalog.Object) {
	parent, hasParent := u.objects[o.ID.ParentID()]
	if hasParent {
		o.Parent = &parent
	}
	if o.ID.Type.Needs != nil {
		o.Data = u.joined(o)
	}
	u.Objects = append(u.Objects, o)
	for _, t := range o.ID.Type.Children {
		if t.Source.Within != "" {
			u.addInside(&o, t)
		}
	}
}

func (u *unpacking) joined(o catalog.Object) value.Value {
	var failure Gap
	data, incomplete := o.ID.Type.Needs.Join(o.Data, func(link string) value.Value {
		found := u.others[resource.WithoutProject(link)]
		if found.Exists() {
			return found
		}
		for _, gap := range u.DependencyGaps {
			if !slices.Contains(gap.Types, o.ID.Type.Name) || !gap.hidesLocation(resource.Location(link)) {
				continue
			}
			if u.request.Excuses(gap, o.ID.Type) {
				u.excuse(gap)
				return value.NewUnknown(value.Unavailable, gap.Cause)
			}
			failure = gap
			return value.NewUnknown(value.Failed, gap.Cause)
		}
		if u.MayLackDependencies {
			return value.NewUnknown(value.Unavailable, "the source lacks it")
		}
		return value.Value{}
	})
	if !incomplete {
		return data
	}
	// With OnlyExpected, the resource is reported as unknown, so a second error would add nothing.
	if !u.request.OnlyExpected || u.request.Touches(failure) {
		u.Failures = append(u.Failures, failure)
	}
	return data
}

// addInside adds a gap if the parent's list of them is malformed.
func (u *unpacking) addInside(parent *catalog.Object, t *catalog.Type) {
	list := parent.Data.Get(t.Source.Within)
	malformed := list.IsSet() && list.Kind() != value.List
	for _, data := range list.Items() {
		name := data.Get("name").Clone().Text()
		if name == "" {
			malformed = true
			continue
		}
		u.Objects = append(u.Objects, catalog.Object{ID: parent.ID.Child(t, name), Data: data, Parent: parent})
	}
	if malformed {
		u.Gaps = append(u.Gaps, Gap{
			Types:    []string{t.Name},
			Location: parent.ID.Location,
			Parent:   parent.ID.Name,
			Cause:    fmt.Sprintf("%s is malformed: its %s is not a list of named objects", parent.ID, t.Source.Within),
		})
	}
}

// addGrants adds every grant of the policies, and the parts of them that the states' resources stand for.
func (u *unpacking) addGrants() {
	containers := u.containers()
	for id, policy := range u.policies {
		holder, isLive := u.objects[id]
		if !isLive && u.GapAt(id) == nil { // it is gone, or in another project
			continue
		}
		holder.ID, holder.Containers = id, containers
		for _, t := range id.Type.Children {
			if !t.ListsAllParts() {
				continue
			}
			for _, grant := range t.Source.Parts.All(t, id, policy) {
				grant.Parent = &holder
				u.Objects = append(u.Objects, grant)
			}
		}
	}
	for _, id := range u.request.Expected {
		if id.Type.IsGrant() && id.Name != "" {
			u.addPart(id)
		}
	}
}

func (u *unpacking) addPart(id catalog.ID) {
	holderID := u.Canonical(id).ParentID()
	holder, isLive := u.objects[holderID]
	holder.ID = holderID
	policy, wasRead := u.policies[holderID]
	isEmpty := !wasRead && isLive && u.GapAt(id) == nil // an export leaves out such a policy
	if !wasRead && !isEmpty {
		return
	}
	parts := holderID.Child(id.Type, "")
	if u.pickers[parts] == nil {
		u.pickers[parts] = id.Type.Source.Parts.Picker(policy)
	}
	data := u.pickers[parts](id)
	if data.Exists() {
		u.Objects = append(u.Objects, catalog.Object{ID: id, Data: data, Parent: &holder})
	}
}
