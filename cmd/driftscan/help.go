package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const helpWidth = 100

// flagGroups has every command's flags, in the order in which --help shows them.
var flagGroups = []struct{ title, names string }{
	{"Editing", "write adopt drop-missing interactive keep-risky"},
	{"Accepting", "for reason"},
	{"States and code", "config stack state exclude-state var-file var"},
	{"Scope", "all discover type region managed-only only id include-owned ignore-file"},
	{"Projects", "project folder organization include-project exclude-project"},
	{"Reading the cloud", "snapshot source provider-plugin cross-check who who-days concurrency timeout"},
	{"What fails the run", "fail-on baseline plan"},
	{"Output", "out provider-version format output history next-steps explain"},
	{"General", "settings debug version help"},
}

// groupFlagsInHelp replaces cobra's one list of flags, for root and all its commands.
func groupFlagsInHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("groupedFlags", groupedFlags)
	const oneList = "Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), oneList, "{{groupedFlags .LocalFlags}}", 1))
}

func groupedFlags(flags *pflag.FlagSet) string {
	var sections []string
	var grouped []string
	add := func(title string, names []string) {
		group := pflag.NewFlagSet(title, pflag.ContinueOnError)
		group.SortFlags = false
		for _, name := range names {
			if flag := flags.Lookup(name); flag != nil {
				group.AddFlag(flag)
			}
		}
		if group.HasAvailableFlags() {
			sections = append(sections, title+":\n"+group.FlagUsagesWrapped(helpWidth))
		}
		grouped = append(grouped, names...)
	}
	for _, group := range flagGroups {
		add(group.title, strings.Fields(group.names))
	}
	var others []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(grouped, flag.Name) {
			others = append(others, flag.Name)
		}
	})
	add("Other flags", others)
	return strings.TrimRight(strings.Join(sections, "\n"), "\n")
}

func complete(command *cobra.Command, flag string, choices []string) {
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
