package main

import (
	"slices"
	"strings"
)

// forGenerate returns the flags without which generate would read other files than the report did,
// or take a value from the settings file that the report's command line overruled.
func (f *reportFlags) forGenerate() []string {
	flags := f.forFix()
	repeatIfOverruling := func(name string, values []string) {
		if slices.Contains(f.scope.settings.overruled, name) {
			flags = append(flags, repeated(name, values...)...)
		}
	}
	repeatIfOverruling("state", f.inputs.States)
	repeatIfOverruling("exclude-state", f.inputs.ExcludeStates)
	repeatIfOverruling("region", f.scope.regions)
	repeatIfOverruling("include-project", f.scope.hierarchy.include)
	repeatIfOverruling("exclude-project", f.scope.hierarchy.exclude)
	return flags
}

// forFix returns the flags without which fix would read other files than the report did.
func (f *reportFlags) forFix() []string {
	return slices.Concat(
		repeated("snapshot", f.inputs.Snapshot),
		repeated("settings", f.scope.settings.named),
		repeated("ignore-file", f.inputs.IgnoreFile),
	)
}

func repeated(name string, values ...string) []string {
	var flags []string
	for _, v := range values {
		if v != "" && canBeRepeated(v) {
			flags = append(flags, "--"+name+"="+v)
		}
	}
	return flags
}

// canBeRepeated is false for a pipe, which is read once, and for an address that may hold credentials.
func canBeRepeated(source string) bool {
	isPipe := source == "-" || source == "/dev/stdin" || strings.HasPrefix(source, "/dev/fd/")
	mayHoldCredentials := strings.Contains(source, "://") && strings.ContainsAny(source, "@?#")
	return !isPipe && !mayHoldCredentials
}
