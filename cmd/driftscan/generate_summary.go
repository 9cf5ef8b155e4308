package main

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/command/run"
)

func (a *app) printLeftOut(f *generateFlags, generated *run.Generated) {
	for _, reason := range slices.Sorted(maps.Keys(generated.Skipped)) {
		a.say("Skipped %d: %s.", generated.Skipped[reason], reason)
	}
	for _, unwritten := range generated.Unwritten {
		a.say("Not written: %s (%s): %s.", unwritten.ID, unwritten.Type, strings.TrimSuffix(unwritten.Why, "."))
	}
	if !f.scope.discover && len(f.scope.types)+len(f.ids) == 0 {
		a.say("Other types were left out: --discover with --provider-plugin=auto would write them.")
	}
}

func (a *app) printModule(f *generateFlags, generated *run.Generated) {
	folder, module, program := f.out, generated.Module, generated.Program
	a.say("Wrote %s:", terminal.Plural(module.Imports, "resource"))
	for _, file := range module.Files {
		path := filepath.Join(folder, file.Name)
		switch {
		case module.Counts[file.Name] > 0:
			a.say("  %s (%d)", path, module.Counts[file.Name])
		case file.Name == module.SecretsFile:
			a.say("  %s (secrets, which .gitignore keeps out of Git)", path)
		default:
			a.say("  %s", path)
		}
	}
	a.printLeftOut(f, generated)
	if len(module.Remarks) > 0 {
		a.say("")
		a.say("To look at (each has a comment in the code):")
	}
	for _, remark := range module.Remarks {
		a.say("  - %s", remark)
	}
	a.say("")
	a.say("Next:")
	if filepath.Clean(folder) != "." {
		a.say("  cd %s", terminal.ShellQuote(folder))
	}
	a.say("  %s init", program)
	plan := "imports only; labels, annotations and taints show as updates that change nothing live"
	if len(module.FirstPlan) > 0 {
		plan = "imports, and updates that change nothing live, for: " +
			strings.Join(append([]string{"labels, annotations and taints"}, module.FirstPlan...), "; ")
	}
	a.say("  %s plan    # %s", program, plan)
	a.say("  %s apply", program)
}
