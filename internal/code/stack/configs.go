package stack

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"driftscan/internal/base/parallel"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/command/settings"
	"driftscan/internal/state/backend"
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
	// Chosen has the names of the stacks to compare. With none, all are.
	Chosen []string
	// NamesStates is set if the states are named, and so not to be found in the backends.
	NamesStates bool
	Getenv      func(string) string
	Warn        func(message string)
}

// RootModules is the code of a run, before it is tied to states.
type RootModules struct {
	Options
	// configs has a root module once for each stack that the settings give it, and once for any others.
	configs []*tfconfig.Config
	// listed has the variables of the former.
	listed map[*tfconfig.Config][]eval.Assignment
	// homes has the backends of each folder.
	homes map[string][]backend.Home
	// broken has the folders that a search found, and whose code cannot be read.
	broken []string
	// ofBrokenFiles stand for the backend files that lead to no state.
	ofBrokenFiles []*Stack
}

// Load reads the root modules, and reports all that are bad.
func Load(options Options) (RootModules, error) {
	m := RootModules{Options: options}
	m.listed, m.homes = map[*tfconfig.Config][]eval.Assignment{}, map[string][]backend.Home{}
	files := eval.NewFiles(options.Getenv)
	folders, err := m.rootFolders(files)
	problems := []error{err}
	type loaded struct {
		config *tfconfig.Config
		err    error
	}
	var configs []*tfconfig.Config
	for i, l := range parallel.Map(folders, runtime.GOMAXPROCS(0), func(folder rootFolder) loaded {
		config, err := files.Load(folder.path, options.Getenv("TF_DATA_DIR"))
		return loaded{config, err}
	}) {
		switch {
		case l.err == nil:
			l.config.States, l.config.IsFound = folders[i].states, folders[i].isFound
			configs = append(configs, l.config)
		case !folders[i].isFound:
			problems = append(problems, l.err)
		case !errors.Is(l.err, tfconfig.ErrNoCode):
			options.Warn(l.err.Error() + ", so that folder is left out")
			m.broken = append(m.broken, folders[i].path)
		}
	}
	for _, config := range tfconfig.WithoutModules(configs) {
		if !config.IsFound || config.MayHaveGoogleResources() {
			problems = append(problems, m.add(config))
		}
	}
	if len(options.Configs) == 0 && len(options.Assignments)+len(options.Chosen) > 0 {
		const problem = "--var, --var-file and --stack are for the code: name its folder with --config"
		problems = append(problems, errors.New(problem))
	}
	return m, errors.Join(problems...)
}

func (m *RootModules) add(config *tfconfig.Config) error {
	stacks := slices.DeleteFunc(slices.Clone(m.Settings), func(stack settings.Stack) bool {
		isForOtherStates := config.States != "" && stack.States != "" && stack.States != config.States
		return filepath.Clean(stack.Folder) != config.Folder || isForOtherStates
	})
	takesTheRest := func(stack settings.Stack) bool { return stack.States == "" || config.States != "" }
	hasRest := !slices.ContainsFunc(stacks, takesTheRest)
	homes, err := m.homesOf(config, len(stacks) == 0 || !hasRest)
	m.homes[config.Folder] = homes
	m.noteBrokenFiles(config, homes)
	for _, home := range homes {
		if home.IsDeclared {
			config.InBackend = append(config.InBackend, home.Globs()...)
		}
	}
	for _, stack := range stacks {
		own := *config
		own.States = cmp.Or(config.States, stack.States)
		m.listed[&own] = stack.Assignments
		m.configs = append(m.configs, &own)
	}
	if hasRest {
		m.configs = append(m.configs, config)
	}
	return err
}

// noteBrokenFiles keeps an environment from going unseen because of a slip in its backend file.
func (m *RootModules) noteBrokenFiles(config *tfconfig.Config, homes []backend.Home) {
	isOnlyCurrent := !config.IsFound && len(m.Chosen) == 0 && tfconfig.IsInitialized(config.Folder, m.Getenv)
	if m.NamesStates || isOnlyCurrent {
		return
	}
	for _, file := range backend.UnusableFiles(config, homes) {
		gap := fmt.Sprintf("the backend file %s is left out: %v", filepath.ToSlash(file.Path), file.Err)
		m.Warn(gap)
		cli := tfconfig.CLI{Folder: config.Folder, BackendFile: file.Path}
		m.ofBrokenFiles = append(m.ofBrokenFiles, &Stack{CLI: cli, Gap: gap})
	}
}

// homesOf keeps to the current backend and workspace of a root module that was named by itself, if it has those.
func (m *RootModules) homesOf(config *tfconfig.Config, isWhole bool) ([]backend.Home, error) {
	homes := backend.HomesOf(config, m.Getenv)
	isNamedAlone := isWhole && !config.IsFound && config.States == "" && len(m.Chosen) == 0
	if m.NamesStates || !isNamedAlone || config.Unit != nil {
		return homes, nil
	}
	current, err := backend.CurrentHome(config.Folder, m.Getenv)
	kind, _ := config.Backend()
	lacksRecord := kind != "" && !current.IsDeclared // as after `init -backend=false`
	if lacksRecord || !tfconfig.IsInitialized(config.Folder, m.Getenv) {
		for i := range homes {
			homes[i].Workspace = m.Getenv("TF_WORKSPACE")
		}
		return homes, err
	}
	for _, home := range homes {
		if slices.Equal(home.Globs(), current.Globs()) {
			current.File = home.File
		}
	}
	return []backend.Home{current}, err
}

// rootFolders returns each folder once. One that is named counts as such, even if a search finds it too.
func (m *RootModules) rootFolders(files *tfconfig.Files) ([]rootFolder, error) {
	var named []rootFolder
	var found []string
	var problems []error
	for _, flag := range m.Configs {
		path, states, _ := strings.Cut(flag, "=")
		path = filepath.Clean(path)
		if !files.IsSearch(path) {
			if states == "" && m.coversRepository(path) {
				below, _ := files.FoldersWithCode(path) // loading a folder that cannot be listed says so
				found = append(found, below...)
			}
			folder := rootFolder{path: path, states: states}
			if !slices.Contains(named, folder) {
				named = append(named, folder)
			}
			continue
		}
		paths, err := files.FoldersWithCode(path)
		switch {
		case err != nil:
		case len(paths) == 0:
			err = tfconfig.ErrNoCode
		case states != "":
			err = errors.New("states belong to one root module: name its own folder before the =")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("--config %s: %w", path, err))
			continue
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

// coversRepository reports whether a root module at the top of a fresh clone stands for those below it too.
func (m *RootModules) coversRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil && !m.NamesStates && !tfconfig.IsInitialized(folder, m.Getenv)
}
