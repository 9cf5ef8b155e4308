// Package fix turns drift into edits of the user's code, or into reasons why not.
//
// Each difference, unmanaged object and missing resource becomes a goal, which proposes edits. The proof package
// decides which of them stand.
package fix

import (
	"slices"
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/compare/stray"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
	"driftscan/internal/state/tfstate"
)

// Stack is a configuration with the results of one of its states. One with none only has to stay as it is.
type Stack struct {
	Inputs eval.Inputs
	// State and Code are nil for one whose state is not known.
	State   *tfstate.State
	Code    *eval.Evaluation
	Results []*scan.Result
}

// Options narrow what is kept.
type Options struct {
	// Only has addresses of resources, blocks or modules, each perhaps with STACK: in front, and ids of unmanaged
	// resources. With none, all are kept.
	Only                          []string
	KeepRisky, Adopt, DropMissing bool
	// Takes, if set, narrows the findings further.
	Takes func(*scan.Result) bool
	// IsByChoice is set if a person picks each finding, as Only does.
	IsByChoice bool
	// Unmanaged are the results to adopt, and Strays has their values.
	Unmanaged []*scan.Result
	Strays    *stray.Index
	// Imported has the code of those whose types have no reader, and WhyNotImported says why another has none.
	Imported       map[*drift.Result]*hclgen.Imported
	WhyNotImported map[*drift.Result]string
	// MostEvaluated bounds the instances that the proof evaluates, if it is above zero.
	MostEvaluated int
}

// Chooses reports whether Only takes in a stack's resource.
func (o Options) Chooses(stack, address string) bool {
	isAround := func(only string) bool { return eval.IsWithin(address, strings.TrimPrefix(only, stack+":")) }
	return len(o.Only) == 0 || slices.ContainsFunc(o.Only, isAround)
}

// Wants reports whether a finding is to be edited for. Only names an unmanaged one by its id.
func (o Options) Wants(result *scan.Result) bool {
	switch {
	case result.IsSettled, o.Takes != nil && !o.Takes(result):
		return false
	case result.Status == drift.Unmanaged:
		return len(o.Only) == 0 || slices.Contains(o.Only, result.ID.String())
	default:
		return o.Chooses(result.StackName(), result.Address())
	}
}

// Outcome is what a run would keep, and what it leaves to a person.
type Outcome struct {
	// Kept has all that the edits settle, whether they keep, adopt or drop it.
	Kept, Left []Verdict
	// AppliedImports counts the import blocks of earlier runs that are removed.
	AppliedImports int
	// Files are sorted by path. Their names start at Top, which is seen from the working folder.
	Files []File
	Top   string
	// IsCutShort is set if some are left only because of Options.MostEvaluated.
	IsCutShort bool
}

// Action is what an edit does about a finding.
type Action string

// The actions.
const (
	Keep  Action = "keep"
	Adopt Action = "adopt"
	Drop  Action = "drop"
)

// Verdict is on one difference, or on a whole resource. Its values are true ones, which may be secrets.
type Verdict struct {
	Result *scan.Result
	Action Action
	// Difference is what is to be kept.
	drift.Difference
	// Address is that of the instance which is dropped, or which adopts.
	Address string
	// ImportByHand is the id to import, where the stack can take no import block for it.
	ImportByHand string
	// Position is the line that was edited, or else the one to edit.
	Position tfconfig.Position
	// HasComment marks an edited line with a comment, which may no longer be true.
	HasComment bool
	// Why it is left. It is "" for one that is kept.
	Why string
}

func outcomeOf(verdicts []*Verdict) *Outcome {
	outcome := new(Outcome)
	for _, verdict := range verdicts {
		if verdict.Why == "" {
			outcome.Kept = append(outcome.Kept, *verdict)
		} else {
			outcome.Left = append(outcome.Left, *verdict)
		}
		outcome.IsCutShort = outcome.IsCutShort || verdict.Why == proof.TooMany
	}
	return outcome
}
