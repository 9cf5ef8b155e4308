package tfconfig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// IsSearch reports whether --config names many root modules: by a glob, or by a folder with no code of its own.
func IsSearch(pattern string) bool {
	info, err := os.Stat(pattern)
	if err != nil {
		return strings.ContainsAny(pattern, "*?[{")
	}
	return info.IsDir() && !HasCode(pattern)
}

// FoldersWithCode returns the folders with code that a glob matches, or that lie below a match which has none.
// It passes over hidden folders, where Terraform and Terragrunt keep their copies.
func FoldersWithCode(pattern string) ([]string, error) {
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
	for _, start := range starts {
		if HasCode(start) {
			folders = append(folders, start)
			continue
		}
		err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || !entry.IsDir():
				return err
			case path != start && isHidden(entry.Name()):
				return filepath.SkipDir
			case HasCode(path):
				folders = append(folders, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders), nil
}

func isHidden(name string) bool { return name != "." && strings.HasPrefix(name, ".") }

// WithoutModules drops the configurations that a search found, if another calls them as a module.
func WithoutModules(configs []*Config) []*Config {
	seen, isCalled := map[*Called]bool{}, map[string]bool{}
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
	}
	return slices.DeleteFunc(configs, func(c *Config) bool { return c.IsFound && isCalled[c.Folder] })
}
