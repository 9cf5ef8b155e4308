package tfconfig

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// notDeployed are the names of the folders whose code nobody runs against a real project.
var notDeployed = []string{"examples", "fixtures", "node_modules"}

// isTestFolder is true of the names that a module's tests have, and that an environment may have too.
func isTestFolder(name string) bool { return name == "test" || name == "tests" }

// RootModules returns the folders of a repository whose code no other calls, or that have a backend or a state.
// In a test folder, only the latter and Terragrunt's units count.
// unreadable has the other folders whose code could not be loaded.
func (f *Files) RootModules(repository string) (roots []*Config, unreadable []string) {
	for _, folder := range deployedFolders(repository) {
		below, _ := filepath.Rel(repository, folder) // it was found there
		mayBeTest := slices.ContainsFunc(strings.Split(filepath.ToSlash(below), "/"), isTestFolder)
		config, err := f.Load(folder, "")
		if err != nil {
			if !mayBeTest && !errors.Is(err, ErrNoCode) {
				unreadable = append(unreadable, folder)
			}
			continue
		}
		hasOwnState := config.root.Declarations().Backend != nil || HasLocalState(folder)
		config.IsFound = config.Unit != nil || !hasOwnState
		if !mayBeTest || hasOwnState || config.Unit != nil {
			roots = append(roots, config)
		}
	}
	return WithoutModules(roots), unreadable
}

// deployedFolders returns those in and below a folder that have code, or are a Terragrunt unit.
func deployedFolders(start string) (folders []string) {
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // what cannot be read is nobody's code
		}
		isPassedOver := isHidden(entry.Name()) || slices.Contains(notDeployed, entry.Name())
		if path != start && isPassedOver {
			return fs.SkipDir
		}
		if HasCode(path) || IsUnit(path) {
			folders = append(folders, path)
		}
		return nil
	})
	return folders
}
