// Package drift pairs the states' resources with live ones, and compares them. It does no I/O.
//
// Its results hold true values, secrets among them. The findings package masks them for a report.
package drift

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/normalize"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/secrecy"
)

// Status is the verdict on one resource.
type Status string

// The statuses.
const (
	InSync    Status = "in_sync"
	Changed   Status = "changed"
	Missing   Status = "missing"
	Unmanaged Status = "unmanaged"
	Unknown   Status = "unknown"
	Ignored   Status = "ignored"
)

// Findings are the statuses that are drift.
var Findings = []Status{Changed, Missing, Unmanaged}

// IsFinding reports whether the status is drift.
func (s Status) IsFinding() bool { return slices.Contains(Findings, s) }

// Result is the verdict on one resource, with the values behind it.
type Result struct {
	Status Status
	ID     catalog.ID
	// Instance is the state's resource. It is nil for one that no state has.
	Instance *tfstate.Instance
	// Reason says why it is unknown or ignored.
	Reason string
	// IsOutOfScope marks one that is ignored only because the scan was not asked to read it.
	IsOutOfScope bool
	ReadBy       Reader
	Notes        []Note
	// Risk is that of a resource that is unmanaged or missing. A changed one's is in its changes.
	Risk string
	// Removal has the arguments with which gcloud removes one that is unmanaged, where its type has any.
	Removal []string
	// Live is an unmanaged one's object, if Options.KeepsLive asks for it.
	Live *catalog.Object
	// Parts are what an unmanaged resource speaks for, such as a cluster's pools. With Live, so are its grants.
	Parts []*Result
	// Arguments are what code could set of one that is unmanaged, as JSON, which takes little memory.
	Arguments []byte
	// MadeByTerraform marks a resource in no state that has the provider's label, or whose parent has.
	// MayBeInAnotherState is the same, except where that parent is in one of the given states.
	MadeByTerraform, MayBeInAnotherState bool
	// IsShared marks a resource that several states manage.
	IsShared bool

	// Values are the whole resource's, as they were compared.
	Values  normalize.Pair
	Changes []Change
	// Stored is the state's resource before anything was upgraded.
	Stored value.Value
	// SetBy has the address of the claimant that sets an attribute, by the attribute's name.
	SetBy map[string]string
	// Block is the resource's code, if it was compared and that is known.
	Block *tfconfig.Resource
	// Suppressed is filled in if Options.Explain is set.
	Suppressed []Suppression
	// Excused has the paths of the changes that ignore rules or ignore_changes hid.
	Excused []value.Path
	// IgnoredChanges counts those that ignore rules hid.
	IgnoredChanges int
	// HiddenBy has the rule for each of them.
	HiddenBy []string
	// Updated is when the live resource last changed, where its API says.
	Updated string
	// Unfamiliar has the state's attributes that are in no schema of ours.
	Unfamiliar []Unfamiliar
	// Writers are the type's schemas in the providers that may have written a changed resource's state.
	Writers schema.Writers
	// NeedsNumbers has the projects whose numbers would settle a difference, and which Options.Numbers lacks.
	NeedsNumbers []string

	// MarkedSensitive has the dotted paths that the states mark as secret.
	MarkedSensitive []string
	// regrouped has the single blocks in which an item was added or removed.
	regrouped []Difference
	// providerSchema is that of the running provider, if that has read the resource.
	providerSchema *schema.Field
	options        Options
	// subject is the resource as ignore rules see it.
	subject ignore.Subject
}

// Reader says where a live value came from, if not from the type's own reader.
type Reader string

const (
	// ByProvider is the provider's plugin.
	ByProvider Reader = "provider"
	// ByInventory is Cloud Asset Inventory.
	ByInventory Reader = "inventory"
)

// Unfamiliar is an attribute of the state that is in no schema of ours, and so is not compared.
type Unfamiliar struct {
	// Path is dotted.
	Path string
	// Matters is set if it has a value, and neither an ignore rule nor ignore_changes covers it.
	Matters bool
}

