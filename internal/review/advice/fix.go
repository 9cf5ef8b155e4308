package advice

import (
	"slices"

	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// fix returns the command that edits the code to keep a resource's live values.
func (a Advisor) fix(r *scan.Result) findings.Step {
	state := r.StateName()
	args := []string{"fix", "--config=" + a.Stacks.Of(state).Config.Folder}
	switch {
	case state == "standard input":
		args = append(args, "--state=-")
	case a.NamesStates || a.Stacks.Of(state).Config.Folder != ".":
		args = append(args, "--state="+state)
	}
	if r.ReadBy == drift.ByProvider {
		args = append(args, "--provider-plugin="+a.ProviderPlugin)
	}
	needsAll := a.All || !r.ID.Type.Default
	if r.ID.Type.HasReader() && needsAll {
		args = append(args, "--all")
	}
	files, hasValues := a.variables(state)
	for _, file := range files {
		args = append(args, "--var-file="+file)
	}
	args = slices.Concat(args, a.FixFlags, []string{"--only=" + r.Address()})

	text := "Or have driftscan show the edit, which --write then makes"
	isRisky := func(m diverge.Mismatch) bool { return m.Risk != "" }
	if slices.ContainsFunc(r.Code.Mismatches, isRisky) {
		text += ". It keeps a risky value only with --keep-risky"
	}
	if hasValues {
		text += ". Add your --var flags"
	}
	return findings.Step{Action: "keep", Text: text + ":", Command: command("driftscan", args)}
}

// AfterFix returns the commands that check a fix of a resource's state, and that bring the state up to date.
func (a Advisor) AfterFix(r *scan.Result) []string {
	state := r.StateName()
	files := a.varFileFlags(state)
	return []string{
		a.terraform(state, append([]string{"plan"}, files...)...),
		a.terraform(state, append([]string{"apply", "-refresh-only"}, files...)...),
	}
}
