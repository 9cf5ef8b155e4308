package advice

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// terraform returns a command line for the folder and the workspace of a state.
func (a Advisor) terraform(state string, args ...string) string {
	cli := a.Stacks.Of(state).CLI
	if cli.Folder != "" && cli.Folder != "." {
		args = append([]string{"-chdir=" + cli.Folder}, args...)
	}
	line := command(cli.Program(), args)
	if cli.Workspace != "" {
		return "TF_WORKSPACE=" + terminal.ShellQuote(cli.Workspace) + " " + line
	}
	return line
}

// apply returns the step that applies a state's code to some targets, with the run's files of variables.
func (a Advisor) apply(state, purpose string, targets []string, flags ...string) findings.Step {
	args := slices.Concat([]string{"apply"}, flags, a.varFileFlags(state))
	for _, target := range targets {
		args = append(args, "-target="+target)
	}
	var moves []string
	if a.Stacks.Of(state).Code != nil {
		moves = a.Stacks.Of(state).Code.PendingMoves
	}
	for _, address := range moves { // Terraform refuses targets that leave one out
		if !slices.Contains(targets, address) {
			args = append(args, "-target="+address)
		}
	}
	if len(moves) > 0 {
		purpose += ", together with what moved blocks rename"
	}
	_, hasValues := a.variables(state)
	if hasValues {
		purpose += ", with your -var flags added"
	}
	return findings.Step{Action: "undo", Text: purpose + ":", Command: a.terraform(state, args...), Targets: targets}
}

func (a Advisor) varFileFlags(state string) []string {
	var flags []string
	files, _ := a.variables(state)
	for _, file := range files {
		flags = append(flags, "-var-file="+seenFrom(a.Stacks.Of(state).CLI.Folder, file))
	}
	return flags
}

// variables returns the files of variables that were named for a state, and whether single values were given too.
// Those may be secrets, so no command repeats them.
func (a Advisor) variables(state string) (files []string, hasValues bool) {
	code := a.Stacks.Of(state).Code
	if code == nil {
		return nil, false
	}
	for _, assignment := range code.Assignments {
		if assignment.File == "" {
			hasValues = true
		} else {
			files = append(files, assignment.File)
		}
	}
	return files, hasValues
}

// seenFrom names a file as Terraform needs it after -chdir.
func seenFrom(folder, file string) string {
	from, _ := filepath.Abs(folder) // only a working folder that is gone fails
	to, _ := filepath.Abs(file)
	relative, err := filepath.Rel(from, to)
	if err != nil || filepath.IsAbs(file) {
		return to
	}
	return filepath.ToSlash(relative)
}

// generate returns the command line that adopts a resource. It needs no state, since the resource is in none.
func (a Advisor) generate(r *scan.Result) string {
	args := []string{
		"generate", "--project=" + r.ID.Container, "--type=" + r.ID.Type.Name, "--id=" + r.ID.String(),
		"--out=" + cmp.Or(a.Folder, "imported"),
	}
	if r.MadeByTerraform {
		args = append(args, "--include-owned")
	}
	return command("driftscan", append(args, a.GenerateFlags...))
}

func command(program string, args []string) string {
	words := []string{program}
	for _, arg := range args {
		words = append(words, terminal.ShellQuote(arg))
	}
	return strings.Join(words, " ")
}
