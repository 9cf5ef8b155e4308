// Package findings is the report's model: masked, versioned, and exactly what the JSON format has.
package findings

import (
	"time"

	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
)

// FormatVersion is that of the JSON report. Within a major version, fields are only added.
const FormatVersion = "1.2"

// Report is the finished result of a scan, and the JSON report.
type Report struct {
	FormatVersion string `json:"format_version"`
	// ScannedAt is when the scan began.
	ScannedAt time.Time `json:"scanned_at,omitzero"`
	// Only is there if the report has nothing but what these keys and patterns name.
	Only []string `json:"only,omitempty"`
	// Complete is false exactly when there is an error or an unknown resource.
	Complete bool    `json:"complete"`
	Summary  Summary `json:"summary"`
	// Source says where the live data came from.
	Source Source `json:"source"`
	// Discovery is there if the inventory was searched for the types that have no reader.
	Discovery *Discovery `json:"discovery,omitempty"`
	// SuggestsDiscover is set if all other types were read, but those were not. It is for the formats that people read.
	SuggestsDiscover bool `json:"-"`
	// States are the sources that were read.
	States []string `json:"states"`
	// Stacks has those of them that have code.
	Stacks   []Stack          `json:"stacks,omitempty"`
	Projects []ProjectSummary `json:"projects"`
	// Containers are the folders and organizations whose policies were read.
	Containers []ContainerSummary `json:"containers,omitempty"`
	// TypesRead names the types that the readers read, so that a later scan can tell what a baseline never saw.
	TypesRead []string   `json:"types_read,omitzero"`
	Resources []Resource `json:"resources"`
	// Divergences and Code are there if any code was compared.
	Divergences []Divergence `json:"divergences,omitzero"`
	Code        *CodeSummary `json:"code,omitempty"`
	Errors      []scan.Error `json:"errors"`
	Warnings    []string     `json:"warnings,omitempty"`
	// SuggestedConfig is the folder whose code --config would compare, if none was given.
	SuggestedConfig string `json:"suggested_config,omitempty"`
	// Undo has one command for each state in which several findings can be undone together.
	Undo []StateStep `json:"undo,omitempty"`
	// Unsupported counts the states' managed instances of other types, by type.
	Unsupported map[string]int `json:"unsupported,omitempty"`
	// TypesWithAll names those of them that --all would check.
	TypesWithAll []string `json:"types_with_all,omitempty"`
	// NotChecked has the states' attributes that driftscan does not know, by type.
	NotChecked map[string][]string `json:"not_checked,omitempty"`
	// NotCovered has the types and regions that a snapshot or export lacks.
	NotCovered []string `json:"not_covered,omitempty"`
	// Unchecked has what the states or the code have and was not compared, unless an ignore rule accepts that.
	Unchecked []Unchecked `json:"unchecked"`
	// Patch has those of `driftscan fix`'s edits that show nothing masked. It is for the formats that people read.
	Patch string `json:"-"`
	// HiddenHunks counts the others.
	HiddenHunks int `json:"-"`
	// Baseline is there if one was given.
	Baseline *BaselineOutcome `json:"baseline,omitempty"`
	// Resolved and Trend are there with a history. The trend has its oldest day first.
	Resolved    []Resolved   `json:"resolved,omitzero"`
	Trend       []Day        `json:"trend,omitempty"`
	IgnoreRules []IgnoreRule `json:"ignore_rules,omitempty"`
	// CrossCheck is there if it was asked for.
	CrossCheck *CrossCheck `json:"cross_check,omitempty"`
}

// ReadAt returns the time of the live data: when a snapshot says that it was taken, and else when the scan began.
func (r *Report) ReadAt() time.Time {
	if taken, err := time.Parse(time.RFC3339, r.Source.Time); err == nil && taken.Before(r.ScannedAt) {
		return taken.UTC()
	}
	return r.ScannedAt
}

// Stack is a root module, one state and the variables that go with it.
type Stack struct {
	Name     string   `json:"name"`
	Config   string   `json:"config"`
	State    string   `json:"state"`
	VarFiles []string `json:"var_files"`
	// Why says how the three came together. It is filled in for --explain.
	Why string `json:"why,omitempty"`
}

// Source is where the live data came from.
type Source struct {
	Kind SourceKind `json:"kind"`
	Name string     `json:"name,omitempty"`
	// Time is when a snapshot was taken, if it says.
	Time string `json:"time,omitempty"`
}

// Discovery says what a search of Cloud Asset Inventory covered.
type Discovery struct {
	// Time is that of the inventory's oldest answer, if it says.
	Time string `json:"time,omitempty"`
	// Types is the number of resource types that were looked for.
	Types int `json:"types"`
	// Confirmed counts the findings that the provider has read too.
	Confirmed int `json:"confirmed,omitzero"`
	// Counted has the number of assets that can be no finding, by asset type.
	Counted map[string]int `json:"counted,omitempty"`
}

// SourceKind is a kind of Source.
type SourceKind string

// The kinds of Source.
const (
	FromAPIs     SourceKind = "live"
	FromSnapshot SourceKind = "snapshot"
	FromAssets   SourceKind = "assets"
)

// With returns the resources of one status.
func (r *Report) With(status drift.Status) []*Resource {
	var found []*Resource
	for i := range r.Resources {
		if r.Resources[i].Status == status {
			found = append(found, &r.Resources[i])
		}
	}
	return found
}
