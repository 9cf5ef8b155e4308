package findings

import (
	"driftscan/internal/compare/drift"
)

// Summary has the report's totals.
type Summary struct {
	Counts
	Unsupported int `json:"unsupported"`
	// MoreWithAll counts those of them that --all would check.
	MoreWithAll int `json:"more_with_all,omitzero"`
	// OtherProviders counts those of them that are not Google Cloud's.
	OtherProviders int `json:"other_providers,omitzero"`
	// IgnoredChanges counts the changes that ignore rules hid in resources that were still compared.
	IgnoredChanges int `json:"ignored_changes"`
	// Diverged counts the resources that have a divergence.
	Diverged int `json:"diverged,omitzero"`
	// InStates counts the states' Google resources of every type. InStatesCompared counts those that were held
	// against the cloud.
	InStates         int `json:"in_states"`
	InStatesCompared int `json:"in_states_compared"`
	// New and Accepted count findings, each resource once.
	New      int `json:"new,omitzero"`
	Accepted int `json:"accepted,omitzero"`
	// Failing counts what makes the exit code 2: resources, and entries of Report.Unchecked.
	Failing int `json:"failing"`
	// FailingUnchecked counts the latter.
	FailingUnchecked int `json:"failing_unchecked,omitzero"`
}

// Counts has the number of resources of each status.
type Counts struct {
	InSync    int `json:"in_sync"`
	Changed   int `json:"changed"`
	Missing   int `json:"missing"`
	Unmanaged int `json:"unmanaged"`
	Unknown   int `json:"unknown"`
	Ignored   int `json:"ignored"`
}

// Of returns the counter of a status.
func (c *Counts) Of(status drift.Status) *int {
	switch status {
	case drift.InSync:
		return &c.InSync
	case drift.Changed:
		return &c.Changed
	case drift.Missing:
		return &c.Missing
	case drift.Unmanaged:
		return &c.Unmanaged
	case drift.Ignored:
		return &c.Ignored
	default:
		return &c.Unknown
	}
}

// Compared counts the states' resources that were held against the cloud.
func (c Counts) Compared() int { return c.InSync + c.Changed + c.Missing }

// ProjectSummary has one scanned project's totals.
type ProjectSummary struct {
	Project string `json:"project"`
	Totals
}

// ContainerSummary counts the grants on a folder or an organization.
type ContainerSummary struct {
	Container string `json:"container"`
	Totals
}

// Totals are those of one project, folder or organization.
type Totals struct {
	Complete bool `json:"complete"`
	Counts
	// ManagedPercent is the share of its live resources that a state has, if that is known.
	ManagedPercent *int `json:"managed_percent,omitempty"`
}
