// Package value holds JSON-shaped data: API objects, and resources in the provider's schema shape.
//
// It stands in for cty on the comparing path, where building cty sets is too slow, and it tells
// an absent member from a null one, which is how a state shows what its provider knew.
package value

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kind says what a Value holds.
type Kind uint8

// The kinds of Value.
const (
	Absent  Kind = iota // no such member
	Unknown             // exists, but was not read
	Null
	Bool
	Number
	String
	List
	Object
)

// Value is immutable. Its zero value is absent, and every accessor is safe on every kind.
type Value struct {
	kind    Kind
	doubt   Doubt
	text    string
	items   []Value
	members []Member
}

// Member is one entry of an object.
type Member struct {
	Name  string
	Value Value
}

// NewNull returns JSON's null.
func NewNull() Value { return Value{kind: Null} }

// NewBool returns a boolean.
func NewBool(b bool) Value { return Value{kind: Bool, text: strconv.FormatBool(b)} }

// NewInt returns a whole number.
func NewInt(n int64) Value { return Value{kind: Number, text: strconv.FormatInt(n, 10)} }

// NewString returns a string.
func NewString(s string) Value { return Value{kind: String, text: s} }

// NewList returns a list. A block is a list of objects.
func NewList(items ...Value) Value { return Value{kind: List, items: items} }

// NewObject returns an object that keeps its members in the order given.
func NewObject(members ...Member) Value { return Value{kind: Object, members: members} }

// ParseNumber reads a decimal number, in the one spelling that equal numbers share.
func ParseNumber(text string) (Value, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return NewInt(n), true
	}
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return Value{kind: Number, text: strconv.FormatUint(n, 10)}, true
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) { // NaN and the infinities have no JSON spelling
		return Value{}, false
	}
	if f == 0 {
		return NewInt(0), true
	}
	return Value{kind: Number, text: strconv.FormatFloat(f, 'f', -1, 64)}, true
}

// Kind returns what v holds.
func (v Value) Kind() Kind { return v.kind }

// Exists reports whether v is there at all, be it null.
func (v Value) Exists() bool { return v.kind != Absent }

// IsSet reports whether v is a known value other than null.
func (v Value) IsSet() bool { return v.kind > Null }

// Text returns a string, or the spelling of a number or boolean. Anything else is "".
func (v Value) Text() string {
	if v.kind == Unknown {
		return ""
	}
	return v.text
}

// True reports whether v is the boolean true.
func (v Value) True() bool { return v.kind == Bool && v.text == "true" }

// Float returns a number, or one that an API spells as a string. Anything else is 0.
func (v Value) Float() float64 {
	f, _ := strconv.ParseFloat(v.Text(), 64)
	return f
}

// Items returns a list's items, which the caller must not change.
func (v Value) Items() []Value { return v.items }

// Members returns an object's members, which the caller must not change.
func (v Value) Members() []Member { return v.members }

// Texts returns the text of each item of a list.
func (v Value) Texts() []string {
	texts := make([]string, len(v.items))
	for i, item := range v.items {
		texts[i] = item.Text()
	}
	return texts
}

// Get returns an object's member.
func (v Value) Get(name string) Value {
	for i := range v.members {
		if v.members[i].Name == name {
			return v.members[i].Value
		}
	}
	return Value{}
}

// First returns a list's first item.
func (v Value) First() Value {
	if len(v.items) == 0 {
		return Value{}
	}
	return v.items[0]
}

// At follows a dotted path, through the first item of each block on the way.
func (v Value) At(path string) Value {
	for path != "" {
		var name string
		name, path, _ = strings.Cut(path, ".")
		if v.kind == List {
			v = v.First()
		}
		v = v.Get(name)
	}
	return v
}

