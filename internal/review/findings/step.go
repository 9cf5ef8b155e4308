package findings

// Step is one way out of a finding.
type Step struct {
	Action  Action `json:"action"`
	Text    string `json:"text"`
	HCL     string `json:"hcl,omitempty"`
	Command string `json:"command,omitempty"`
	// Destructive marks a step that destroys the resource and creates it again.
	Destructive bool `json:"destructive,omitzero"`
	// Brief stands for Text where that has been said already. It is empty if Text is always needed.
	Brief string `json:"-"`
	// Targets are those of an apply that needs no warning and no edit first, and so can be joined with others.
	Targets []string `json:"-"`
}

// Action is what a step does about a finding.
type Action string

// The actions.
const (
	// Keep edits the code to have the live value.
	Keep Action = "keep"
	// Restore is an edit without which an apply would not undo the change.
	Restore Action = "restore"
	// Undo applies the code.
	Undo Action = "undo"
	// Refresh brings the state up to date with what the code has already.
	Refresh Action = "refresh"
	// Forget takes a resource that is not live out of the code.
	Forget Action = "forget"
	// Adopt brings an unmanaged resource into the code.
	Adopt Action = "adopt"
	// Remove deletes an unmanaged grant or key.
	Remove Action = "remove"
)

// StateStep is a step for several findings of one state.
type StateStep struct {
	State string `json:"state"`
	Stack string `json:"stack,omitempty"`
	Step
}
