package tfstate

import (
	"encoding/base64"
	"strconv"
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
