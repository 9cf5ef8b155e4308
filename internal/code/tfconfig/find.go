package tfconfig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/types/catalog"
)

// IsSearch reports whether --config names many root modules: by a glob, or by a folder that is none itself.
func (f *Files) IsSearch(pattern string) bool {
	info, err := os.Stat(pattern)
	if err != nil {
		return strings.ContainsAny(pattern, "*?[{")
	}
	return info.IsDir() && !f.hasResources(pattern)
}

// hasResources tells a module from a folder that has, say, only a versions.tf. Broken code may have some.
func (f *Files) hasResources(folder string) bool {
	if IsUnit(folder) {
		return !hasUnitsBelow(folder)
	}
	if !HasCode(folder) {
		return false
	}
	module, err := loadModule(folder, f)
	return err != nil || len(module.Declarations().Resources)+len(module.Declarations().Calls) > 0
}

// FoldersWithCode returns the folders with code that a glob matches, or that lie below a match which has none.
// It passes over examples, and hidden folders, where Terraform and Terragrunt keep their copies.
// A folder that cannot be listed is an error, and is among those returned, since it may have code.
func (f *Files) FoldersWithCode(pattern string) ([]string, error) {
	starts := []string{pattern}
	if _, err := os.Stat(pattern); err != nil {
		starts, err = doublestar.FilepathGlob(pattern, doublestar.WithNoFollow())
		if err != nil {
			return nil, errors.New("it is not a valid glob")
		}
		base, _ := doublestar.SplitPattern(filepath.ToSlash(pattern))
		starts = slices.DeleteFunc(starts, func(start string) bool {
			below, _ := filepath.Rel(base, start) // both start at the same place
			return slices.ContainsFunc(strings.Split(filepath.ToSlash(below), "/"), isHidden)
		})
	}
	var folders []string
	var problems []error
	for _, start := range starts {
		if start != pattern && f.hasResources(start) {
			folders = append(folders, start)
			continue
		}
		_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				folders, problems = append(folders, path), append(problems, err)
			case !entry.IsDir():
			case path != start && holdsNoStack(entry.Name()):
				return filepath.SkipDir
			case mayBeRoot(path):
				folders = append(folders, path)
			}
			return nil
		})
	}
	slices.Sort(folders)
	return slices.Compact(folders), errors.Join(problems...)
}

// holdsNoStack is true of the folders that a search passes over, even if their code has a backend.
func holdsNoStack(name string) bool {
	return isHidden(name) || name == "example" || name == "testdata" || slices.Contains(notDeployed, name)
}

func isHidden(name string) bool { return name != "." && strings.HasPrefix(name, ".") }

// WithoutModules drops the configurations that a search found, if another calls them as a module,
// has them as its source, or includes their terragrunt.hcl.
func WithoutModules(configs []*Config) []*Config {
	seen, isCalled, isIncluded := map[*Called]bool{}, map[string]bool{}, map[string]bool{}
	var visit func(module *Called)
	visit = func(module *Called) {
		for _, child := range module.calls {
			if !seen[child] {
				seen[child], isCalled[child.Folder] = true, true
				visit(child)
			}
		}
	}
	for _, config := range configs {
		visit(config.root)
		if config.Unit != nil {
			isCalled[config.root.Folder] = true
			for _, path := range config.Unit.Includes {
				isIncluded[path] = true
			}
		}
	}
	return slices.DeleteFunc(configs, func(c *Config) bool {
		if c.Unit != nil {
			return c.IsFound && isIncluded[filepath.Join(c.Folder, UnitFile)]
		}
		return c.IsFound && isCalled[c.Folder]
	})
}

// MayHaveGoogleResources reports whether the code has any, or calls a module that is not installed and may have.
func (c *Config) MayHaveGoogleResources() bool {
	providers := c.root.Declarations().Providers
	isForOtherCloud := providers["google"] == nil && slices.ContainsFunc(otherClouds, func(name string) bool {
		return providers[name] != nil
	})
	if c.LacksCode() && !isForOtherCloud && !namesOtherCloud(c.Unit.Source) {
		return true
	}
	seen := map[*Called]bool{}
	var mayHave func(module *Called) bool
	mayHave = func(module *Called) bool {
		seen[module] = true
		for address := range module.Declarations().Resources {
			if catalog.IsGoogleType(address) {
				return true
			}
		}
		for name, call := range module.Declarations().Calls {
			child := module.calls[name]
			if child == nil && !isForOtherCloud && !namesOtherCloud(literals(call.Body).Get("source").Text()) {
				return true
			}
			if child != nil && !seen[child] && mayHave(child) {
				return true
			}
		}
		return false
	}
	return mayHave(c.root)
}

var otherClouds = []string{"aws", "azurerm", "oci", "alicloud", "digitalocean"}

// namesOtherCloud goes by a registry's address, which ends in its provider, or a repository's usual name.
func namesOtherCloud(source string) bool {
	source, _, _ = splitSource(source)
	return slices.ContainsFunc(otherClouds, func(name string) bool {
		return strings.HasSuffix(source, "/"+name) || strings.Contains(source, "terraform-"+name+"-")
	})
}
