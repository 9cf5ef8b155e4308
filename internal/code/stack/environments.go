package stack

import (
	"os"
	"path/filepath"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/backend"
)

// EnvironmentsOf returns what shows that a folder's code is applied several times: its backend files, its files of
// variables, its local workspaces, or the root modules that call it. It reads no state.
func EnvironmentsOf(folder string, getenv func(string) string) []string {
	files := eval.NewFiles(getenv)
	config, err := files.Load(folder, getenv("TF_DATA_DIR"))
	if err != nil {
		return nil
	}
	var backendFiles, workspaces []string
	for _, home := range backend.HomesOf(config, getenv) {
		if home.File != "" {
			backendFiles = append(backendFiles, home.File)
		}
	}
	_, varFiles := varFilesOf(config, folder)
	if automatic := config.AutomaticVarFiles(); len(varFiles) > 0 && len(automatic) > 0 {
		varFiles = append(varFiles, automatic[0]) // together they are one more environment
	}
	entries, _ := os.ReadDir(filepath.Join(folder, "terraform.tfstate.d")) // most have none
	for _, entry := range entries {
		workspaces = append(workspaces, "the workspace "+entry.Name())
	}
	signs := [][]string{backendFiles, varFiles, workspaces, callersOf(config)}
	return slices.MaxFunc(signs, func(a, b []string) int { return len(a) - len(b) })
}

// callersOf returns the repository's other root modules that read a folder's code.
func callersOf(config *tfconfig.Config) []string {
	own := tfconfig.Resolved(config.Folder)
	kind, _ := config.Backend()
	isRoot := kind != "" || tfconfig.HasLocalState(own) // a unit's source may have an empty backend block
	isOwn := func(path string) bool { return tfconfig.Resolved(filepath.Dir(path)) == own }
	var callers []string
	roots, _ := config.Files.RootModules(tfconfig.Repository(own)) // what cannot be read is applied nowhere
	for _, root := range roots {
		switch {
		case tfconfig.Resolved(root.Folder) == own || !slices.ContainsFunc(root.Paths(), isOwn):
		case root.Unit != nil:
			callers = append(callers, filepath.ToSlash(config.Near(root.Folder)))
		case !isRoot:
			callers = append(callers, filepath.Base(root.Folder))
		}
	}
	return callers
}
