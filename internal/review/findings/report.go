// Package findings is the report's model: masked, versioned, and exactly what the JSON format has.
package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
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

// Novelty says how a finding stands to the baseline.
type Novelty string

// Only a known finding is excused.
const (
	Known   Novelty = "known"
	New     Novelty = "new"
	Altered Novelty = "altered"
)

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

// Step is one way out of a finding.
type Step struct {
	// Action is keep, restore, undo, refresh, forget, adopt or remove.
	Action  string `json:"action"`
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

// StateStep is a step for several findings of one state.
type StateStep struct {
	State string `json:"state"`
	Stack string `json:"stack,omitempty"`
	Step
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
func (r *Resource) Name() string {
	if r.Address != "" {
		return r.Address
	}
	return r.ID
}

// Holder returns the name of its stack, or else of its state.
func (r *Resource) Holder() string { return cmp.Or(r.Stack, r.State) }

// Managed names a resource of a state.
type Managed struct{ State, Address string }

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

// IsRisky reports whether the resource, or a change of it that nothing excuses, has a risk.
func (r *Resource) IsRisky() bool {
	return r.Risk != "" || slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Risk != "" && !c.Excused() })
}