// With returns a copy of v with the dotted path set, or removed if to is absent.
// Blocks that are missing on the way are made.
func (v Value) With(path string, to Value) Value {
	name, rest, nested := strings.Cut(path, ".")
	if nested {
		block := v.Get(name)
		if len(block.items) == 0 && !to.Exists() {
			return v
		}
		items := []Value{block.First().With(rest, to)}
		to = NewList(append(items, block.items[min(1, len(block.items)):]...)...)
	}
	members := slices.Clone(v.members)
	i := slices.IndexFunc(members, func(m Member) bool { return m.Name == name })
	switch {
	case i >= 0 && to.Exists():
		members[i].Value = to
	case i >= 0:
		members = slices.Delete(members, i, i+1)
	case to.Exists():
		members = append(members, Member{name, to})
	}
	return NewObject(members...)
}

// Filter returns the items of a list that keep accepts.
func (v Value) Filter(keep func(Value) bool) Value {
	return NewList(slices.DeleteFunc(slices.Clone(v.items), func(item Value) bool { return !keep(item) })...)
}

// Map returns a list with each item passed through change.
func (v Value) Map(change func(Value) Value) Value {
	items := make([]Value, len(v.items))
	for i, item := range v.items {
		items[i] = change(item)
	}
	return NewList(items...)
}

// IsEmpty reports whether v is what Terraform's SDK cannot tell from unset: absent, null, false,
// zero, "", or a collection of nothing else. A list of scalars is empty only without items.
func (v Value) IsEmpty() bool {
	switch v.kind {
	case Bool:
		return v.text == "false"
	case Number:
		return v.text == "0"
	case String:
		return v.text == ""
	case List:
		return !slices.ContainsFunc(v.items, func(item Value) bool {
			countsAlways := item.kind != Object && item.kind != Null
			return countsAlways || !item.IsEmpty()
		})
	case Object:
		return !slices.ContainsFunc(v.members, func(m Member) bool { return !m.Value.IsEmpty() })
	default:
		return true
	}
}

// Contains reports whether test holds for v, or for any value inside it.
func (v Value) Contains(test func(Value) bool) bool {
	return test(v) ||
		slices.ContainsFunc(v.items, func(item Value) bool { return item.Contains(test) }) ||
		slices.ContainsFunc(v.members, func(m Member) bool { return m.Value.Contains(test) })
}

// Equal reports whether a and b hold the same, taking all that is empty as one.
func Equal(a, b Value) bool {
	switch {
	case a.kind == b.kind && a.kind < List && a.text == b.text:
		return true
	case a.IsEmpty() && b.IsEmpty():
		return true
	case a.kind == List && b.kind == List:
		return slices.EqualFunc(a.items, b.items, Equal)
	case a.kind == Object && b.kind == Object:
		return !slices.ContainsFunc(Names(a, b), func(name string) bool { return !Equal(a.Get(name), b.Get(name)) })
	default:
		return a.text != "" && a.text == b.text // flat states spell every scalar as a string
	}
}

// Names returns the sorted names of the members of all the objects.
func Names(objects ...Value) []string {
	names := map[string]bool{}
	for _, object := range objects {
		for _, m := range object.members {
			names[m.Name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Clone returns a copy that shares no memory with the document that v was parsed from.
func (v Value) Clone() Value {
	clone := Value{kind: v.kind, doubt: v.doubt, text: strings.Clone(v.text)}
	for _, item := range v.items {
		clone.items = append(clone.items, item.Clone())
	}
	for _, m := range v.members {
		clone.members = append(clone.members, Member{strings.Clone(m.Name), m.Value.Clone()})
	}
	return clone
}

// Without returns a copy that lacks the dotted paths. Unlike With, it makes no object on the way to one that is absent.
func (v Value) Without(paths ...string) Value {
	for _, path := range paths {
		if v.At(path).Exists() {
			v = v.With(path, Value{})
		}
	}
	return v
}

// Sorted returns a list's scalars in the order of their text.
func (v Value) Sorted() Value {
	byText := func(a, b Value) int { return strings.Compare(a.Text(), b.Text()) }
	return NewList(slices.SortedFunc(slices.Values(v.Items()), byText)...)
}
