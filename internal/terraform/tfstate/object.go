package tfstate

import (
	"cmp"

	"driftscan/internal/catalog"
	"driftscan/internal/value"
)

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

// InstanceAt returns one of Objects as an instance of a type. If it has no id, its address stands in.
func (s *State) InstanceAt(address string, t *catalog.Type) *Instance {
	o := s.Objects[address]
	attributes, _ := value.Parse(o.attributes) // what is too deep to parse names nothing
	id := t.Identify(attributes)
	id.Name = cmp.Or(id.Name, address)
	return &Instance{
		ID: id, Address: address, State: s, Tainted: o.Tainted, Sensitive: o.Sensitive,
		attributes: o.attributes, encoding: o.encoding,
	}
}
