package main

import (
	"slices"
	"strings"

	"driftscan/internal/advice"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/terraform/tfconfig"
)

// advisor returns an advisor whose commands work where the report was run.
func (s *session) advisor(f *reportFlags, code tfconfig.Code, configs []*tfconfig.Config) advice.Advisor {
	advisor := advice.Advisor{Code: code, CLIs: map[string]tfconfig.CLI{}, GenerateFlags: f.forGenerate()}
	for _, state := range s.scan.States {
		advisor.CLIs[state.Source] = tfconfig.CLIFor(state, code.Of(state.Source), s.loader.Env)
	}
	if len(configs) == 1 && canWriteInto(configs[0].Folder) {
		advisor.Folder = configs[0].Folder
	}
	return advisor
}

// canWriteInto reports whether generate can write for the provider that a folder has locked, if it has one.
func canWriteInto(folder string) bool {
	locked := tfconfig.LockedProvider(folder)
	_, err := schema.ParseProvider(locked)
	return locked == "" || err == nil
}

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
	repeat("snapshot", f.inputs.snapshot)
	repeat("settings", f.scope.settingsFile)
	repeat("ignore-file", f.inputs.ignoreFile)
	repeatIfOverruling("state", f.inputs.states)
	repeatIfOverruling("exclude-state", f.inputs.excludeStates)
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
