package findings

import (
	"cmp"
	"fmt"
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
)

// Resource is the result for one resource.
type Resource struct {
	Status drift.Status `json:"status"`
	Type   string       `json:"type"`
	ID     string       `json:"id"`
	// Condition is a grant's expression and description. Two grants may differ in nothing else.
	Condition string `json:"condition,omitempty"`
	Project   string `json:"project,omitempty"`
	// Container is the folder or organization of a resource that is in no project.
	Container string `json:"container,omitempty"`
	Location  string `json:"location,omitempty"`
	Address   string `json:"address,omitempty"`
	State     string `json:"state,omitempty"`
	Stack     string `json:"stack,omitempty"`
	Reason    string `json:"reason,omitempty"`
	// ReadBy is left out for driftscan's own readers.
	ReadBy drift.Reader `json:"read_by,omitempty"`
	// Risk says in a few words how an unmanaged resource lets someone in, or what a missing one protected.
	Risk    string   `json:"risk,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Suppressed is filled in for --explain.
	Suppressed     []Suppression `json:"suppressed,omitempty"`
	IgnoredChanges int           `json:"ignored_changes,omitzero"`
	// Updated is when a resource with a masked change was last updated, where its API says.
	Updated string `json:"updated,omitempty"`
	// Arguments are the main ones of an unmanaged resource. They are filled in for --only.
	Arguments value.Value `json:"arguments,omitzero"`
	Standing
	Tracking
	NextSteps []Step `json:"next_steps,omitempty"`
	// LatestChange is filled in for --who.
	LatestChange *LatestChange `json:"latest_change,omitempty"`
	// Locked marks a finding whose state someone holds a lock on. A note says who.
	Locked bool `json:"locked,omitzero"`
	// Shared marks a resource that several states manage. A note names them.
	Shared bool `json:"shared,omitzero"`
	// Failing marks a finding that makes the exit code 2.
	Failing bool `json:"failing,omitzero"`
}

// Name returns the Terraform address, or the id of a resource that has none.
func (r *Resource) Name() string { return cmp.Or(r.Address, r.ID) }

// Holder returns the name of its stack, or else of its state.
func (r *Resource) Holder() string { return cmp.Or(r.Stack, r.State) }

// Managed returns the resource's name in its state.
func (r *Resource) Managed() Managed { return Managed{r.State, r.Address} }

// Excused reports whether the baseline, the plan, the code or an acceptance accounts for all of the finding.
func (r *Resource) Excused() bool {
	if r.IsAccepted() {
		return true
	}
	if len(r.Changes) == 0 {
		return r.Standing.Excused()
	}
	return !slices.ContainsFunc(r.Changes, func(c Change) bool { return !c.Excused() })
}

// Replaces reports whether undoing the changes would replace the resource.
func (r *Resource) Replaces() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.ForcesReplacement })
}

// IsRisky reports whether the resource, or a change of it that nothing excuses, has a risk.
func (r *Resource) IsRisky() bool {
	return r.Risk != "" || slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Risk != "" && !c.Excused() })
}

// Managed names a resource of a state.
type Managed struct{ State, Address string }

// CodePlace is a line of Terraform code.
type CodePlace struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p CodePlace) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// LatestChange is a resource's latest successful change in the audit log. It need not be the one that caused the drift.
type LatestChange struct {
	Who            string `json:"who"`
	ImpersonatedBy string `json:"impersonated_by,omitempty"`
	When           string `json:"when"`
	Method         string `json:"method"`
	// Through is what the caller said it was.
	Through string `json:"through,omitempty"`
}

// Place returns the resource's project, folder or organization.
func (r *Resource) Place() string { return cmp.Or(r.Project, r.Container) }
