package advice

import (
	"cmp"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/terminal"
)

// terraform returns a command line for the folder and the workspace of a resource's state.
func (a Advisor) terraform(r *drift.Result, args ...string) string {
	cli := a.CLIs[r.StateName()]
	if cli.Folder != "" && cli.Folder != "." {
		args = append([]string{"-chdir=" + cli.Folder}, args...)
	}
	line := command(cli.Program(), args)
	if cli.Workspace != "" {
		return "TF_WORKSPACE=" + terminal.ShellQuote(cli.Workspace) + " " + line
	}
	return line
}

// generate returns the command line that adopts a resource. It needs no state, since the resource is in none.
func (a Advisor) generate(r *drift.Result) string {
	args := []string{
		"generate", "--project=" + r.ID.Project, "--type=" + r.ID.Type.Name, "--id=" + r.ID.String(),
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
