package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var listedCommand = regexp.MustCompile(`(?m)^  (\w+) `)

func TestEveryHelpFitsAndGroupsItsFlags(t *testing.T) {
	if checked := checkHelp(t); !slices.Contains(checked, "report") || !slices.Contains(checked, "completion zsh") {
		t.Errorf("checked only %q", checked)
	}
}

// checkHelp checks a command and all below it, and returns their names.
func checkHelp(t *testing.T, path ...string) []string {
	var out strings.Builder
	a := &app{stdout: &out, stderr: &out, getenv: func(string) string { return "" }}
	if err := a.run(t.Context(), append(slices.Clone(path), "--help")); err != nil {
		t.Fatal(err)
	}
	name, help := strings.Join(path, " "), out.String()
	for line := range strings.SplitSeq(help, "\n") {
		if len(line) > 100 {
			t.Errorf("%q: %d columns: %s", name, len(line), line)
		}
	}
	if !strings.Contains(help, "\nGeneral:\n") {
		t.Errorf("%q has no groups:\n%s", name, help)
	}
	hasCobrasFlags := strings.HasPrefix(name, "completion")
	if _, others, found := strings.Cut(help, "Other flags:"); found && !hasCobrasFlags {
		t.Errorf("%q: add these to flagGroups:%s", name, others)
	}
	checked := []string{name}
	_, commands, _ := strings.Cut(help, "Available Commands:\n")
	commands, _, _ = strings.Cut(commands, "\n\n")
	for _, match := range listedCommand.FindAllStringSubmatch(commands, -1) {
		checked = append(checked, checkHelp(t, append(slices.Clone(path), match[1])...)...)
	}
	return checked
}
