package tfconfig

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// AutomaticVarFiles returns the files of variables that Terraform reads unasked, the one that wins last.
func (c *Config) AutomaticVarFiles() []string {
	var files []string
	inFolder := c.Root().Files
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
	name := filepath.Base(folder)
	if name == "test" && filepath.Dir(folder) != filepath.Clean(c.Folder) {
		return false
	}
	return isTestFolder(name) || slices.Contains(notDeployed, name)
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
