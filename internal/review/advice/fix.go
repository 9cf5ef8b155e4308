package advice

import (
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// fix returns the command that edits the code to keep a resource's live values.
func (a Advisor) fix(r *scan.Result) findings.Step {
	state := r.StateName()
	args := append([]string{"fix"}, a.stackFlags(a.Stacks.Of(state))...)
	if r.ReadBy == drift.ByProvider {
		args = append(args, "--provider-plugin="+a.ProviderPlugin)
	}
	needsAll := a.All || !r.ID.Type.Default
	if r.ID.Type.HasReader() && needsAll {
		args = append(args, "--all")
	}
	_, hasValues := a.variables(state)
	args = slices.Concat(args, a.FixFlags, []string{"--only=" + r.Address()})

	text := "Or have driftscan show the edit, which --write then makes"
	isRisky := func(m diverge.Mismatch) bool { return m.Risk != "" }
	if slices.ContainsFunc(r.Code.Mismatches, isRisky) {
		text += ". It keeps a risky value only with --keep-risky"
	}
	if hasValues {
		text += ". Add your --var flags"
	}
	return findings.Step{Action: "keep", Text: text + ":", Command: terminal.CommandLine("driftscan", args)}
}

// stackFlags returns the flags by which fix pairs a stack's code, state and variables as this run did.
func (a Advisor) stackFlags(own *stack.Stack) []string {
	var flags []string
	switch source := own.State.Source; {
	case source == "standard input":
		flags = []string{"--config=" + own.Config.Folder, "--state=-"}
	case a.NamesStates:
		flags = []string{"--config=" + own.Config.Folder, "--state=" + source}
	default:
		for _, config := range a.Configs {
			flags = append(flags, "--config="+config)
		}
		if len(a.Stacks.Stacks)+len(a.Stacks.Others) > 1 {
			flags = append(flags, "--stack="+own.Name)
		}
	}
	if !own.HasFoundVarFiles() {
		for _, file := range own.VarFiles() {
			flags = append(flags, "--var-file="+file)
		}
	}
	return flags
}

// AfterFix returns the commands that check a fix of a resource's state, and that bring the state up to date.
func (a Advisor) AfterFix(r *scan.Result) []string {
	state := r.StateName()
	var lines []string
	for _, args := range [][]string{{"plan"}, {"apply", "-refresh-only"}} {
		step := a.terraform(findings.Step{}, state, append(args, a.varFileFlags(state)...)...)
		lines = append(lines, strings.TrimSpace(step.Text+step.Command))
	}
	return lines
}
