package stack

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/backend"
	"driftscan/internal/state/tfstate"
)

// WithoutCode returns a stack for each state, for a run that compares no code.
func WithoutCode(states States, getenv func(string) string) Set {
	set, _ := RootModules{Options: Options{Getenv: getenv, Warn: func(string) {}}}.Pair(states) // nothing is chosen
	return set
}

// Pair gives each state its code, if that is among the root modules. It fails if a chosen name is no stack's.
func (m RootModules) Pair(states States) (Set, error) {
	set := Set{Unread: states.Unread, getenv: m.Getenv, bySource: map[string]*Stack{}}
	if len(m.configs) == 1 {
		set.OnlyFolder = m.configs[0].Folder
	}
	code, hasState := tfconfig.Match(m.configs, states.Read), map[*tfconfig.Config]bool{}
	for _, state := range states.Read {
		config := cmp.Or(code.Of(state.Source), m.soleHolder(states.heldIn[state.Source]))
		s := m.newStack(state, config)
		set.Stacks, set.bySource[state.Source], hasState[config] = append(set.Stacks, s), s, true
	}
	m.giveOutputs(states, set.Stacks)
	set.Stateless = m.stateless(states, set.Stacks, hasState)
	m.name(slices.Concat(set.Stacks, set.Stateless))
	if err := set.choose(m.Chosen); err != nil {
		return Set{}, err
	}
	m.warnOfGaps(set)
	return set, nil
}

// soleHolder returns the code in the one folder whose backend a state was read from, or nil.
func (m RootModules) soleHolder(folders []string) *tfconfig.Config {
	for _, config := range m.configs {
		if len(folders) == 1 && config.Folder == folders[0] && config.States == "" {
			return config
		}
	}
	return nil
}

