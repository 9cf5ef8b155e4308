package catalog

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// Draft is one live resource on its way to code, as Code.Tidy and Code.Settle see it.
type Draft struct {
	Object
	// Provider is the one that the code is for, and Schema the type's in it.
	Provider schema.Provider
	Schema   *schema.Field
	// Values are the live ones at first, and in the end the arguments to write.
	Values value.Value

	Remarks []Remark
	// Ignored are the entries of ignore_changes.
	Ignored []Remark
	// Unplannable says why the provider would fail any plan that has the resource, whatever its code.
	Unplannable string
	// FirstPlan says for what the first plan shows an update that changes nothing live.
	FirstPlan string
}

// Remark is a comment in the code.
type Remark struct {
	// Path is dotted. "" is the top of the resource.
	Path, Text string
	// Key narrows an ignored map to one entry.
	Key string
	// Routine keeps it out of the closing summary.
	Routine bool
}

// At returns the value at a dotted path, through the first item of each block.
func (d *Draft) At(path string) value.Value { return d.Values.At(path) }

// Set puts a value at a dotted path.
func (d *Draft) Set(path string, to value.Value) { d.Values = d.Values.With(path, to) }

// Drop leaves values out of the code.
func (d *Draft) Drop(paths ...string) { d.Values = d.Values.Without(paths...) }

// DropIf leaves a value out if it is the one that a new resource gets anyway.
func (d *Draft) DropIf(path, usual string) {
	// Beside a default in the schema, a value that is gone would be written as empty.
	field := d.Schema.Find(path)
	if field != nil && !field.Default.Exists() && d.At(path).Text() == usual {
		d.Drop(path)
	}
}

// DropKeys takes entries out of a map.
func (d *Draft) DropKeys(path string, unwanted func(key string) bool) {
	entries := slices.Clone(d.At(path).Members())
	if len(entries) > 0 {
		kept := slices.DeleteFunc(entries, func(m value.Member) bool { return unwanted(m.Name) })
		d.Set(path, value.NewObject(kept...))
	}
}

// EachItem changes every item of a repeated block.
func (d *Draft) EachItem(path string, change func(item value.Value) value.Value) {
	items := d.At(path)
	if items.Kind() == value.List {
		d.Set(path, items.Map(change))
	}
}

// Remark puts a comment at a block, and into the closing summary.
func (d *Draft) Remark(path, text string) {
	remark := Remark{Path: path, Text: text}
	if !slices.Contains(d.Remarks, remark) {
		d.Remarks = append(d.Remarks, remark)
	}
}

// Ignore puts a path into ignore_changes. It is the last resort, for a live value that no code can match.
func (d *Draft) Ignore(path, why string) {
	if !slices.ContainsFunc(d.Ignored, func(r Remark) bool { return r.Path == path }) {
		d.Ignored = append(d.Ignored, Remark{Path: path, Text: why})
	}
}

// IgnoreKey is Ignore for one entry of a map.
func (d *Draft) IgnoreKey(path, key, why string) {
	d.Ignored = append(d.Ignored, Remark{Path: path, Key: key, Text: why})
}
