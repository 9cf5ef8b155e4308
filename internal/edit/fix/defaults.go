package fix

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
)

// reliesOnDefault returns a file of variables that is not in use and leaves a variable at its default, or "".
func reliesOnDefault(code *eval.Evaluation, variable string) (file string) {
	if variable == "" {
		return ""
	}
	inUse := eval.AutomaticVarFiles(code.Config)
	for _, assignment := range code.Assignments {
		inUse = append(inUse, filepath.Clean(assignment.File))
	}
	declared := code.Config.Root().Declarations().Variables
	_ = filepath.WalkDir(code.Config.Folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && path != code.Config.Folder && isHiddenOrAModule(path) {
			return fs.SkipDir // what cannot be read is nobody's file
		}
		if !strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".tfvars") || slices.Contains(inUse, path) {
			return nil
		}
		values, err := code.Config.Files.Assignments(path)
		if err == nil && values.Attributes[variable] == nil {
			for name := range values.Attributes {
				if declared[name] != nil {
					file = filepath.ToSlash(path)
					return fs.SkipAll
				}
			}
		}
		return nil
	})
	return file
}

func isHiddenOrAModule(folder string) bool {
	return strings.HasPrefix(filepath.Base(folder), ".") || tfconfig.HasCode(folder)
}
