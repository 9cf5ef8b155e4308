package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// IsGoogleType tells a type of the Google providers from one of any other.
func IsGoogleType(name string) bool { return strings.HasPrefix(name, "google_") }

// PluginType returns a type that has no definition, and that the provider's plugin reads.
// It takes over root, which is the plugin's schema, or nil if only ids are needed.
func PluginType(name string, root *schema.Field) *Type {
	root = cmp.Or(root, &schema.Field{Name: name, Element: schema.Block})
	t := &Type{order: math.MaxInt, pluginSchema: root}
	t.Name = name
	t.Identity = Identity{Path: "{id...}", Resolve: placeByAttributes}
	t.Attributes = Attributes{}
	id := root.Find("id")
	if id != nil && id.Computed {
		id.Optional = false
	}
	root.Walk(func(field *schema.Field) bool {
		if field.IsBlock() && field.Shape != schema.List && field.Shape != schema.Set {
			makeOpaque(field)
		}
		t.Attributes[field.Path] = guessAttribute(field)
		return true
	})
	if root.Has("effective_labels") {
		t.Labels, t.Notes = "effective_labels", foreignLabels
	}
	t.parseIdentity()
	t.setAttributes(t.Attributes)
	return t
}

// IsReadByPlugin reports whether PluginType made the type.
func (t *Type) IsReadByPlugin() bool { return t.pluginSchema != nil }

// WithPluginTypes returns the catalog in which Find also gives a PluginType, with no schema, for any Google type
// that all lacks. It serves to read the baselines and plans of a run with the plugin.
func (c *Catalog) WithPluginTypes(all *Catalog) *Catalog {
	wider := *c
	wider.withReaders = all
	return &wider
}

// Including returns the catalog in which Find also gives some types that a plugin has read.
func (c *Catalog) Including(types []*Type) *Catalog {
	wider := *c
	wider.byName = maps.Clone(c.byName)
	for _, t := range types {
		if t.IsReadByPlugin() && len(t.pluginSchema.Fields) > 0 {
			wider.byName[t.Name] = t
		}
	}
	return &wider
}

// LeftToPlugin reports whether a type is Google's, and not in the catalog.
func (c *Catalog) LeftToPlugin(name string) bool { return IsGoogleType(name) && c.Find(name) == nil }

// makeOpaque has a block that is no list compared, shown and masked as one value.
func makeOpaque(block *schema.Field) {
	block.Walk(func(inner *schema.Field) bool {
		block.Sensitive = block.Sensitive || inner.Sensitive
		return true
	})
	block.Element, block.Shape, block.Single, block.Fields = schema.Other, schema.Scalar, false, nil
}

// environmentVariables matches the paths of their values, which reports mask whatever they hold.
var environmentVariables = regexp.MustCompile(`env(ironment)?_var(iable)?s$|(^|\.)envs?(\.value)?$`)

// guessAttribute says from the schema alone what a definition would. In doubt, it masks.
func guessAttribute(field *schema.Field) Attribute {
	if !field.IsBlock() {
		return Attribute{
			Masked:        environmentVariables.MatchString(field.Path),
			MayHoldSecret: field.Element == schema.String || field.Element == schema.Other,
			Compared:      field.Name == "terraform_labels",
		}
	}
	attribute := Attribute{Switch: field.Single}
	for _, name := range []string{"header_name", "key", "name"} {
		key := field.Find(name)
		isKey := key != nil && key.Settable() && key.Element == schema.String && key.Shape == schema.Scalar
		if isKey && !field.Single {
			attribute.Key = name
		}
	}
	return attribute
}

func placeByAttributes(id ID, attributes value.Value) ID {
	text := func(name string) string { return attributes.Get(name).Text() }
	link := resource.Relative("/" + text("id"))
	id.Name = text("id")
	id.Project = cmp.Or(resource.LastSegment(text("project")), resource.Project(link))
	id.Location = strings.ToLower(resource.LastSegment(cmp.Or(text("location"), text("zone"), text("region"))))
	if id.Location == "" && id.Name != "" { // a plan does not know the id of what it creates
		id.Location = resource.Location(link)
	}
	return id
}

func foreignLabels(values normalize.Pair) []string {
	var notes []string
	for _, label := range values.Live.Get("effective_labels").Members() {
		isOwn := values.State.Get("terraform_labels").Get(label.Name).IsSet()
		if !isOwn && !value.Equal(values.State.Get("effective_labels").Get(label.Name), label.Value) {
			notes = append(notes, fmt.Sprintf("label %q was set outside Terraform, which leaves it alone", label.Name))
		}
	}
	return notes
}
