package backend

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// UnusableFiles returns the files that are meant as backend files and gave none of a root module's homes, each with
// why in Err. A slip in one would otherwise hide its environment.
func UnusableFiles(config *tfconfig.Config, homes []Home) []tfconfig.BackendFile {
	kind, _ := config.Backend()
	if kind == "" {
		return nil
	}
	var unusable []tfconfig.BackendFile
	for _, file := range config.PossibleBackendFiles() {
		isItsFile := func(home Home) bool { return home.File == file.Path }
		if slices.ContainsFunc(homes, isItsFile) || !isMeantAsOne(config, file, homes) {
			continue
		}
		if file.Err == nil {
			file.Err = faultOf(config, file, homes)
		}
		if file.Err != nil {
			unusable = append(unusable, file)
		}
	}
	return unusable
}

// isMeantAsOne goes by a file's name, or by a backend file beside it that has the same ending.
// Another tool's file may lie there too, so one that cannot be parsed must also name a placing argument.
func isMeantAsOne(config *tfconfig.Config, file tfconfig.BackendFile, homes []Home) bool {
	if file.IsNamedAsOne {
		return true
	}
	i := slices.IndexFunc(homes, func(home Home) bool {
		return filepath.Dir(home.File) == filepath.Dir(file.Path) && filepath.Ext(home.File) == filepath.Ext(file.Path)
	})
	if i < 0 || file.Err == nil {
		return i >= 0
	}
	text, _ := config.Files.Text(file.Path) // one that cannot be read names none
	return slices.ContainsFunc(placingArguments[homes[i].kind], func(name string) bool {
		return strings.Contains("\n"+string(text), "\n"+name)
	})
}

// faultOf returns nil for a file that need not lead to a state, such as one with only credentials, or with only the
// bucket that all environments share.
func faultOf(config *tfconfig.Config, file tfconfig.BackendFile, homes []Home) error {
	kind, _ := config.Backend()
	needsNoFile := slices.ContainsFunc(homes, func(home Home) bool { return home.File == "" })
	if len(file.Arguments.Members()) == 0 && file.IsNamedAsOne && !needsNoFile {
		return errors.New("it sets nothing")
	}
	for _, argument := range file.Arguments.Members() {
		isVariable := config.Root().Declarations().Variables[argument.Name] != nil
		if meant := misspelt(argument.Name, kind); meant != "" && !isVariable {
			return fmt.Errorf("it sets %s, where the %s backend takes %s", argument.Name, kind, meant)
		}
	}
	isPartOf := func(home Home) bool {
		differs := func(name string) bool { return !value.Equal(file.Arguments.Get(name), home.arguments.Get(name)) }
		return !slices.ContainsFunc(placingArgumentsIn(file, kind), differs)
	}
	if len(homes) == 0 || slices.ContainsFunc(homes, isPartOf) { // with no home, the root module is reported whole
		return nil
	}
	return errors.New("with the backend block, it does not say in plain values where a state is")
}

// misspelt returns the placing argument that a name is a slip for, or "".
func misspelt(name, kind string) string {
	const mostEdits = 2
	for _, meant := range placingArguments[kind] {
		if name != meant && levenshtein.Distance(strings.ToLower(name), meant, nil) <= mostEdits {
			return meant
		}
	}
	return ""
}

func placingArgumentsIn(file tfconfig.BackendFile, kind string) []string {
	isLeftOut := func(name string) bool { return !file.Arguments.Get(name).Exists() }
	return slices.DeleteFunc(slices.Clone(placingArguments[kind]), isLeftOut)
}
