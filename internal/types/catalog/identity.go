package catalog

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
)

// Identity says how a type's resources are named.
//
// In its templates, a placeholder is the attribute that holds that part. {name...} may hold slashes.
// {project}, {folder} or {org_id} is the container.
type Identity struct {
	// Path is the name in the API and in snapshots, such as "projects/{project}/topics/{name}".
	Path string
	// Report is the id in reports. It defaults to Path.
	Report string
	// Import is the id in import blocks. It defaults to Report.
	Import string
	// ImportOf stands in for Import where no template will do.
	ImportOf func(ID) string
	// Worldwide marks a name that is unique across projects, so that it may be given without one.
	Worldwide bool
	// Opaque marks an id that only the provider can work out. A plan lacks it for what it creates,
	// and two resources may have the same.
	Opaque bool

	// Resolve finishes an id that the placeholders' attributes do not settle.
	Resolve func(id ID, attributes value.Value) ID
	// Reads has the other top-level attributes that Resolve needs.
	Reads []string
}

// Path is the identity of a type whose ids are all its name in the API.
func Path(template string) Identity { return Identity{Path: template} }

// otherNames are the attributes in which an older provider, or any, may have left part of an id.
var otherNames = []string{"id", "self_link", "project", "parent", "folder", "org_id", "location", "zone", "region"}

// Identify returns the id of a resource with these attributes, as a state or a plan has them.
// What they leave open is empty.
func (t *Type) Identify(attributes value.Value) ID { return t.identify(t.path, attributes) }

// identify pieces an id together from several attributes. No one of them is enough: a refresh never rewrites `id`,
// so the short forms that provider 2 wrote there outlive upgrades.
func (t *Type) identify(names *template, attributes value.Value) ID {
	id := t.fromPlaceholders(names, attributes)
	written := attributes.Get("id").Text()
	linked, ok := t.ParseID(written)
	if !ok {
		linked, ok = t.ParseID(attributes.Get("self_link").Text())
	}
	if !ok && t.Identity.Resolve == nil {
		linked = t.parseShortID(written)
	}
	id.Container = cmp.Or(id.Container, linked.Container)
	id.Location = cmp.Or(id.Location, linked.Location)
	id.Parent = cmp.Or(id.Parent, linked.Parent)
	id.Name = cmp.Or(id.Name, linked.Name)
	if !t.HasLocation() {
		id.Location = resource.Global
	}
	if t.Identity.Resolve != nil {
		return t.Identity.Resolve(id, attributes)
	}
	return id
}

func (t *Type) fromPlaceholders(names *template, attributes value.Value) ID {
	text := func(attribute string) string { return attributes.Get(attribute).Text() }
	id := ID{Type: t}
	var parentLink string
	lacksPartOfName, lacksAncestor := false, false
	for _, p := range names.pieces {
		switch {
		case p.slot == literal:
		case p.slot == locationSlot:
			id.Location = resource.LastSegment(cmp.Or(text("location"), text("zone"), text("region")))
		case p.slashes:
			p.set(&id, text(p.text))
		default:
			p.set(&id, resource.LastSegment(text(p.text)))
		}
		if p.slot == parentSlot {
			parentLink = text(p.text)
			lacksAncestor = lacksAncestor || parentLink == ""
		}
		if p.slot == nameSlot && text(p.text) == "" {
			lacksPartOfName = true
		}
	}
	if lacksPartOfName { // half of a record set's name and type is no name
		id.Name = ""
	}
	if lacksAncestor {
		id.Parent = ""
	}
	if t.Parent == nil {
		return id
	}
	// A parent that is given by its whole name overrides the resource's own project and location.
	if parent, ok := t.Parent.ParseID(parentLink); ok {
		id.Location, id.Parent = parent.Location, parent.Lineage()
		if id.Container == "" || !resource.IsProjectNumber(parent.Container) {
			id.Container = parent.Container
		}
	}
	return id
}

// parseShortID reads [[PROJECT/]LOCATION/][PARENT/]NAME from its end.
func (t *Type) parseShortID(short string) ID {
	var placeholders []piece
	for _, p := range t.path.pieces {
		if p.slot != literal {
			placeholders = append(placeholders, p)
		}
	}
	var id ID
	parts := strings.Split(short, "/")
	if len(parts) > len(placeholders) || len(parts) < t.path.names {
		return id
	}
	for i, p := range placeholders[len(placeholders)-len(parts):] {
		p.set(&id, parts[i])
	}
	return id
}

// RenamedBy returns the argument by which code names another resource than a stored one, or "".
func (t *Type) RenamedBy(stored, arguments value.Value) string {
	before := t.Identify(stored)
	for _, written := range arguments.Members() {
		name, text, storedText := written.Name, written.Value.Text(), stored.Get(written.Name).Text()
		isNaming := t.IsInID(name) || slices.Contains(t.Identity.Reads, name)
		if !isNaming || text == "" || storedText == "" || strings.EqualFold(text, storedText) {
			continue
		}
		after := t.Identify(stored.With(name, written.Value))
		if resource.IsProjectNumber(before.Container) != resource.IsProjectNumber(after.Container) {
			after.Container = before.Container
		}
		if after != before {
			return name
		}
	}
	return ""
}

// HasLocation reports whether the type's names have a region or a zone.
func (t *Type) HasLocation() bool { return t.path.has(locationSlot) }

// CanBeIn reports whether the type's resources are in containers of that one's kind.
func (t *Type) CanBeIn(container string) bool {
	for _, p := range t.path.pieces {
		if p.prefix != "" {
			return strings.HasPrefix(container, p.prefix)
		}
	}
	return !resource.IsAboveProjects(container)
}

// namedAncestors counts the resources above one of this type that have a name. A container has none of its own.
func (t *Type) namedAncestors() int {
	if t.Parent == nil || !t.Parent.path.has(nameSlot) {
		return 0
	}
	return t.Parent.namedAncestors() + 1
}

// ParentArgument returns the attribute that names a resource's parent, or "".
func (t *Type) ParentArgument() string { return t.path.attributeOf(parentSlot) }

// LocationArgument returns the attribute that names a resource's region or zone, or "".
func (t *Type) LocationArgument() string { return t.path.attributeOf(locationSlot) }
