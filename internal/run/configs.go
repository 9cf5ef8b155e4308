package run

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/settings"
	"driftscan/internal/terraform/backend"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/tfconfig"
)

// rootFolder is a folder that --config names, or leads a search to.
type rootFolder struct {
	path, states string
	isFound      bool
}

// loadConfigs reads the root modules of --config, and reports all that are bad.
func (r *reporting) loadConfigs() error {
	folders, err := rootFolders(r.Configs)
	problems := []error{err}
	r.ownVariables = map[*tfconfig.Config][]eval.Assignment{}
	for _, folder := range folders {
		config, err := tfconfig.Load(folder.path, r.Getenv("TF_DATA_DIR"))
		switch {
		case err == nil:
			config.States, config.IsFound = folder.states, folder.isFound
			config.InBackend = backend.StatesOf(config, r.Getenv)
			r.addStacks(config)
		case !folder.isFound:
			problems = append(problems, err)
		case !errors.Is(err, tfconfig.ErrNoCode):
			r.Warn(err.Error() + ", so that folder is left out")
		}
	}
	r.configs = tfconfig.WithoutModules(r.configs)
	return errors.Join(problems...)
}

// addStacks adds a configuration once for each stack that the settings give its folder, or else as it is.
func (r *reporting) addStacks(config *tfconfig.Config) {
	stacks := slices.DeleteFunc(slices.Clone(r.Stacks), func(stack settings.Stack) bool {
		isForOtherStates := config.States != "" && stack.States != "" && stack.States != config.States
		return filepath.Clean(stack.Folder) != config.Folder || isForOtherStates
	})
	if len(stacks) == 0 {
		r.configs = append(r.configs, config)
	}
	for _, stack := range stacks {
		own := *config
		own.States = cmp.Or(config.States, stack.States)
		r.ownVariables[&own] = stack.Assignments
		r.configs = append(r.configs, &own)
	}
}

// rootFolders returns each folder once. One that is named counts as such, even if a search finds it too.
func rootFolders(flags []string) ([]rootFolder, error) {
	var named []rootFolder
	var found []string
	var problems []error
	for _, flag := range flags {
		path, states, _ := strings.Cut(flag, "=")
		path = filepath.Clean(path)
		if !tfconfig.IsSearch(path) {
			folder := rootFolder{path: path, states: states}
			if !slices.Contains(named, folder) {
				named = append(named, folder)
			}
			continue
		}
		paths, err := tfconfig.FoldersWithCode(path)
		switch {
		case err != nil:
		case len(paths) == 0:
			err = tfconfig.ErrNoCode
		case states != "":
			err = errors.New("states belong to one root module: name its own folder before the =")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("--config %s: %w", path, err))
		}
		found = append(found, paths...)
	}
	folders := slices.Clone(named)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(found))) {
		if !slices.ContainsFunc(named, func(folder rootFolder) bool { return folder.path == path }) {
			folders = append(folders, rootFolder{path: path, isFound: true})
		}
	}
	return folders, errors.Join(problems...)
}
