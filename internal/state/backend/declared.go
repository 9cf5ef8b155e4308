package backend

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// placingArguments are those that say where a backend keeps a state.
var placingArguments = []string{
	"path", "workspace_dir", "bucket", "prefix", "key", "workspace_key_prefix", "container_name", "address",
	"organization", "workspaces.name", "workspaces.prefix",
}

var globSyntax = regexp.MustCompile(`[*?\[\]{}\\]`)

// StatesOf returns globs of the states in a root module's backend, for all of its workspaces.
// What `terraform init` recorded comes before the block, since it includes -backend-config.
// There are none if neither tells.
func StatesOf(config *tfconfig.Config, getenv func(string) string) []string {
	kind, block := config.Backend()
	if pointer, err := readPointer(config.DataFolder); err == nil && pointer.At("backend.type").Text() == kind {
		block = pointer.At("backend.config")
	}
	isUnknown := func(name string) bool { return block.At(name).Kind() == value.Unknown }
	if kind == "" || slices.ContainsFunc(placingArguments, isUnknown) {
		return nil
	}
	// A workspace that is chosen by tags may be any of the organization's.
	isHosted := kind == "cloud" || kind == "remote"
	if isHosted && block.At("workspaces.name").Text()+block.At("workspaces.prefix").Text() == "" {
		return nil
	}
	const anyWorkspace = "\x00"
	var globs []string
	for _, workspace := range []string{tfconfig.DefaultWorkspace, anyWorkspace} {
		address, err := folderBackend{kind, newArguments(block, getenv), workspace}.address()
		if err != nil || address == "" {
			return nil
		}
		if kind == "local" && !filepath.IsAbs(address) {
			address = filepath.Join(config.Folder, address)
		}
		escaped := globSyntax.ReplaceAllString(filepath.ToSlash(shown(address)), `\$0`)
		globs = append(globs, strings.ReplaceAll(escaped, anyWorkspace, "*"))
	}
	return globs
}
