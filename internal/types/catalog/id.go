package catalog

import (
	"cmp"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
)

// ID identifies a resource, whichever way a state or an API spells it.
type ID struct {
	Type *Type
	// Container is a project's id or number, "folders/110" or "organizations/42".
	Container string
	Location  string
	// Parent has the names of the resources that hold it, such as a pool's cluster: outermost first, joined by "/".
	Parent string
	Name   string
	// Detail tells apart what has the same name, such as grants whose conditions differ only in their expression.
	Detail string
}

// Project returns the container if that is a project, and else "".
func (id ID) Project() string {
	if resource.IsAboveProjects(id.Container) {
		return ""
	}
	return id.Container
}

// String returns the id that reports show.
func (id ID) String() string { return id.Type.reportID.fill(id) }

// ImportID returns the id that an import block takes.
func (id ID) ImportID() string {
	if id.Type.Identity.ImportOf != nil {
		return id.Type.Identity.ImportOf(id)
	}
	return id.Type.importID.fill(id)
}

// Path returns the resource's name in its API and in snapshots, from its container on.
func (id ID) Path() string { return id.Type.path.fill(id) }

// Fill writes the id into a template such as Identity has.
func (id ID) Fill(text string) string { return newTemplate(text, id.Type.namedAncestors()).fill(id) }

// ParentID identifies the resource that holds this one. It is the zero ID if there is none.
func (id ID) ParentID() ID {
	if id.Type.Parent == nil {
		return ID{}
	}
	parent := ID{Type: id.Type.Parent, Container: id.Container, Location: id.Location, Name: id.Parent}
	if last := strings.LastIndexByte(id.Parent, '/'); last >= 0 && id.Type.path.ancestors > 1 {
		parent.Parent, parent.Name = id.Parent[:last], id.Parent[last+1:]
	}
	return parent
}

// Lineage returns the Parent of the resources that this one holds.
func (id ID) Lineage() string {
	if id.Parent == "" {
		return id.Name
	}
	return id.Parent + "/" + id.Name
}

// Child identifies a resource that this one holds.
func (id ID) Child(t *Type, name string) ID {
	return ID{Type: t, Container: id.Container, Location: id.Location, Parent: id.Lineage(), Name: name}
}

// IsNamed reports whether the id has the name that its type needs.
func (id ID) IsNamed() bool { return id.Name != "" || !id.Type.path.has(nameSlot) }

// IsPlaced reports whether the id has the location and the parent that its type needs.
func (id ID) IsPlaced() bool {
	hasItsParent := id.Parent != "" || !id.Type.path.has(parentSlot)
	return id.Location != "" && hasItsParent
}

// Argument is an attribute that names a resource, with its value.
type Argument struct {
	Name, Value string
	// OfParent marks the one that names the resource's parent.
	OfParent bool
}

// Arguments returns the attributes that the id is made of, from the narrowest to the container and the location.
func (id ID) Arguments() []Argument {
	var arguments []Argument
	for _, wanted := range []slot{nameSlot, parentSlot, containerSlot, locationSlot} {
		for _, p := range id.Type.path.pieces {
			if p.slot == wanted && p.text != "" {
				isOfParent := p.slot == parentSlot && p.index == id.Type.path.ancestors-1
				text := id.Type.path.valueOf(p, id)
				if p.prefix == resource.Folders { // as an import spells it
					text = id.Container
				}
				arguments = append(arguments, Argument{p.text, text, isOfParent})
			}
		}
	}
	return arguments
}

// NamesHolderWhole reports whether a type is of grants that name their resource with its project.
func (t *Type) NamesHolderWhole() bool {
	if !t.IsGrant() {
		return false
	}
	return t.Parent.Policy.ByWholeName || t.Parent.Policy.ImportLacksProject
}

// Naming returns the Arguments as code would have them.
func (id ID) Naming() value.Value {
	naming := value.NewObject()
	for _, argument := range id.Arguments() {
		if argument.OfParent && id.Type.NamesHolderWhole() {
			argument.Value = id.ParentID().Path()
		}
		naming = naming.With(argument.Name, value.NewString(argument.Value))
	}
	return naming
}

// Compare orders ids by container, type, location and name.
func Compare(a, b ID) int {
	if a.Container != b.Container {
		return cmp.Compare(a.Container, b.Container)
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
