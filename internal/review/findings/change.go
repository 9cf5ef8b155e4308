package findings

import (
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
)

// Values are an attribute's two sides. A sensitive one has neither.
type Values struct {
	Path      value.Path  `json:"path"`
	State     value.Value `json:"state,omitzero"`
	Live      value.Value `json:"live,omitzero"`
	Sensitive bool        `json:"sensitive"`
	How       How         `json:"how,omitempty"`
	// IsOrdered marks a list whose order means something. It is for the formats that people read.
	IsOrdered bool `json:"-"`
}

// How is all that a report says of a sensitive value.
type How string

// What the live side did to it.
const (
	Added   How = "added"
	Removed How = "removed"
	Changed How = "changed"
)

// Masked reports whether any part of the values is hidden.
func (v Values) Masked() bool {
	return v.Sensitive || strings.Contains(v.State.String()+v.Live.String(), secret.Mask)
}

// Change is an attribute whose live value differs from the state's.
type Change struct {
	Values
	// Configured is the code's value, if that is known and the change is not sensitive.
	Configured        value.Value `json:"configured,omitzero"`
	ForcesReplacement bool        `json:"forces_replacement"`
	// SetBy is the address of another resource that sets the attribute, as for a NAT's addresses.
	SetBy string `json:"set_by,omitempty"`
	// Risk says in a few words how the live value lets someone in, or takes a protection off.
	Risk string `json:"risk,omitempty"`
	// Origin is where one would change the value for this instance, or add it.
	Origin *CodePlace `json:"origin,omitempty"`
	Standing
}

// Suppression is a difference that a rule hid.
type Suppression struct {
	Values
	Rule string `json:"rule"`
	// Why is left out for the user's own rules.
	Why string `json:"why,omitempty"`
}
