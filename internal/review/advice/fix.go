package advice

import (
	"cmp"
	"slices"

	"driftscan/internal/base/terminal"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// fixCommand returns the command that edits a stack's code for one finding. how says which, and what to do.
func (a Advisor) fixCommand(r *scan.Result, own *stack.Stack, how ...string) string {
	args := append([]string{"fix"}, a.stackFlags(own)...)
	if r.ReadBy == drift.ByProvider {
		args = append(args, "--provider-plugin="+a.ProviderPlugin)
	}
	needsAll := a.All || !r.ID.Type.Default
	if r.ID.Type.HasReader() && needsAll {
		args = append(args, "--all")
	}
	return terminal.CommandLine("driftscan", slices.Concat(args, a.FixFlags, how))
}

// adopt returns the step that writes an unmanaged resource into the code of the stack that would have it.
func (a Advisor) adopt(r *scan.Result) findings.Step {
	step := findings.Step{Action: findings.Adopt, Text: "To adopt it:"}
	how := []string{"--adopt", "--only=" + r.ID.String()}
	if r.Risk != "" {
		how = append(how, "--keep-risky")
	}
	switch why := r.ID.Type.Code.NoImport; {
	case why != "":
		step.Text = "It cannot be adopted, since " + why + ": make a new one in code."
	case r.Adopter != nil && !r.ID.Type.HasReader():
		how = append(how, "--discover", "--provider-plugin="+cmp.Or(a.ProviderPlugin, "auto"))
		step.Command = a.fixCommand(r, r.Adopter, how...)
	case r.Adopter != nil:
		step.Command = a.fixCommand(r, r.Adopter, how...)
	default:
		step.Command = a.generate(r)
	}
	return step
}

// drop returns the step that lets a missing resource go.
func (a Advisor) drop(r *scan.Result) findings.Step {
	own := a.Stacks.Of(r.StateName())
	if own.Written(r.Instance) == nil {
		step := findings.Step{Action: findings.Forget, Text: "To let it go, remove it from the code, then:"}
		return a.terraform(step, r.StateName(), "state", "rm", r.Address())
	}
	command := a.fixCommand(r, own, "--drop-missing", "--only="+r.Address())
	return findings.Step{Action: findings.Forget, Text: "To let it go, take it out of the code:", Command: command}
}

// settle returns the step for what the code has adopted or dropped already.
func (a Advisor) settle(r *scan.Result) findings.Step {
	state, address := r.StateName(), r.Address()
	if r.Written != nil {
		state, address = r.Adopter.State.Source, r.Written.Address
	}
	return a.updateState(state, "To bring the state up to date", address)
}

// fix returns the step that edits the code to keep a resource's live values.
func (a Advisor) fix(r *scan.Result) findings.Step {
	_, hasValues := a.variables(r.StateName())
	text := "Or have driftscan show the edit, which --write then makes"
	isRisky := func(m diverge.Mismatch) bool { return m.Risk != "" }
	if slices.ContainsFunc(r.Code.Mismatches, isRisky) {
		text += ". It keeps a risky value only with --keep-risky"
	}
	if hasValues {
		text += ". Add your --var flags"
	}
	command := a.fixCommand(r, a.Stacks.Of(r.StateName()), "--only="+r.Address())
	return findings.Step{Action: findings.Keep, Text: text + ":", Brief: "Or:", Command: command}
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