// Schema returns the schema by which the resource was compared.
func (r *Result) Schema() *schema.Field {
	if r.providerSchema != nil {
		return r.providerSchema
	}
	return r.ID.Type.Schema()
}

// Release drops the values that were compared, which take far more memory than the verdict.
func (r *Result) Release() { r.Values, r.Stored = normalize.Pair{}, value.Value{} }

// Difference is the two values at a path. Either may be absent.
type Difference struct {
	Path  value.Path
	Field *schema.Field
	normalize.Pair
}

// Change is a difference that is drift.
type Change struct {
	Difference
	// Within has the block item that holds it at each step of the path but the last.
	Within            []normalize.Pair
	ForcesReplacement bool
	// SetBy is the address of another resource that sets the attribute, as for a NAT's addresses.
	SetBy string
	Risk  string
}

// Suppression is a difference that a rule hid.
type Suppression struct {
	Difference
	// Why is empty for the user's own rules.
	Rule, Why string
}

// Note is worth knowing, but is no drift.
type Note struct {
	// Path, if there is one, is what Text goes on from.
	Path value.Path
	Text string
	// Rule wrote Text about a difference in Field, so that it may quote the values.
	Rule  string
	Field *schema.Field
	// IsOfGoogle marks one about a value that Google moved, filled in or respelled.
	IsOfGoogle bool
}

// Address returns the resource's Terraform address, or "".
func (r *Result) Address() string {
	if r.Instance == nil {
		return ""
	}
	return r.Instance.Address
}

// StateName returns where the resource's state was read from, or "".
func (r *Result) StateName() string {
	if r.Instance == nil {
		return ""
	}
	return r.Instance.State.Source
}

// StackName returns that of the resource's stack, or "".
func (r *Result) StackName() string {
	if r.Instance == nil {
		return ""
	}
	return r.Instance.State.Stack
}

// Writer returns the type's schema in the provider that most likely wrote the state.
func (r *Result) Writer() *schema.Field {
	if len(r.writers()) == 0 {
		return r.Schema()
	}
	return r.Writers[0]
}

// writers fills in Writers when they are first needed, which for most resources is never.
func (r *Result) writers() schema.Writers {
	if r.Writers == nil {
		r.Writers = schema.WritersOf(r.ID.Type.Name, r.Stored)
	}
	return r.Writers
}

// Secrecy says which of the resource's values are secret.
func (r *Result) Secrecy() secrecy.Rules {
	return secrecy.Rules{Type: r.ID.Type, Marked: r.MarkedSensitive}
}

// WholeBlock widens a change to the block around it, if that has gained or lost an item.
func (r *Result) WholeBlock(change Difference) Difference {
	for _, block := range r.regrouped {
		if len(block.Path) < len(change.Path) && block.Path.Overlaps(change.Path) {
			return block
		}
	}
	return change
}

// Around returns the block item that holds a change, at the given number of steps from the top.
func (r *Result) Around(change Change, steps int) Difference {
	path := change.Path[:steps]
	return Difference{Path: path, Field: r.Schema().Find(path.Dotted()), Pair: change.Within[steps-1]}
}

func (r *Result) hide(rule string) {
	r.IgnoredChanges++
	r.HiddenBy = append(r.HiddenBy, rule)
}

// AddNote says something of the whole resource.
func (r *Result) AddNote(text string) { r.Notes = append(r.Notes, Note{Text: text}) }

// Unjudged returns the result for a managed resource that was not compared.
func Unjudged(instance *tfstate.Instance, status Status, reason string) *Result {
	return &Result{Status: status, ID: instance.ID, Instance: instance, Reason: reason}
}

// IgnoredBy returns the result for a managed resource that a rule ignores whole.
func IgnoredBy(instance *tfstate.Instance, rule string) *Result {
	return Unjudged(instance, Ignored, "ignore rule "+rule)
}

// OutOfScope returns the result for a managed resource that the scan was not asked to read.
func OutOfScope(instance *tfstate.Instance, reason string) *Result {
	result := Unjudged(instance, Ignored, reason)
	result.IsOutOfScope = true
	return result
}
