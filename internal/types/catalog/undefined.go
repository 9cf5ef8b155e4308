package catalog

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/schema"
)

// IsGoogleType tells a type of the Google providers from one of any other.
func IsGoogleType(name string) bool { return strings.HasPrefix(name, "google_") }

// undefinedTypes has each such type once, so that ids can be compared with ==.
var undefinedTypes sync.Map // name -> *Type

// Undefined returns a type that has no definition, and so no reader and no schema of ours.
// Its id is whatever the provider gave it.
func Undefined(name string) *Type {
	known, found := undefinedTypes.Load(name)
	if found {
		return known.(*Type)
	}
	empty := &schema.Field{Name: name, Element: schema.Block}
	t := &Type{order: math.MaxInt, isUndefined: true, schema: func() *schema.Field { return empty }}
	t.Name, t.Labels, t.Notes = name, "effective_labels", foreignLabels
	t.Identity = Identity{Path: "{id...}", Resolve: placeByAttributes, Opaque: true}
	t.Code.File = serviceOf(name)
	t.parseIdentity()
	known, _ = undefinedTypes.LoadOrStore(name, t)
	return known.(*Type)
}

// serviceOf returns the first word of a type's name, or two if that one says too little.
func serviceOf(name string) string {
	words := strings.Split(strings.TrimPrefix(name, "google_"), "_")
	vague := []string{"cloud", "data", "network", "project", "secret", "service"}
	if len(words) > 1 && slices.Contains(vague, words[0]) {
		return words[0] + "_" + words[1]
	}
	return words[0]
}

// HasReader reports whether the type has a definition, which says how to list and read its objects.
func (t *Type) HasReader() bool { return !t.isUndefined }

// WithUndefined returns the catalog in which Find also gives the Google types that have no definition,
// as far as takes accepts them.
func (c *Catalog) WithUndefined(takes func(name string) bool) *Catalog {
	wider := *c
	wider.takesUndefined = takes
	return &wider
}

func (c *Catalog) findUndefined(name string) *Type {
	if c.takesUndefined == nil || !IsGoogleType(name) || c.NeedsAll(name) || !c.takesUndefined(name) {
		return nil
	}
	return Undefined(name)
}

// Learn guesses what a definition would say of the fields that a running provider has, and our schema lacks.
func (t *Type) Learn(root *schema.Field) {
	root.Walk(func(field *schema.Field) bool {
		if !t.Schema().Has(field.Path) {
			t.guessed.Store(field.Path, new(guessAttribute(field)))
			t.hasGuesses.Store(true)
		}
		return true
	})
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
	id.Container = cmp.Or(resource.LastSegment(text("project")), resource.Project(link), containerAbove(attributes))
	id.Location = strings.ToLower(resource.LastSegment(cmp.Or(text("location"), text("zone"), text("region"))))
	if id.Location == "" && id.Name != "" { // a plan does not know the id of what it creates
		id.Location = resource.Location(link)
	}
	return id
}

// containerAbove returns the folder or the organization of a resource that is in no project, or "".
func containerAbove(attributes value.Value) string {
	for _, name := range []string{"id", "parent", "folder"} {
		if text := attributes.Get(name).Text(); resource.IsAboveProjects(text) {
			return resource.Container(text)
		}
	}
	for _, name := range []string{"folder", "org_id"} {
		if number := attributes.Get(name).Text(); number != "" {
			return containerPrefixes[name] + number
		}
	}
	return ""
}

func foreignLabels(values normalize.Pair) []string {
	var notes []string
	for _, label := range values.Got.Get("effective_labels").Members() {
		isOwn := values.Want.Get("terraform_labels").Get(label.Name).IsSet()
		if !isOwn && !value.Equal(values.Want.Get("effective_labels").Get(label.Name), label.Value) {
			notes = append(notes, fmt.Sprintf("label %q was set outside Terraform, which leaves it alone", label.Name))
		}
	}
	return notes
}
