package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/command/settings"
	"driftscan/internal/state/backend"
	"driftscan/internal/state/tfstate"
)

// rootFolder is a folder that --config names, or leads a search to.
type rootFolder struct {
	path, states string
	isFound      bool
}

// Options name the code of a run.
type Options struct {
	// Configs are root modules' folders, each perhaps followed by =GLOB of its states, or searches for them.
	Configs []string
	// Assignments are --var and --var-file, in the order given.
	Assignments []eval.Assignment
	// Settings give single root modules their states and variables.
	Settings []settings.Stack
	Getenv   func(string) string
	Warn     func(message string)
}

// RootModules is the code of a run, before it is tied to states. Its zero value is none.
type RootModules struct {
	configs     []*tfconfig.Config
	assignments map[*tfconfig.Config][]eval.Assignment
}

// Load reads the root modules, and reports all that are bad.
func Load(options Options) (RootModules, error) {
	folders, err := rootFolders(options.Configs)
	problems := []error{err}
	modules := RootModules{assignments: map[*tfconfig.Config][]eval.Assignment{}}
	files := tfconfig.NewFiles()
	for _, folder := range folders {
		config, err := files.Load(folder.path, options.Getenv("TF_DATA_DIR"))
		switch {
		case err == nil:
			config.States, config.IsFound = folder.states, folder.isFound
			config.InBackend = backend.StatesOf(config, options.Getenv)
			modules.add(config, options)
		case !folder.isFound:
			problems = append(problems, err)
		case !errors.Is(err, tfconfig.ErrNoCode):
			options.Warn(err.Error() + ", so that folder is left out")
		}
	}
	modules.configs = tfconfig.WithoutModules(modules.configs)
	if len(options.Assignments) > 0 && len(options.Configs) == 0 {
		problems = append(problems, errors.New("--var and --var-file are for the code: name its folder with --config"))
	}
	return modules, errors.Join(problems...)
}

// add adds a configuration once for each stack that the settings give its folder, or else as it is.
func (m *RootModules) add(config *tfconfig.Config, options Options) {
	stacks := slices.DeleteFunc(slices.Clone(options.Settings), func(stack settings.Stack) bool {
		isForOtherStates := config.States != "" && stack.States != "" && stack.States != config.States
		return filepath.Clean(stack.Folder) != config.Folder || isForOtherStates
	})
	if len(stacks) == 0 {
		stacks = []settings.Stack{{}}
	}
	for _, stack := range stacks {
		own := *config
		own.States = cmp.Or(config.States, stack.States)
		m.assignments[&own] = slices.Concat(stack.Assignments, options.Assignments)
		m.configs = append(m.configs, &own)
	}
}

// onlyFolder returns the folder of the one root module, or "" if there are none or several.
func (m RootModules) onlyFolder() string {
	if len(m.configs) != 1 {
		return ""
	}
	return m.configs[0].Folder
}

// CurrentStates reads the state that Terraform would use in each root module, and ties the two together.
func (m RootModules) CurrentStates(ctx context.Context, loader *backend.Loader) ([]*tfstate.State, error) {
	var all []*tfstate.State
	for _, config := range m.configs {
		if config.States != "" {
			const problem = "the states of %s are named by a glob, so say where they are with --state"
			return nil, fmt.Errorf(problem, config.Folder)
		}
		loader.Folder = config.Folder
		states, err := loader.LoadCurrent(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, states...)
		config.States = states[0].Source
	}
	return all, nil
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
