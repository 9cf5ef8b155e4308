package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// Origin is a place at which an edit may give a traced value what is wanted. Only evaluating the edit tells.
type Origin struct {
	// Expr is the expression to replace. It is nil where something is to be added to Holder.
	Expr hclsyntax.Expression
	// Holder is the body, object or tuple that Expr is an element of, or that lacks the element. It may be nil.
	Holder hclsyntax.Node
	// Outer is the object in which Holder is an entry's value, or nil.
	Outer hclsyntax.Node
	// Key is the name of what is to be added, or "" for the item of a tuple.
	Key string
	// Want is the value to put there. It is absent for one that is to go.
	Want value.Value
	// IsNewElement marks what a map or a list is to gain, as against an attribute that an object lacks.
	// If order matters there, IsLast is set too.
	IsNewElement, IsLast bool
	// IsInString marks an Expr that is the plain text between a string's interpolations.
	IsInString bool
	// Outside names the flag or the environment variable that gives the value, which then has no place.
	Outside string
	// IsInstalled marks a place in a module that `terraform init` fetched.
	IsInstalled bool
	// Decoder is jsondecode or yamldecode if the place is in a file that the code decodes.
	Decoder string
	// IsDefaultOf names the root variable whose default the place is in.
	IsDefaultOf string

	// scope is nil where the code can name nothing, as in a file of variables.
	scope *scope
}

// Range returns the expression, or what it would be added to.
func (o Origin) Range() hcl.Range {
	switch {
	case o.Expr != nil:
		return o.Expr.Range()
	case o.Holder != nil:
		return o.Holder.Range()
	default:
		return hcl.Range{}
	}
}

// Position returns the line on which Range starts.
func (o Origin) Position() tfconfig.Position { return tfconfig.PositionOf(o.Range()) }

// IsOwn reports whether the origin is in the user's own files.
func (o Origin) IsOwn() bool { return o.Outside == "" && !o.IsInstalled }

// Referent is a resource that code at an origin can name.
type Referent struct {
	// Address is as the origin's module spells it.
	Address    string
	Attributes value.Value
}

// Referents returns the resources of a type in the origin's module that exist. A file of values has none.
func (o Origin) Referents(typeName string) []Referent {
	if o.scope == nil {
		return nil
	}
	m := o.scope.module
	defer m.supposing()()
	if found, isKnown := m.referents[typeName]; isKnown {
		return found
	}
	var found []Referent
	for _, instance := range m.Instances {
		if instance.Type != typeName || instance.scope.module != m || instance.IsData {
			continue
		}
		referent := Referent{Address: instance.Address[len(m.prefix):]}
		if instance.StoredAs != "" {
			referent.Attributes = m.Objects[instance.StoredAs].Attributes()
		} else {
			referent.Attributes = instance.scope.recognized(instance.Address, instance.block)
		}
		if referent.Attributes.Exists() {
			found = append(found, referent)
		}
	}
	m.referents[typeName] = found
	return found
}
