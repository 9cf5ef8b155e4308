package tfstate

import (
	"cmp"
	"encoding/base64"
	"strconv"

	"driftscan/internal/catalog"
	"driftscan/internal/value"
)

// Provenance is what a state keeps of an object for its provider's sake.
type Provenance struct {
	// Provider is the address of its provider, in whichever form the state has it. Terraform 0.11's is not kept.
	Provider      string
	SchemaVersion int
	Private       []byte
}

// provenance takes what is malformed for left out. The provider then refuses the object if that matters.
func (p *parser) provenance(o *object, key string) error {
	if p.state.Objects == nil {
		return p.Skip()
	}
	v, err := p.Value()
	switch key {
	case "private":
		o.Private, _ = base64.StdEncoding.DecodeString(v.Text())
	case "meta":
		o.SchemaVersion, _ = strconv.Atoi(v.Get("schema_version").Text())
	default:
		o.SchemaVersion, _ = strconv.Atoi(v.Text())
	}
	return err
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

// With returns a copy of the instance that has other attributes.
func (i *Instance) With(attributes value.Value) *Instance {
	changed := *i
	changed.attributes, changed.encoding = attributes.AppendJSON(nil), nested
	return &changed
}
