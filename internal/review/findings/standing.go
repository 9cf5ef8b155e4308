package findings

import (
	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
)

// What the baseline, the plan and the code say of findings.

// Standing is what the baseline, the plan and the code say of a finding.
type Standing struct {
	Baseline Novelty `json:"baseline,omitempty"`
	// ResolvedByPlan says what the plan does about it, such as "imports it".
	ResolvedByPlan string `json:"resolved_by_plan,omitempty"`
	// KeptByCode is set if the code already has the live value, so that only a refresh is left to do.
	KeptByCode bool `json:"kept_by_code,omitzero"`
	// Code is its resource block or argument.
	Code *CodePlace `json:"code,omitempty"`
}

// Excused reports whether the finding is to be shown without failing the run.
func (s Standing) Excused() bool {
	return s.Baseline == Known || s.ResolvedByPlan != "" || s.KeptByCode
}

// Novelty says how a finding stands to the baseline.
type Novelty string

// Only a known finding is excused.
const (
	Known   Novelty = "known"
	New     Novelty = "new"
	Altered Novelty = "altered"
)

// BaselineOutcome has the baseline's findings that are gone.
type BaselineOutcome struct {
	Mended []Vanished `json:"mended"`
	// Absorbed are gone because the state took the live value, which leaves the cloud as it was.
	Absorbed []Vanished `json:"absorbed"`
}

// Vanished is a finding of the baseline that this scan does not have.
type Vanished struct {
	Was     drift.Status `json:"was"`
	Type    string       `json:"type"`
	ID      string       `json:"id"`
	Address string       `json:"address,omitempty"`
	Path    value.Path   `json:"path,omitempty"`
}
