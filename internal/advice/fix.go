package advice

import (
	"slices"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
)

// fix returns the command that edits the code to keep a resource's live values.
func (a Advisor) fix(r *drift.Result) findings.Step {
	state := r.StateName()
	args := []string{"fix", "--config=" + a.Code.Of(state).Folder}
	switch {
	case state == "standard input":
		args = append(args, "--state=-")
	case a.NamesStates || a.Code.Of(state).Folder != ".":
		args = append(args, "--state="+state)
	}
	if r.ID.Type.IsReadByPlugin() {
		args = append(args, "--provider-plugin="+a.ProviderPlugin)
	} else if a.All || !r.ID.Type.Default {
		args = append(args, "--all")
	}
	files, hasValues := a.variables(state)
	for _, file := range files {
		args = append(args, "--var-file="+file)
	}
	args = slices.Concat(args, a.FixFlags, []string{"--only=" + r.Address()})

	text := "Or have driftscan show the edit, which --write then makes"
	isRisky := func(m drift.Mismatch) bool { return m.Risk != "" }
	if slices.ContainsFunc(r.Code.Mismatches, isRisky) {
		text += ". It keeps a risky value only with --keep-risky"
	}
	if hasValues {
		text += ". Add your --var flags"
	}
	return findings.Step{Action: "keep", Text: text + ":", Command: command("driftscan", args)}
}

// AfterFix returns the commands that check a fix of a resource's state, and that bring the state up to date.
func (a Advisor) AfterFix(r *drift.Result) []string {
	state := r.StateName()
	files := a.varFileFlags(state)
	return []string{
		a.terraform(state, append([]string{"plan"}, files...)...),
		a.terraform(state, append([]string{"apply", "-refresh-only"}, files...)...),
	}
}
