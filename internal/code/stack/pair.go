package stack

import (
	"cmp"
	"os"
	"slices"

	"driftscan/internal/code/tfconfig"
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
