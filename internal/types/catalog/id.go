package catalog

import (
	"cmp"

	"driftscan/internal/base/resource"
)

// ID identifies a resource, whichever way a state or an API spells it.
type ID struct {
	Type     *Type
	Project  string
	Location string
	// Parent is the name of the resource that holds it, such as a pool's cluster.
	Parent string
	Name   string
	// Detail tells apart what has the same name, such as grants whose conditions differ only in their expression.
	Detail string
}

// String returns the id that reports show.
func (id ID) String() string { return id.Type.reportID.fill(id) }

// ImportID returns the id that an import block takes.
func (id ID) ImportID() string { return id.Type.importID.fill(id) }

// Path returns the resource's name in its API and in snapshots, from "projects/" on.
func (id ID) Path() string { return id.Type.path.fill(id) }

// Fill writes the id into a template such as Identity has.
func (id ID) Fill(text string) string { return newTemplate(text, id.Type.namesParent()).fill(id) }

// ParentID identifies the resource that holds this one. It is the zero ID if there is none.
func (id ID) ParentID() ID {
	if id.Type.Parent == nil {
		return ID{}
	}
	return ID{Type: id.Type.Parent, Project: id.Project, Location: id.Location, Name: id.Parent}
}

// Child identifies a resource that this one holds.
func (id ID) Child(t *Type, name string) ID {
	return ID{Type: t, Project: id.Project, Location: id.Location, Parent: id.Name, Name: name}
}

// IsNamed reports whether the id has the name that its type needs.
func (id ID) IsNamed() bool { return id.Name != "" || !id.Type.path.has(nameSlot) }

// IsPlaced reports whether the id has the location and the parent that its type needs.
func (id ID) IsPlaced() bool {
	return id.Location != "" && (id.Parent != "" || !id.Type.path.has(parentSlot))
}

// Argument is an attribute that names a resource, with its value.
type Argument struct {
	Name, Value string
	// OfParent marks the one that names the resource's parent.
	OfParent bool
}

// Arguments returns the attributes that the id is made of, from the narrowest to the project and the location.
func (id ID) Arguments() []Argument {
	var arguments []Argument
	for _, wanted := range []slot{nameSlot, parentSlot, projectSlot, locationSlot} {
		for _, p := range id.Type.path.pieces {
			if p.slot == wanted && p.text != "" {
				arguments = append(arguments, Argument{p.text, id.Type.path.valueOf(p, id), p.slot == parentSlot})
			}
		}
	}
	return arguments
}

// Compare orders ids by project, type, location and name.
func Compare(a, b ID) int {
	if a.Project != b.Project {
		return cmp.Compare(a.Project, b.Project)
	}
	if a.Type != b.Type && a.Type.Name != b.Type.Name {
		return cmp.Or(cmp.Compare(a.Type.order, b.Type.order), cmp.Compare(a.Type.Name, b.Type.Name))
	}
	return cmp.Or(
		cmp.Compare(a.Location, b.Location),
		cmp.Compare(a.Parent, b.Parent),
		cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.Detail, b.Detail),
	)
}

// ParseID reads a resource's Path, or a link or asset name that ends in one.
func (t *Type) ParseID(link string) (ID, bool) {
	id, ok := t.path.parse(resource.Relative(link))
	if !ok {
		return ID{}, false
	}
	id.Type = t
	id.Location = cmp.Or(id.Location, resource.Global)
	return id, true
}
