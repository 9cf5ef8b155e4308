package stack

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/code/tfconfig"
)

// stateless returns the code that should have a state, and has none.
func (m RootModules) stateless(states States, stacks []*Stack, hasState map[*tfconfig.Config]bool) []*Stack {
	isRead := map[string]bool{}
	for _, s := range stacks {
		if s.Config != nil {
			isRead[s.Config.Folder] = true
		}
	}
	for _, unread := range states.Unread {
		isRead[unread.Folder] = true // its error says so
	}
	var found []*Stack
	for _, config := range m.configs {
		listed, isListed := m.listed[config]
		add := func(backendFile, why string) {
			cli := tfconfig.CLI{Folder: config.Folder, BackendFile: backendFile}
			assignments := slices.Concat(listed, m.Assignments)
			found = append(found, &Stack{Config: config, Assignments: assignments, CLI: cli, Gap: why})
		}
		kind, _ := config.Backend()
		mayBeModule := config.IsFound && kind == "" && config.Unit == nil && !isRead[config.Folder]
		toPaste := "name it under `stacks` in the settings: " + settingsFor(config.Folder, "STATE", nil)
		switch {
		case isListed && !hasState[config]:
			add("", "no state is the one that the settings give it")
		case isListed, mayBeModule:
		case states.areFromBackends() && len(m.homes[config.Folder]) > 0:
			for _, home := range states.vacant {
				needsState := home.IsDeclared || !isRead[config.Folder]
				if home.Folder == config.Folder && needsState {
					add(home.File, "its backend has no state with resources: apply it, or "+toPaste)
				}
			}
		case isRead[config.Folder]:
		case !states.areFromBackends():
			add("", "none of the states that were named is plainly its own: "+toPaste)
		case config.Unit != nil:
			add("", "the place of its state could not be worked out without running anything: "+toPaste)
		default:
			add("", "its backend is partial, and no file in or below its folder completes it: "+toPaste)
		}
	}
	if states.areFromBackends() {
		found = append(found, m.ofBrokenFiles...)
	}
	for _, folder := range m.broken {
		const why = "its code cannot be read: see the warning"
		found = append(found, &Stack{CLI: tfconfig.CLI{Folder: folder}, Gap: why})
	}
	return found
}

// settingsFor returns a stack's entry in .driftscan.yaml, on one line.
func settingsFor(folder, state string, varFiles []string) string {
	entry := fmt.Sprintf("- {config: %q, states: %q", filepath.ToSlash(folder), state)
	if len(varFiles) > 0 {
		entry += fmt.Sprintf(", var_files: [%q]", filepath.ToSlash(strings.Join(varFiles, " or ")))
	}
	return entry + "}"
}

func (m RootModules) warnOfGaps(set Set) {
	var stateless, uninstalled, commands []string
	for _, s := range set.Stateless {
		if s.Config != nil {
			stateless = append(stateless, s.Name)
		}
	}
	if len(stateless) > 0 {
		m.Warn("no state was found for the code in " + terminal.SomeOf(stateless))
	}
	for _, s := range set.Stacks {
		if s.Config != nil && len(s.Config.NotInstalled) > 0 && !slices.Contains(commands, s.CLI.Install()) {
			uninstalled, commands = append(uninstalled, s.Config.NotInstalled...), append(commands, s.CLI.Install())
		}
	}
	if len(commands) > 0 {
		uninstalled = slices.Compact(slices.Sorted(slices.Values(uninstalled)))
		const warning = "some modules are not installed, so their code is not compared (%s): run `%s`"
		m.Warn(fmt.Sprintf(warning, terminal.SomeOf(uninstalled), strings.Join(commands, " && ")))
	}
}
