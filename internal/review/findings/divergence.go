package findings

import (
	"driftscan/internal/base/value"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
)

// Divergence is a value in which the code differs from the state and the cloud, which agree: a refresh has absorbed
// drift, or the code was never applied. Without a path, it is a resource that the code has and the state lacks.
type Divergence struct {
	Address string `json:"address"`
	State   string `json:"state"`
	Stack   string `json:"stack,omitempty"`
	Type    string `json:"type"`
	ID      string `json:"id,omitempty"`
	// Project is that of a resource which the state lacks. It is for the formats that people read.
	Project string `json:"-"`

	Path       value.Path  `json:"path,omitempty"`
	Configured value.Value `json:"configured,omitzero"`
	Live       value.Value `json:"live,omitzero"`
	Sensitive  bool        `json:"sensitive"`
	How        How         `json:"how,omitempty"`
	IsOrdered  bool        `json:"-"`
	// Origin is where one would change the value for this instance, or add it.
	Origin *CodePlace `json:"origin,omitempty"`

	ForcesReplacement bool    `json:"forces_replacement,omitzero"`
	Risk              string  `json:"risk,omitempty"`
	Baseline          Novelty `json:"baseline,omitempty"`
	Tracking
	// Failing marks a divergence that makes the exit code 2.
	Failing bool `json:"failing,omitzero"`
	// NextSteps are for all of a resource's divergences, and stand with the first.
	NextSteps []Step `json:"next_steps,omitempty"`
}

// DivergenceOf returns a result's mismatch as a report has it.
func DivergenceOf(result *drift.Result, mismatch diverge.Mismatch) Divergence {
	shown := Show(result, mismatch.Difference)
	return Divergence{
		Address: result.Address(), State: result.StateName(), Stack: result.StackName(),
		Type: result.ID.Type.Name, ID: result.ID.String(),
		Path: shown.Path, Configured: shown.State, Live: shown.Live, Sensitive: shown.Sensitive, How: shown.How,
		IsOrdered: shown.IsOrdered, ForcesReplacement: mismatch.ForcesReplacement, Risk: mismatch.Risk,
	}
}

// Values returns the two sides, with the code's in the state's place.
func (d Divergence) Values() Values {
	return Values{
		Path: d.Path, State: d.Configured, Live: d.Live, Sensitive: d.Sensitive, How: d.How, IsOrdered: d.IsOrdered,
	}
}

// Excused reports whether the baseline or an acceptance accounts for it.
func (d Divergence) Excused() bool { return d.Baseline == Known || d.IsAccepted() }

// Managed returns the resource that the divergence is about.
func (d Divergence) Managed() Managed { return Managed{d.State, d.Address} }

// CodeSummary says how much of the code was compared.
type CodeSummary struct {
	// States has the sources of the states whose code was found.
	States []string `json:"states"`
	// Evaluated and Unevaluated count the arguments of the compared resources.
	Evaluated   int `json:"evaluated"`
	Unevaluated int `json:"unevaluated"`
	// Unexpanded counts the states' resources of which not even that is known whether the code has them.
	Unexpanded int `json:"unexpanded"`
}
