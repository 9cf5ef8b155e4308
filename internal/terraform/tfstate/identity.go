package tfstate

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// identity has the attributes that may name a resource. A refresh never rewrites `id`, so forms
// from provider 2 outlive upgrades, and no one attribute is enough.
type identity struct {
	id, selfLink, name, project, location, region, zone, parent, routerNAT string
}

func (i *identity) note(attribute string, raw []byte) {
	var field *string
	switch attribute {
	case "id":
		field = &i.id
	case "self_link":
		field = &i.selfLink
	case "name":
		field = &i.name
	case "project":
		field = &i.project
	case "location":
		field = &i.location
	case "region":
		field = &i.region
	case "zone":
		field = &i.zone
	case "cluster", "router":
		field = &i.parent
	case "router_nat":
		field = &i.routerNAT
	}
	if field != nil && raw[0] == '"' {
		text, _ := jsontext.AppendUnquote(nil, raw)
		*field = string(text)
	}
}

// Identify returns the id of a resource with these attributes, as a plan or a state has them.
func Identify(t resource.Type, attributes value.Value) resource.ID {
	var i identity
	for _, m := range attributes.Members() {
		if m.Value.Kind() == value.String {
			i.note(m.Name, m.Value.AppendJSON(nil))
		}
	}
	return i.resolve(t)
}

func (i *identity) resolve(t resource.Type) resource.ID {
	info := t.Info()
	id := resource.ID{
		Type:     t,
		Project:  resource.LastSegment(i.project),
		Location: resource.LastSegment(cmp.Or(i.location, i.zone, i.region)),
		Name:     resource.LastSegment(i.name),
	}
	if info.Parent != "" {
		id.Parent = resource.LastSegment(i.parent)
		if parent, ok := resource.ParseID(info.Parent, i.parent); ok {
			id.Project, id.Location = parent.Project, parent.Location
		}
	}
	linked, ok := resource.ParseID(t, i.id)
	if !ok {
		if linked, ok = resource.ParseID(t, i.selfLink); !ok {
			linked = parseShortID(info, i.id)
		}
	}
	id.Project, id.Location = cmp.Or(id.Project, linked.Project), cmp.Or(id.Location, linked.Location)
	id.Parent, id.Name = cmp.Or(id.Parent, linked.Parent), cmp.Or(id.Name, linked.Name)
	if info.Location == "" {
		id.Location = resource.Global
	}
	return id
}

// parseShortID reads [[PROJECT/]LOCATION/][PARENT/]NAME from its end.
func parseShortID(info resource.Info, short string) resource.ID {
	var id resource.ID
	fields := []*string{&id.Project}
	if info.Location != "" {
		fields = append(fields, &id.Location)
	}
	if info.Parent != "" {
		fields = append(fields, &id.Parent)
	}
	fields = append(fields, &id.Name)
	if parts := strings.Split(short, "/"); len(parts) <= len(fields) {
		for n, part := range parts {
			*fields[len(fields)-len(parts)+n] = part
		}
	}
	return id
}
