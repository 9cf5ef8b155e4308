package tfconfig

import (
	"os"
	"path/filepath"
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

// Absolute returns a path as Terragrunt's functions give it.
func Absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(Resolved("."), path)
}

// Near spells a path as the configuration's folder is: from the working folder, unless that one is absolute.
func (c *Config) Near(path string) string {
	relative, err := filepath.Rel(Resolved("."), Absolute(path))
	if err != nil || filepath.IsAbs(c.Folder) {
		return Absolute(path)
	}
	return relative
}
