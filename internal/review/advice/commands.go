package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// terraform completes a step with a command line for the stack of a state. Where Terraform would not find that state
// from the code's folder, the step only says what to run.
func (a Advisor) terraform(step findings.Step, state string, args ...string) findings.Step {
	cli := a.Stacks.Of(state).CLI
	if !cli.LacksState {
		step.Command = cli.Command(args...)
		return step
	}
	const how = "%s run `%s` in the way that this state is applied. The code in %s does not say where it is kept."
	step.Text = fmt.Sprintf(how, step.Text, terminal.CommandLine(cli.Program(), args), cli.Folder)
	return step
}

// apply returns the step that applies a state's code to some targets, with the run's files of variables.
func (a Advisor) apply(state, purpose string, targets []string, flags ...string) findings.Step {
	args := slices.Concat([]string{"apply"}, flags, a.varFileFlags(state), a.targetFlags(state, targets))
	if len(a.pendingMoves(state)) > 0 {
		purpose += ", together with what moved blocks rename"
	}
	_, hasValues := a.variables(state)
	if hasValues {
		purpose += ", with your -var flags added"
	}
	return a.terraform(findings.Step{Action: findings.Undo, Text: purpose + ":", Targets: targets}, state, args...)
}

// updateState is an apply that undoes nothing, and so joins no other.
func (a Advisor) updateState(state, purpose, address string, flags ...string) findings.Step {
	step := a.apply(state, purpose, []string{address}, flags...)
	step.Action, step.Targets = findings.Refresh, nil
	return step
}

// targetFlags adds what moved blocks rename, since Terraform refuses targets that leave one out.
func (a Advisor) targetFlags(state string, targets []string) []string {
	var flags []string
	for _, target := range targets {
		flags = append(flags, "-target="+target)
	}
	for _, address := range a.pendingMoves(state) {
		if !slices.Contains(targets, address) {
			flags = append(flags, "-target="+address)
		}
	}
	return flags
}

func (a Advisor) pendingMoves(state string) []string {
	if code := a.Stacks.Of(state).Code; code != nil {
		return code.PendingMoves
	}
	return nil
}

func (a Advisor) varFileFlags(state string) []string {
	var flags []string
	files, _ := a.variables(state)
	for _, file := range files {
		flags = append(flags, "-var-file="+a.Stacks.Of(state).CLI.Path(file))
	}
	return flags
}

// variables returns the files of variables that were named for a state, and whether single values were given too.
// Those may be secrets, so no command repeats them.
func (a Advisor) variables(state string) (files []string, hasValues bool) {
	own := a.Stacks.Of(state)
	files = own.VarFiles()
	return files, len(own.Assignments) > len(files)
}

// generate returns the command line that adopts a resource. It needs no state, since the resource is in none.
func (a Advisor) generate(r *scan.Result) string {
	args := []string{
		"generate", containerFlag(r.ID.Container), "--type=" + r.ID.Type.Name, "--id=" + r.ID.String(),
		"--out=" + cmp.Or(a.Folder, "imported"),
	}
	if r.ReadBy == drift.ByInventory {
		args = append(args, "--discover", "--provider-plugin="+cmp.Or(a.ProviderPlugin, "auto"))
	}
	if r.MadeByTerraform {
		args = append(args, "--include-owned")
	}
	return terminal.CommandLine("driftscan", append(args, a.GenerateFlags...))
}

func containerFlag(container string) string {
	if !resource.IsAboveProjects(container) {
		return "--project=" + container
	}
	kind, number, _ := strings.Cut(container, "s/")
	return "--" + kind + "=" + number
}