func (m RootModules) newStack(state *tfstate.State, config *tfconfig.Config) *Stack {
	s := &Stack{State: state, Config: config, CLI: tfconfig.CLIFor(state, config, m.Getenv)}
	if config == nil {
		return s
	}
	listed, isListed := m.listed[config]
	s.Assignments, s.isListed = slices.Concat(listed, m.Assignments), isListed
	s.CLI.NeedsInit = !tfconfig.IsInitialized(config.Folder, m.Getenv)
	homes := m.homes[config.Folder]
	for _, home := range homes {
		if workspace := home.WorkspaceOf(state.Source); workspace != "" {
			s.CLI.BackendFile, s.CLI.Workspace = home.File, workspace
			isDefault := workspace == tfconfig.DefaultWorkspace
			if isDefault && tfconfig.SelectedWorkspace(home.Folder, m.Getenv) == workspace {
				s.CLI.Workspace = ""
			}
			s.isInBackend = true
			return s
		}
	}
	hasOneBackend := len(homes) == 1 && homes[0].File == ""
	info, err := os.Stat(state.Source)
	switch {
	case hasOneBackend && homes[0].IsDeclared: // the state is taken for a copy of that backend's
	case hasOneBackend && err == nil && info.Mode().IsRegular():
		s.CLI.StateFile = state.Source
	default:
		s.CLI.LacksState = !hasOneBackend || !tfconfig.HasLocalState(config.Folder)
	}
	return s
}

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
		add := func(home backend.Home, why string) {
			s := &Stack{Config: config, Assignments: slices.Concat(listed, m.Assignments), Gap: why}
			s.CLI = tfconfig.CLI{Folder: config.Folder, BackendFile: home.File}
			found = append(found, s)
		}
		kind, _ := config.Backend()
		toPaste := "name it under `stacks` in the settings: " + settingsFor(config.Folder, "STATE", nil)
		switch {
		case isListed && !hasState[config]:
			add(backend.Home{}, "no state is the one that the settings give it")
		case isListed, config.IsFound && kind == "" && config.Unit == nil && !isRead[config.Folder]:
		case states.heldIn != nil && len(m.homes[config.Folder]) > 0:
			for _, home := range states.vacant {
				if home.Folder == config.Folder && (home.IsDeclared || !isRead[config.Folder]) {
					add(home, "its backend has no state with resources: apply it, or "+toPaste)
				}
			}
		case isRead[config.Folder]:
		case states.heldIn != nil && config.Unit != nil:
			add(backend.Home{}, "the place of its state could not be worked out without running anything: "+toPaste)
		case states.heldIn != nil:
			add(backend.Home{}, "its backend is partial, and no file in or below its folder completes it: "+toPaste)
		default:
			add(backend.Home{}, "none of the states that were named is plainly its own: "+toPaste)
		}
	}
	if states.heldIn != nil {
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

// name calls each stack after its folder, and after its environment too if the folder has several.
func (m RootModules) name(stacks []*Stack) {
	inFolder := map[string][]*Stack{}
	for _, s := range stacks {
		if s.Config != nil || s.State == nil {
			inFolder[s.CLI.Folder] = append(inFolder[s.CLI.Folder], s)
		}
	}
	for folder, siblings := range inFolder {
		labels := backendLabels(folder, m.homes[folder])
		taken := map[string]int{}
		for _, s := range siblings {
			s.environment = cmp.Or(labels[s.CLI.BackendFile], labelOf(s.CLI.BackendFile))
			if workspace := s.Workspace(); workspace != tfconfig.DefaultWorkspace || s.environment == "" {
				s.environment = strings.TrimPrefix(s.environment+":"+workspace, ":")
			}
			if taken[s.environment]++; taken[s.environment] > 1 {
				s.environment += fmt.Sprint("-", taken[s.environment])
			}
			s.Name = filepath.ToSlash(folder)
			if len(siblings) > 1 || len(labels) > 1 {
				s.Name += ":" + s.environment
			}
			if s.State != nil {
				s.State.Stack = s.Name
			}
		}
	}
}

// labelOf returns a file's name up to the first dot. It is "" for no file.
func labelOf(file string) string {
	label, _, _ := strings.Cut(filepath.Base(file), ".")
	return label
}

// backendLabels calls each backend file by its name up to the first dot, or if two are then alike, by the words
// of its path that name an environment.
func backendLabels(folder string, homes []backend.Home) map[string]string {
	labels, isTaken, areAlike := map[string]string{}, map[string]bool{}, false
	for _, home := range homes {
		if home.File != "" {
			label := labelOf(home.File)
			areAlike = areAlike || isTaken[label]
			labels[home.File], isTaken[label] = label, true
		}
	}
	for file := range labels {
		if areAlike {
			labels[file] = cmp.Or(strings.Join(environmentWords(folder, file), "-"), labels[file])
		}
	}
	return labels
}

// choose keeps the stacks that are named, or whose folder is, and sets the others aside.
func (s *Set) choose(names []string) error {
	if len(names) == 0 {
		return nil
	}
	all := slices.Concat(s.Stacks, s.Stateless)
	var known []string
	for _, stack := range all {
		if stack.Name != "" {
			known = append(known, stack.Name)
		}
	}
	var problems []error
	for _, name := range names {
		isInFolder := func(u Unread) bool { return strings.HasPrefix(name+":", filepath.ToSlash(u.Folder)+":") }
		isCalled := func(stack *Stack) bool { return stack.isCalled(name) }
		if !slices.ContainsFunc(all, isCalled) && !slices.ContainsFunc(s.Unread, isInFolder) {
			problems = append(problems, fmt.Errorf("--stack: there is no %s: give one of %s", name, terminal.SomeOf(known)))
		}
	}
	isOther := func(stack *Stack) bool { return !slices.ContainsFunc(names, stack.isCalled) }
	s.Others = slices.DeleteFunc(slices.Clone(s.Stacks), func(stack *Stack) bool { return !isOther(stack) })
	s.Stacks, s.Stateless = slices.DeleteFunc(s.Stacks, isOther), slices.DeleteFunc(s.Stateless, isOther)
	if len(s.Stacks) == 0 && len(s.Stateless) > 0 {
		problems = append(problems, fmt.Errorf("--stack %s: %s", s.Stateless[0].Name, s.Stateless[0].Gap))
	}
	return errors.Join(problems...)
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
