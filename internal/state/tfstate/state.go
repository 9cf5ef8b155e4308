// Package tfstate parses Terraform and OpenTofu states.
package tfstate

import (
	"cmp"
	"fmt"
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// State is what driftscan keeps of one state.
type State struct {
	Source string // where it was read from, without credentials
	// Stack is the name of its stack, once it is tied to its code.
	Stack   string
	Lineage string
	Serial  string
	// WrittenBy is the version of Terraform or OpenTofu that wrote it.
	WrittenBy string
	// ByTofu is set if its providers come from OpenTofu's registry.
	ByTofu bool

	Instances []*Instance
	// Claimants are of types that are not read, but own all or part of an object. Each has that object's id.
	Claimants []*Instance
	// Unsupported has the managed instances of the types that the catalog lacks.
	Unsupported []Unsupported
	// Objects has every resource and data source of any type, by address. Only ParseAll fills it in.
	Objects map[string]*Object
	// Outputs has the root module's by name, each with its value and whether that is sensitive. It is ParseAll's too.
	Outputs value.Value
}

// Name returns its stack's name, or else its source.
func (s *State) Name() string { return cmp.Or(s.Stack, s.Source) }

// IsEmpty reports whether it has no managed resources.
func (s *State) IsEmpty() bool { return len(s.Instances)+len(s.Unsupported) == 0 }

// Unsupported is a managed object of which only its names are kept.
type Unsupported struct{ Type, Address, ID string }

// Instance is a managed object of one of the catalog's types.
type Instance struct {
	*Object
	// ID has no project if the state names none.
	ID      catalog.ID
	Address string
	State   *State
	// Claimant is set for one of State.Claimants.
	Claimant *catalog.Claimant
	// Deposed marks an object that was replaced, and that the next apply destroys.
	Deposed bool
}

type encoding uint8

const (
	nested encoding = iota
	flat            // Terraform 0.11's map of strings
	shown           // terraform show -json
)

// Attributes returns the instance's values. One that its provider did not have is absent or unknown.
func (i *Instance) Attributes() (value.Value, error) {
	if i.Claimant != nil {
		return i.AttributesIn(new(schema.Field)) // we have no schema of its own type
	}
	return i.AttributesIn(i.ID.Type.Schema())
}

// AttributesIn is Attributes for another schema than ours.
func (i *Instance) AttributesIn(root *schema.Field) (value.Value, error) {
	attributes, err := value.Parse(i.attributes)
	if err != nil {
		return value.Value{}, fmt.Errorf("%s in %s: %w", i.Address, i.State.Source, err)
	}
	switch i.encoding {
	case flat:
		attributes = unflatten(root, attributes.Members(), 0)
	case shown:
		attributes = doubtNulls(root, attributes)
	}
	if i.Tainted {
		attributes = doubtUnread(root, attributes)
	}
	return attributes, nil
}

// With returns a copy of the instance that has other attributes.
func (i *Instance) With(attributes value.Value) *Instance {
	changed, object := *i, *i.Object
	object.attributes, object.encoding = attributes.AppendJSON(nil), nested
	changed.Object = &object
	return &changed
}

// doubtUnread marks what a failed creation never read: all that the provider was to compute.
func doubtUnread(block *schema.Field, item value.Value) value.Value {
	members := slices.Clone(item.Members())
	for i, m := range members {
		field := block.Find(m.Name)
		switch {
		case field == nil:
		case field.Computed && isBlank(m.Value):
			members[i].Value = value.Unread()
		case field.IsBlock():
			members[i].Value = m.Value.Map(func(item value.Value) value.Value { return doubtUnread(field, item) })
		}
	}
	return value.NewObject(members...)
}

// isBlank takes false, and a block with nothing set in it, for values that code may have given.
func isBlank(v value.Value) bool { return v.IsEmpty() && v.Kind() != value.Bool && len(v.Items()) == 0 }

// doubtNulls marks what `terraform show -json` may have filled in: it prints null for all that an
// older provider never stored. A stored block is a list, and a stored computed or defaulted
// attribute has a value.
func doubtNulls(block *schema.Field, item value.Value) value.Value {
	members := make([]value.Member, 0, len(item.Members()))
	for _, m := range item.Members() {
		field := block.Find(m.Name)
		switch {
		case field == nil:
		case m.Value.Kind() == value.Null && isNeverNull(field):
			continue
		case field.IsBlock():
			m.Value = m.Value.Map(func(item value.Value) value.Value { return doubtNulls(field, item) })
		}
		members = append(members, m)
	}
	return value.NewObject(members...)
}

// isNeverNull reports whether a provider that knows the field stores a value for it.
func isNeverNull(field *schema.Field) bool {
	return field.IsBlock() || field.Computed || field.Default.Exists()
}
