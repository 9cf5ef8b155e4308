package backend

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// Home is where a root module keeps its states: its backend, as the code, a backend file or `init` sets it up.
type Home struct {
	Folder string
	// File is the backend file that completes it, if one does.
	File string
	// IsDeclared is set if the code has a backend block.
	IsDeclared bool
	// IsOptional marks one that is there beside backend files, and so need have no state.
	IsOptional bool
	// Workspace, if set, is the only one to read.
	Workspace string

	kind      string
	arguments value.Value
	// isFromCode marks arguments that `init` has not recorded. A pull request may have written them.
	isFromCode bool
	getenv     func(string) string
}

// placingArguments say where each kind of backend keeps a state.
var placingArguments = map[string][]string{
	"local":   {"path", "workspace_dir"},
	"gcs":     {"bucket", "prefix"},
	"s3":      {"bucket", "key", "workspace_key_prefix"},
	"azurerm": {"storage_account_name", "container_name", "key"},
	"http":    {"address"},
	"cloud":   {"hostname", "organization", "workspaces"},
	"remote":  {"hostname", "organization", "workspaces"},
}

// HomesOf returns those of a root module. There are none if its backend is partial, and nothing completes it.
func HomesOf(config *tfconfig.Config, getenv func(string) string) []Home {
	kind, block := config.Backend()
	own := Home{Folder: config.Folder, IsDeclared: kind != "", kind: cmp.Or(kind, "local"), getenv: getenv}
	own.arguments, own.isFromCode = value.NewObject(block.Members()...), true
	var homes []Home
	if own.IsDeclared {
		homes = own.completedBy(config.PossibleBackendFiles())
	}
	own.IsOptional = len(homes) > 0
	recorded, err := readPointer(config.DataFolder)
	if err == nil && recorded.At("backend.type").Text() == kind && config.Unit == nil { // a unit's copy may be stale
		own.arguments, own.isFromCode = recorded.At("backend.config"), !own.IsDeclared
	}
	same := slices.IndexFunc(homes, func(home Home) bool { return slices.Equal(home.Globs(), own.Globs()) })
	switch {
	case same >= 0 && !own.isFromCode:
		homes[same].arguments, homes[same].isFromCode = own.arguments, false
	case same < 0 && own.isComplete() && !own.leavesToFiles(homes):
		homes = append(homes, own)
	}
	return homes
}

// completedBy returns a home for each file that says something of the place, and leaves none of it open.
func (h Home) completedBy(files []tfconfig.BackendFile) []Home {
	var homes []Home
	for _, file := range files {
		completed := h
		completed.File = file.Path
		for _, argument := range file.Arguments.Members() {
			completed.arguments = completed.arguments.With(argument.Name, argument.Value)
		}
		if len(placingArgumentsIn(file, h.kind)) > 0 && completed.isComplete() {
			homes = append(homes, completed)
		}
	}
	return homes
}

// leavesToFiles reports whether the backend files say something of the place that the block does not.
func (h Home) leavesToFiles(completed []Home) bool {
	return h.isFromCode && slices.ContainsFunc(completed, func(other Home) bool {
		return slices.ContainsFunc(placingArguments[h.kind], func(name string) bool {
			return other.arguments.Get(name).Exists() && !h.arguments.Get(name).Exists()
		})
	})
}

// requiredArguments are those without which a backend has no place.
var requiredArguments = map[string][]string{
	"gcs": {"bucket"}, "s3": {"bucket", "key"}, "azurerm": {"container_name", "key"},
}

func (h Home) isComplete() bool {
	isUnknown := func(name string) bool { return !h.arguments.Get(name).IsWhollyKnown() }
	isLacking := func(name string) bool { return h.arguments.Get(name).IsEmpty() }
	placing, required := placingArguments[h.kind], requiredArguments[h.kind]
	if slices.ContainsFunc(placing, isUnknown) || slices.ContainsFunc(required, isLacking) {
		return false
	}
	address, err := h.in(tfconfig.DefaultWorkspace).address()
	lacksAddress := address == "" || strings.HasPrefix(address, "tfc:///")
	return err != nil || !lacksAddress // reading it gives that error
}

// IsLocal reports whether its states are files.
func (h Home) IsLocal() bool { return h.kind == "local" }

func (h Home) isHosted() bool { return h.kind == "cloud" || h.kind == "remote" }

func (h Home) in(workspace string) folderBackend {
	args := newArguments(h.arguments, h.getenv)
	args.isFromCode = h.isFromCode
	return folderBackend{kind: h.kind, arguments: args, workspace: workspace, folder: h.Folder}
}

// anyWorkspace stands in for a name in an address.
const anyWorkspace = "\x00"

// nameOf returns what a workspace's state is called in reports, or "" if driftscan does not read the backend.
func (h Home) nameOf(workspace string) string {
	address, _ := h.in(workspace).address()
	return filepath.ToSlash(shown(address))
}

var globSyntax = regexp.MustCompile(`[*?\[\]{}\\]`)

// Globs returns those of its states, for all workspaces. A workspace that tags choose may be any, so there are none.
func (h Home) Globs() []string {
	isByTags := h.isHosted() && h.arguments.At("workspaces.name").IsEmpty() &&
		h.arguments.At("workspaces.prefix").IsEmpty()
	if isByTags || h.nameOf(tfconfig.DefaultWorkspace) == "" {
		return nil
	}
	var globs []string
	for _, workspace := range []string{tfconfig.DefaultWorkspace, anyWorkspace} {
		escaped := globSyntax.ReplaceAllString(h.nameOf(workspace), `\$0`)
		globs = append(globs, strings.ReplaceAll(escaped, anyWorkspace, "*"))
	}
	return globs
}

// WorkspaceOf returns the workspace whose state has that source, or "" if the state is not one of this home's.
func (h Home) WorkspaceOf(source string) string {
	if source == h.nameOf(tfconfig.DefaultWorkspace) {
		return tfconfig.DefaultWorkspace
	}
	before, after, hasWorkspaces := strings.Cut(h.nameOf(anyWorkspace), anyWorkspace)
	rest, startsSo := strings.CutPrefix(source, before)
	workspace, endsSo := strings.CutSuffix(rest, after)
	if !hasWorkspaces || !startsSo || !endsSo || strings.Contains(workspace, "/") {
		return ""
	}
	return workspace
}
