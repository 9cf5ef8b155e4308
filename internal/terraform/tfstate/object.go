package tfstate

import "driftscan/internal/value"

// Object is a resource or a data source of any provider, as the state has it.
type Object struct {
	Type   string
	IsData bool
	// Sensitive has the dotted paths that the state marks as secret.
	Sensitive []string
	Tainted   bool
	Provenance

	attributes []byte
	encoding   encoding
}

// Attributes returns the object's values. They are absent in a state of Terraform 0.11, which has no shapes.
func (o *Object) Attributes() value.Value {
	if o.encoding == flat {
		return value.Value{}
	}
	attributes, _ := value.Parse(o.attributes) // what is too deep to parse is absent too
	return attributes
}
