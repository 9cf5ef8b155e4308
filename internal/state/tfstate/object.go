package tfstate

import (
	"driftscan/internal/base/value"
)

// Object is a resource or a data source of any provider, as the state has it.
type Object struct {
	Type   string
	IsData bool
	// Sensitive has the dotted paths that the state marks as secret.
	Sensitive []string
	Tainted   bool
	Provenance

	// Attributes stay compact JSON until they are compared, in a fifth of the memory.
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

// JSON returns the object's attributes as the state has them.
func (o *Object) JSON() []byte { return o.attributes }

// Flat returns the attributes of an object of Terraform 0.11, and nil for any other.
func (o *Object) Flat() map[string]string {
	if o.encoding != flat {
		return nil
	}
	attributes, _ := value.Parse(o.attributes) // it is one level deep
	texts := map[string]string{}
	for _, attribute := range attributes.Members() {
		texts[attribute.Name] = attribute.Value.Text()
	}
	return texts
}
