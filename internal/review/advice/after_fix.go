package advice

import (
	"slices"
	"strings"

	"driftscan/internal/review/findings"
)

// Import is an address, and the id to import there.
type Import struct{ Address, ID string }

// Edited is what a fix has done to one stack.
type Edited struct {
	State string
	// NeedsApply is set if resources have come or gone. Otherwise a refresh brings the state up to date.
	NeedsApply bool
	// Imports are those that no block makes.
	Imports []Import
	// Settled has the resources of which the code now says all that is live.
	Settled []string
	// HasOtherDrift is set if an apply of the whole stack would undo more, or a refresh would hide it in the state.
	HasOtherDrift bool
}

// AfterFix returns the lines of a script that checks a fix, and brings the state up to date.
func (a Advisor) AfterFix(e Edited) []string {
	line := func(args ...[]string) string {
		step := a.terraform(findings.Step{}, e.State, slices.Concat(args...)...)
		return strings.TrimSpace(step.Text + step.Command)
	}
	files := a.varFileFlags(e.State)
	var lines []string
	for _, i := range e.Imports {
		lines = append(lines, line([]string{"import"}, files, []string{i.Address, i.ID}))
	}
	lines = append(lines, line([]string{"plan"}, files))
	apply := []string{"apply", "-refresh-only"}
	if e.NeedsApply {
		apply = []string{"apply"}
	}
	switch {
	case !e.HasOtherDrift:
		return append(lines, line(apply, files))
	case len(e.Settled) == 0:
		return append(lines, "# Settle the rest of this stack before you apply or refresh it.")
	default:
		const why = "# This stack has other drift. -target leaves that alone, unless a target depends on it."
		return append(lines, why, line(apply, files, a.targetFlags(e.State, e.Settled)))
	}
}
