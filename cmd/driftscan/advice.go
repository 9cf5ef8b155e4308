package main

import (
	"slices"
	"strings"
)

// forGenerate returns the flags without which generate would read other files than the report did,
// or take a value from the settings file that the report's command line overruled.
func (f *reportFlags) forGenerate() []string {
	var flags []string
	repeat := func(name string, values ...string) {
		for _, v := range values {
			if v != "" && canBeRepeated(v) {
				flags = append(flags, "--"+name+"="+v)
			}
		}
	}
	repeatIfOverruling := func(name string, values []string) {
		if slices.Contains(f.scope.overruled, name) {
			repeat(name, values...)
		}
	}
	repeat("snapshot", f.inputs.Snapshot)
	repeat("settings", f.scope.settingsFile)
	repeat("ignore-file", f.inputs.IgnoreFile)
	repeatIfOverruling("state", f.inputs.States)
	repeatIfOverruling("exclude-state", f.inputs.ExcludeStates)
	repeatIfOverruling("region", f.scope.regions)
	repeatIfOverruling("include-project", f.scope.hierarchy.include)
	repeatIfOverruling("exclude-project", f.scope.hierarchy.exclude)
	return flags
}

// canBeRepeated is false for a pipe, which is read once, and for an address that may hold credentials.
func canBeRepeated(source string) bool {
	isPipe := source == "-" || source == "/dev/stdin" || strings.HasPrefix(source, "/dev/fd/")
	mayHoldCredentials := strings.Contains(source, "://") && strings.ContainsAny(source, "@?#")
	return !isPipe && !mayHoldCredentials
}
