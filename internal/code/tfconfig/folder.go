package tfconfig

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/textio"
)

// DefaultWorkspace is the one that is in use until another is selected.
const DefaultWorkspace = "default"

// HasCode reports whether a folder has Terraform's or OpenTofu's files.
func HasCode(folder string) bool { return hasFiles(folder, ".tf", ".tofu") }

// hasFiles reports whether a folder has code with one of the extensions, be it in JSON.
func hasFiles(folder string, extensions ...string) bool {
	entries, _ := os.ReadDir(folder) // one that cannot be read has none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return isFileOf(entry, extensions...) })
}

func isFileOf(entry os.DirEntry, extensions ...string) bool {
	return !entry.IsDir() && slices.Contains(extensions, filepath.Ext(strings.TrimSuffix(entry.Name(), ".json")))
}

// DataFolder returns where `terraform init` keeps what it finds out about a folder. setting is TF_DATA_DIR's value.
func DataFolder(folder, setting string) string {
	if filepath.IsAbs(setting) {
		return setting
	}
	return filepath.Join(folder, cmp.Or(setting, ".terraform"))
}

// IsInitialized reports whether a folder has code, and `terraform init` has run in it.
func IsInitialized(folder string, getenv func(string) string) bool {
	_, err := os.Stat(DataFolder(folder, getenv("TF_DATA_DIR")))
	return err == nil && HasCode(folder)
}

// SelectedWorkspace returns the workspace that Terraform would use in a folder.
func SelectedWorkspace(folder string, getenv func(string) string) string {
	selection := filepath.Join(DataFolder(folder, getenv("TF_DATA_DIR")), "environment")
	selected, _ := textio.ReadFile(selection, maxFileSize) // there is none until one is selected
	return cmp.Or(getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), DefaultWorkspace)
}

// HasLocalState reports whether a folder has a state where the local backend keeps one by default.
func HasLocalState(folder string) bool {
	return slices.ContainsFunc([]string{"terraform.tfstate", "terraform.tfstate.d"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	})
}

// backendBlock finds one in code that cannot be parsed, in either syntax.
var backendBlock = regexp.MustCompile(`\bbackend\s+"?\w+"?\s*\{|\bcloud\s*\{|"(backend|cloud)"\s*:\s*\{`)

// MayHaveState tells a root module whose code cannot be read from a module or a template.
func MayHaveState(folder string) bool {
	if IsUnit(folder) {
		return !hasUnitsBelow(folder)
	}
	entries, _ := os.ReadDir(folder) // one that cannot be listed shows no sign
	return HasLocalState(folder) || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !isFileOf(entry, ".tf", ".tofu") {
			return false
		}
		code, _ := textio.ReadFile(filepath.Join(folder, entry.Name()), maxFileSize)
		return backendBlock.Match(code)
	})
}
