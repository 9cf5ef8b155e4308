package stack

import (
	"context"
	"slices"

	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/backend"
	"driftscan/internal/state/tfstate"
)

// dependencyHomes returns the backends of the Terragrunt units whose outputs the root modules take.
func (m RootModules) dependencyHomes() []backend.Home {
	var homes []backend.Home
	isSeen := map[string]bool{}
	for _, config := range m.configs {
		if config.Unit == nil {
			continue
		}
		for _, folder := range config.Unit.Dependencies {
			if isSeen[folder] || !tfconfig.IsInside(tfconfig.Resolved(folder), tfconfig.Repository(config.Folder)) {
				continue
			}
			isSeen[folder] = true
			if known, isLoaded := m.homes[folder]; isLoaded {
				homes = append(homes, known...)
			} else if other, err := config.Files.Load(folder, ""); err == nil { // else its outputs are unknown
				homes = append(homes, backend.HomesOf(other, m.Getenv)...)
			}
		}
	}
	return homes
}

// readDependencies returns the states of those that are no stack of this run. Only their outputs are used.
func (m RootModules) readDependencies(ctx context.Context, loader *backend.Loader) []*tfstate.State {
	homes := slices.DeleteFunc(m.dependencyHomes(), func(home backend.Home) bool { return m.homes[home.Folder] != nil })
	var states []*tfstate.State
	for i, held := range loader.LoadHomes(ctx, homes) {
		states = append(states, held.States...)
		for _, err := range held.Unreadable {
			m.Warn("the outputs of " + homes[i].Folder + " are not known, so what depends on them is not compared: " +
				err.Error())
		}
	}
	return states
}

// giveOutputs hands each unit the outputs of its dependencies: from the one state that was paired with each,
// or else from the default workspace of its backend.
func (m RootModules) giveOutputs(states States, stacks []*Stack) {
	byFolder := map[string][]*tfstate.State{}
	for _, s := range stacks {
		if s.Config != nil {
			byFolder[s.Config.Folder] = append(byFolder[s.Config.Folder], s.State)
		}
	}
	all := slices.Concat(states.Read, states.ofDependencies)
	for _, home := range m.dependencyHomes() {
		if len(byFolder[home.Folder]) == 1 {
			continue
		}
		isItsOwn := func(state *tfstate.State) bool {
			return home.WorkspaceOf(state.Source) == tfconfig.DefaultWorkspace
		}
		if i := slices.IndexFunc(all, isItsOwn); i >= 0 {
			byFolder[home.Folder] = all[i : i+1]
		}
	}
	for _, config := range m.configs {
		if config.Unit == nil {
			continue
		}
		for _, folder := range config.Unit.Dependencies {
			if len(byFolder[folder]) == 1 {
				config.Unit.Outputs[folder] = byFolder[folder][0].Outputs
			}
		}
	}
}
