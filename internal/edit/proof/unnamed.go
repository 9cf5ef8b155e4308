package proof

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
)

// An edit can reach root modules and environments that nobody named. They are found by their files.

// complete adds the users that nobody named. Their states are not read, so what they take from one is unknown.
func (u *users) complete() {
	if u.isComplete {
		return
	}
	u.isComplete = true
	byFolder, repositories := map[string][]eval.Inputs{}, map[string]bool{}
	for _, named := range u.all {
		folder := tfconfig.Resolved(named.inputs.Config.Folder)
		byFolder[folder] = append(byFolder[folder], named.inputs)
		repositories[tfconfig.Repository(folder)] = true
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		u.addEnvironments(byFolder[folder])
	}
	for _, repository := range slices.Sorted(maps.Keys(repositories)) {
		// The named stacks know shared files by such paths too.
		roots, unreadable := u.files.RootModules(fromWorkingFolder(repository))
		u.unreadable = append(u.unreadable, unreadable...)
		for _, config := range roots {
			if byFolder[tfconfig.Resolved(config.Folder)] == nil {
				u.addRoot(config)
			}
		}
	}
}

func (u *users) addRoot(config *tfconfig.Config) {
	if slices.ContainsFunc(config.AutomaticVarFiles(), func(path string) bool { return !u.isReadable(path) }) {
		u.unreadable = append(u.unreadable, config.Folder)
		return
	}
	plain := eval.Inputs{Config: config, Getenv: func(string) string { return "" }}
	if config.Unit != nil { // its files were found with this environment, but the variables in that are not for it
		plain.Getenv = func(name string) string {
			if strings.HasPrefix(name, "TF_VAR_") {
				return ""
			}
			return u.all[0].inputs.Getenv(name)
		}
	}
	if len(config.VarFilesBelow(config.Folder)) == 0 || len(config.AutomaticVarFiles()) > 0 {
		u.add(plain)
	}
	u.addEnvironments([]eval.Inputs{plain})
}

// addEnvironments adds one user for each file of variables, and each local workspace, that none of a root
// module's known stacks has.
func (u *users) addEnvironments(known []eval.Inputs) {
	model := known[0]
	isTaken, hasWorkspace := map[string]bool{}, map[string]bool{}
	candidates := model.Config.VarFilesBelow(model.Config.Folder)
	for _, inputs := range known {
		hasWorkspace[inputs.Workspace] = true
		for _, file := range varFilesIn(inputs) {
			isTaken[u.files.RealPath(file)] = true
			if !tfconfig.IsInside(tfconfig.Resolved(file), tfconfig.Resolved(model.Config.Folder)) {
				candidates = append(candidates, model.Config.VarFilesBelow(filepath.Dir(file))...)
			}
		}
	}
	for _, file := range candidates {
		if isTaken[u.files.RealPath(file)] {
			continue
		}
		other := eval.Inputs{Config: model.Config, Getenv: model.Getenv, Workspace: model.Workspace}
		for _, path := range u.inPlaceOf(varFilesIn(model), file) {
			other.Assignments = append(other.Assignments, eval.Assignment{File: path})
		}
		if usesWorkspaces(model) {
			other.Workspace, _, _ = strings.Cut(filepath.Base(file), ".")
		}
		isTaken[u.files.RealPath(file)], hasWorkspace[other.Workspace] = true, true
		u.add(other)
	}
	workspaces, _ := os.ReadDir(filepath.Join(model.Config.Folder, "terraform.tfstate.d")) // most have none
	for _, workspace := range workspaces {
		if workspace.IsDir() && !hasWorkspace[workspace.Name()] {
			u.add(eval.Inputs{Config: model.Config, Getenv: model.Getenv, Workspace: workspace.Name()})
		}
	}
}

// inPlaceOf returns the files of variables of another environment. Its own file stands in for the given one that
// is most like it, and files beside it for their namesakes. The rest, such as common.tfvars, are shared.
func (u *users) inPlaceOf(given []string, own string) []string {
	if len(given) == 0 {
		return []string{own}
	}
	likeness := func(file string) int { return u.likeness(file, own) }
	lastFirst := slices.Clone(given)
	slices.Reverse(lastFirst)
	replaced := slices.MaxFunc(lastFirst, func(a, b string) int { return likeness(a) - likeness(b) })
	var files []string
	for _, file := range given {
		namesake := filepath.Join(filepath.Dir(own), filepath.Base(file))
		if _, err := os.Stat(namesake); err == nil && filepath.Dir(file) == filepath.Dir(replaced) {
			files = append(files, namesake)
		} else {
			files = append(files, file)
		}
	}
	at := slices.Index(given, replaced)
	return append(slices.Delete(files, at, at+1), own)
}

// likeness counts the variables that two files both set.
func (u *users) likeness(a, b string) int {
	first, firstErr := u.files.Assignments(a)
	second, secondErr := u.files.Assignments(b)
	if firstErr != nil || secondErr != nil {
		return 0
	}
	count := 0
	for name := range first.Attributes {
		if second.Attributes[name] != nil {
			count++
		}
	}
	return count
}

// unitMayUse is for a Terragrunt unit that cannot be loaded. It may include any file above it, and any whose name or
// folder it spells.
func (u *users) unitMayUse(folder, realPath string) bool {
	text, err := u.files.Text(filepath.Join(folder, tfconfig.UnitFile))
	spells := func(path string) bool { return bytes.Contains(text, []byte("/"+filepath.Base(path))) }
	isAbove := tfconfig.IsInside(tfconfig.Resolved(folder), filepath.Dir(realPath))
	mayInclude := isAbove || spells(realPath) || spells(filepath.Dir(realPath))
	return err == nil && mayInclude
}

// mayUse returns a folder whose code cannot be loaded, and that has a file or names the file's folder, or "".
func (u *users) mayUse(realPath string) string {
	for _, folder := range u.unreadable {
		if u.unitMayUse(folder, realPath) {
			return filepath.ToSlash(folder)
		}
		source, _ := filepath.Rel(tfconfig.Resolved(folder), filepath.Dir(realPath)) // both are absolute
		entries, _ := os.ReadDir(folder)                                             // it has just been read
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if !strings.Contains(entry.Name(), ".tf") && !strings.Contains(entry.Name(), ".tofu") {
				continue
			}
			text, _ := u.files.Text(path) // one that cannot be read names nothing
			namesIt := bytes.Contains(text, []byte(filepath.ToSlash(source)+`"`)) ||
				bytes.Contains(text, []byte(filepath.ToSlash(source)+`/"`))
			if namesIt || u.files.RealPath(path) == realPath {
				return filepath.ToSlash(folder)
			}
		}
	}
	return ""
}
