package tfconfig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Repository returns the real path of the folder above some code that has .git. Without one it is the working
// folder, if that holds the code, and else the code's own.
func Repository(code string) string {
	start := Resolved(code)
	for folder := start; ; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
		if filepath.Dir(folder) == folder {
			break
		}
	}
	working := Resolved(".")
	if IsInside(start, working) && filepath.Dir(working) != working {
		return working
	}
	return start
}

// Resolved returns an absolute path without links, as far as it exists.
func Resolved(path string) string {
	if !filepath.IsAbs(path) { // ".." leads out of the real working folder, whatever link led into it
		working, _ := os.Getwd()
		working, _ = filepath.EvalSymlinks(working) // only a working folder that is gone fails
		path = filepath.Join(working, path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return target
	}
	return filepath.Join(Resolved(filepath.Dir(path)), filepath.Base(path))
}

// IsInside reports whether a path is a folder's own, or lies below it.
func IsInside(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// RootModules returns the folders of a repository whose code no other calls, or that have a backend or a state.
// unreadable has the folders whose code could not be loaded.
func (f *Files) RootModules(repository string) (roots []*Config, unreadable []string) {
	walkDeployed(repository, func(folder string) bool {
		if !HasCode(folder) && !IsUnit(folder) {
			return true
		}
		config, err := f.Load(folder, "")
		switch {
		case err == nil:
			hasState := slices.Contains(config.Root().Files, "terraform.tfstate")
			hasOwnState := config.Root().Declarations().Backend != nil || hasState
			config.IsFound = config.Unit != nil || !hasOwnState
			roots = append(roots, config)
		case !errors.Is(err, ErrNoCode):
			unreadable = append(unreadable, folder)
		}
		return true
	})
	return WithoutModules(roots), unreadable
}

// AutomaticVarFiles returns the files of variables that Terraform reads unasked, the one that wins last.
func (c *Config) AutomaticVarFiles() []string {
	var files []string
	inFolder := slices.Sorted(slices.Values(c.Root().Files))
	for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json"} {
		if slices.Contains(inFolder, name) {
			files = append(files, c.Locate(name))
		}
	}
	for _, name := range inFolder {
		if strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars") {
			files = append(files, c.Locate(name))
		}
	}
	return files
}

// VarFilesBelow returns the files of variables in and below a folder that are for this root module, and that
// Terraform reads only when they are named. It passes over the folders of other code.
func (c *Config) VarFilesBelow(start string) []string {
	var files []string
	automatic := c.AutomaticVarFiles()
	c.walkOwn(start, func(path string) {
		if !isVarFile(path) {
			return
		}
		isAutomatic := slices.Contains(automatic, filepath.Join(c.Folder, filepath.Base(path))) &&
			Resolved(filepath.Dir(path)) == Resolved(c.Folder)
		if !isAutomatic && c.takes(path) {
			files = append(files, path)
		}
	})
	return files
}

func isVarFile(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".tfvars")
}

// walkOwn visits the files in and below a folder, but for those that go with other code than the root module's.
// A folder such as env/test is an environment here, whatever its name. A Terragrunt unit names all of its files.
func (c *Config) walkOwn(start string, visit func(file string)) {
	if c.Unit != nil {
		return
	}
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // what cannot be read is nobody's
		case !entry.IsDir():
			visit(path)
		case path != start && isHidden(entry.Name()), path != start && c.holdsNoEnvironment(path):
			return fs.SkipDir
		case mayBeRoot(path) && Resolved(path) != Resolved(c.Folder):
			return fs.SkipDir
		}
		return nil
	})
}

func (c *Config) holdsNoEnvironment(folder string) bool {
	isOneOfSeveral := filepath.Base(folder) == "test" && filepath.Dir(folder) != filepath.Clean(c.Folder)
	return slices.Contains(notDeployed, filepath.Base(folder)) && !isOneOfSeveral
}

// takes reports whether a file of variables sets one that the root module declares.
// It may be so for one that is empty, or that cannot be read, as when it is encrypted.
func (c *Config) takes(path string) bool {
	values, err := c.Files.Assignments(path)
	if err != nil {
		return true
	}
	for name := range values.Attributes {
		if c.Root().Declarations().Variables[name] != nil {
			return true
		}
	}
	return len(values.Attributes) == 0
}

// notDeployed are the names of the folders whose code nobody runs against a real project.
var notDeployed = []string{"examples", "test", "tests", "fixtures", "node_modules"}

// walkDeployed visits a folder and those below it, as long as visit says to go on.
func walkDeployed(start string, visit func(folder string) (goesOn bool)) {
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // what cannot be read is nobody's code
		}
		isPassedOver := isHidden(entry.Name()) || slices.Contains(notDeployed, entry.Name())
		if path != start && isPassedOver || !visit(path) {
			return fs.SkipDir
		}
		return nil
	})
}
