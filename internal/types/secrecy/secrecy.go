// Package secrecy is the one owner of what is secret. Reports, patches, fix, generate and errors all ask it.
//
// A value is secret by the schema or the type's definition, by a mark in the state or the code, by its name,
// or by its form. Package secret knows the names and the forms.
package secrecy

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Rules say what is secret in one resource.
type Rules struct {
	Type *catalog.Type
	// Marked has the dotted paths that its states or its code mark as sensitive.
	Marked []string
}

// Keys is the last step of a marked path whose map has a sensitive key.
const Keys = "(keys)"

// Withholds reports whether a field's values are never shown, whatever they are.
func (r Rules) Withholds(field *schema.Field) bool {
	return r.declares(field) || r.Type.Attribute(field.Path).Masked
}

// WithholdsKeys reports whether the keys of a map are not shown either. The provider copies keys between maps.
func (r Rules) WithholdsKeys(field *schema.Field) bool {
	isOfKeys := func(marked string) bool { return strings.HasSuffix(marked, Keys) }
	return field.Shape == schema.Map && r.declares(field) && slices.ContainsFunc(r.Marked, isOfKeys)
}

// declares is narrower than Withholds: a plain environment variable is not shown, but code may have it.
func (r Rules) declares(field *schema.Field) bool {
	attribute := r.Type.Attribute(field.Path)
	isAround := func(marked string) bool { return value.Within(field.Path, marked) }
	isAlwaysSecret := attribute.Masked && !attribute.MayHoldSecret
	return field.Sensitive || isAlwaysSecret || slices.ContainsFunc(r.Marked, isAround)
}

// Find returns where the secret in one of a field's texts starts. It runs to the end.
// name is what stands beside the text: its key in a map, its item's name, or the flag before it.
func (r Rules) Find(field *schema.Field, name, text string) (start int, found bool) {
	if r.declares(field) {
		return 0, text != ""
	}
	attribute := r.Type.Attribute(field.Path)
	if !attribute.MayHoldSecret {
		return 0, isNamed(field, name, text) || secret.Evident(text)
	}
	name = cmp.Or(name, field.Name)
	if decoded, err := base64.StdEncoding.DecodeString(text); attribute.Base64 && err == nil {
		_, found = secret.InSetting(name, string(decoded))
		return 0, found
	}
	return secret.InSetting(name, text)
}

// isNamed is for the fields that are not free-form, in which only a name that leaves no doubt counts.
func isNamed(field *schema.Field, name, text string) bool {
	takesName := field.Shape == schema.Map || strings.HasSuffix(field.Name, "value") || strings.HasPrefix(name, "-")
	return takesName && secret.Named(name, text)
}

// Mask returns a value of a field as it may be shown.
func (r Rules) Mask(field *schema.Field, name string, v value.Value) value.Value {
	return r.rewrite(field, name, v, r.Withholds, func(field *schema.Field, name string, v value.Value) value.Value {
		if r.Withholds(field) {
			return value.NewString(secret.Mask)
		}
		text := v.Text()
		start, found := r.Find(field, name, text)
		switch {
		case !found:
			return v
		case r.Type.Attribute(field.Path).MayHoldSecret || isNamed(field, name, text):
			return value.NewString(text[:start] + secret.Mask)
		default:
			return value.NewString(secret.Hide(text))
		}
	})
}

// Holds reports whether a value of a field has a secret, which is never written into code.
func (r Rules) Holds(field *schema.Field, name string, v value.Value) bool {
	holds := false
	r.rewrite(field, name, v, r.declares, func(inner *schema.Field, name string, v value.Value) value.Value {
		_, found := r.Find(inner, name, v.Text())
		isInCode, isSecret := inner == field || inner.Settable(), found || r.declares(inner)
		if isInCode && isSecret && !v.IsEmpty() {
			holds = true
		}
		return v
	})
	return holds
}

// Collect adds all that Mask hides in a value of a field, for text that may quote it.
func (r Rules) Collect(into *Texts, field *schema.Field, v value.Value) {
	r.rewrite(field, "", v, r.Withholds, func(field *schema.Field, name string, v value.Value) value.Value {
		if r.WithholdsKeys(field) {
			into.AddWithKeys(v)
		} else if r.Withholds(field) {
			into.Add(v)
		} else if start, found := r.Find(field, name, v.Text()); found {
			into.Add(value.NewString(v.Text()[start:]))
		}
		return v
	})
}

// rewrite gives change each string with the name beside it, and each value of a field that isWhole in one piece.
func (r Rules) rewrite(
	field *schema.Field, name string, v value.Value,
	isWhole func(*schema.Field) bool, change func(*schema.Field, string, value.Value) value.Value,
) value.Value {
	switch {
	case field == nil:
		return v
	case isWhole(field) || v.Kind() == value.String:
		return change(field, name, v)
	case v.Kind() == value.List:
		items := slices.Clone(v.Items())
		for i, item := range items {
			items[i] = r.rewrite(field, cmp.Or(FlagBefore(v.Items(), i), name), item, isWhole, change)
		}
		return value.NewList(items...)
	case v.Kind() == value.Object:
		members := slices.Clone(v.Members())
		for i, member := range members {
			inner, innerName := field, member.Name
			if field.IsBlock() {
				inner, innerName = field.Find(member.Name), r.nameBeside(field, v, member.Name)
			}
			members[i].Value = r.rewrite(inner, innerName, member.Value, isWhole, change)
		}
		return value.NewObject(members...)
	default:
		return v
	}
}

// nameBeside returns the name that a block's item gives one of its members, as a header does its value.
func (r Rules) nameBeside(block *schema.Field, item value.Value, member string) string {
	attribute := r.Type.Attribute(block.Path)
	if member == attribute.Key {
		return ""
	}
	return attribute.ItemKey(item)
}

// FlagBefore returns the flag of which an item of a command line is the value, or "".
func FlagBefore(items []value.Value, i int) string {
	if i == 0 || strings.HasPrefix(items[i].Text(), "--") {
		return ""
	}
	before := items[i-1].Text()
	if !strings.HasPrefix(before, "-") || strings.ContainsAny(before, "= ") {
		return ""
	}
	return before
}
