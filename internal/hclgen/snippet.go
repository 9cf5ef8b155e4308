package hclgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/normalize"
	"driftscan/internal/resource"
	"driftscan/internal/secret"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// Setting is a value to put at a path of a resource. An empty one takes away what is there.
type Setting struct {
	Path   value.Path
	Value  value.Value
	Masked bool
}

// Snippet returns the arguments and blocks to merge into a resource's block so that it has the settings.
func Snippet(t resource.Type, settings []Setting) string {
	file := hclwrite.NewEmptyFile()
	writeSettings(file.Body(), t, schema.Of(t), "", settings)
	return strings.TrimSpace(string(file.Bytes()))
}

// writeSettings takes settings whose paths start below block. prefix is the schema path at which type t starts.
func writeSettings(body *hclwrite.Body, t resource.Type, block *schema.Field, prefix string, settings []Setting) {
	for len(settings) > 0 {
		step := settings[0].Path[0]
		field := block.Find(step.Name)
		// A comparison keeps together what is in one block item or one map.
		end := slices.IndexFunc(settings, func(s Setting) bool {
			return s.Path[0].Name != step.Name || field.IsBlock() && s.Path[0].Key.Text() != step.Key.Text()
		})
		if end < 0 {
			end = len(settings)
		}
		if _, isResource := normalize.For(t).Nested[field.Path]; isResource {
			body.AppendUnstructuredTokens(comment("Only if the code has this block already: adding a " + field.Name + " block replaces the resource."))
		}
		switch group := settings[:end]; {
		case !field.IsBlock():
			writeAttributeSettings(body, field, group)
		case len(group[0].Path) == 1:
			writeWholeBlock(body, field, group[0])
		default:
			writeItemSettings(body.AppendNewBlock(field.Name, nil).Body(), t, field, prefix, group)
		}
		settings = settings[end:]
	}
}

func writeItemSettings(body *hclwrite.Body, t resource.Type, field *schema.Field, prefix string, group []Setting) {
	spec, path, key := normalize.For(t), strings.TrimPrefix(field.Path, prefix), group[0].Path[0].Key
	inner := make([]Setting, len(group))
	for i, s := range group {
		inner[i] = Setting{Path: s.Path[1:], Value: s.Value, Masked: s.Masked}
	}
	name := spec.Keys[path]
	if key.Kind() == value.String && !slices.ContainsFunc(inner, func(s Setting) bool { return s.Path[0].Name == name }) {
		if number, ok := value.ParseNumber(key.Text()); ok && field.Find(name).Element == schema.Number {
			key = number
		}
		body.SetAttributeRaw(name, literal(key))
	}
	if nested, ok := spec.Nested[path]; ok {
		t, prefix = nested, field.Path+"."
	}
	writeSettings(body, t, field, prefix, inner)
}

// placeholder stands for what a report may not show.
func placeholder(field *schema.Field, key string) hclwrite.Tokens {
	return reference("var", strings.ToLower(identifier(cmp.Or(key, field.Name))))
}

func shownOrPlaceholder(field *schema.Field, _ value.Value, key string, v value.Value) hclwrite.Tokens {
	if strings.Contains(v.Text(), secret.Mask) {
		return placeholder(field, key)
	}
	return literal(v)
}

func writeAttributeSettings(body *hclwrite.Body, field *schema.Field, group []Setting) {
	expressionOf := func(s Setting) hclwrite.Tokens {
		if s.Masked {
			return placeholder(field, s.Path[0].Key.Text())
		}
		if !s.Value.IsSet() && field.Shape != schema.Map && field.Accepts(field.Zero()) && (field.Computed || field.Default.Exists()) {
			s.Value = field.Zero() // null would bring the default back
		}
		return expression(s.Value, func(key string, v value.Value) hclwrite.Tokens {
			return shownOrPlaceholder(field, value.Value{}, key, v)
		})
	}
	if field.Shape != schema.Map {
		body.SetAttributeRaw(field.Name, expressionOf(group[0]))
		return
	}
	name := field.Name
	if !field.Settable() { // terraform_labels
		name = "default_labels"
		body.AppendUnstructuredTokens(comment("In the provider block:"))
	}
	var entries []hclwrite.ObjectAttrTokens
	for _, s := range group {
		if key := s.Path[0].Key; s.Masked || !s.Value.IsEmpty() {
			entries = append(entries, hclwrite.ObjectAttrTokens{Name: mapKey(key.Text()), Value: expressionOf(s)})
		} else {
			body.AppendUnstructuredTokens(comment("Remove " + key.String() + " from " + name + "."))
		}
	}
	if len(entries) > 0 {
		body.SetAttributeRaw(name, hclwrite.TokensForObject(entries))
	}
}

func writeWholeBlock(body *hclwrite.Body, field *schema.Field, s Setting) {
	which := "the " + field.Name + " block"
	if key := s.Path[0].Key; key.Kind() == value.String {
		which += " for " + key.String()
	}
	items := []value.Value{s.Value}
	switch {
	case s.Masked:
		body.AppendUnstructuredTokens(comment("Add or remove " + which + ", which is sensitive."))
		return
	case !s.Value.IsSet():
		body.AppendUnstructuredTokens(comment("Remove " + which + "."))
		return
	case s.Value.Kind() == value.List:
		items = s.Value.Items()
	}
	for _, item := range items {
		(&bodyWriter{scalar: shownOrPlaceholder}).block(body, field, item)
	}
}
