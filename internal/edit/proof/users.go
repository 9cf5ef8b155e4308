package proof

import (
	"path/filepath"
	"runtime"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
)

// user is a root module with one set of variables: a stack that was named, or another that the repository has.
type user struct {
	// name is as a colleague would say it, such as "staging".
	name   string
	inputs eval.Inputs
	// unedited is nil until it is needed.
	unedited *eval.Evaluation
}

// users are all who may read the files that are edited. The named stacks come first, in their order.
type users struct {
	files *tfconfig.Files
	all   []*user
	named int
	// byFile has the users of each file of code or of variables, by its real path.
	byFile map[string][]int
	// unreadable has the folders whose code could not be loaded.
	unreadable []string
	isComplete bool
}

func newUsers(stacks []eval.Inputs) *users {
	u := &users{files: stacks[0].Config.Files, named: len(stacks), byFile: map[string][]int{}}
	for _, inputs := range stacks {
		u.add(inputs)
	}
	return u
}

func (u *users) add(inputs eval.Inputs) {
	inputs.IsStrict = true
	config, name := inputs.Config, nameOf(inputs)
	// A file that cannot be read may set any variable.
	readable := slices.DeleteFunc(slices.Clone(inputs.Assignments), func(a eval.Assignment) bool {
		return a.File != "" && !u.isReadable(a.File)
	})
	if len(readable) < len(inputs.Assignments) {
		inputs.Assignments, inputs.DoubtsDefaults = readable, true
	}
	for _, path := range slices.Concat(config.Paths(), config.AutomaticVarFiles(), varFilesIn(inputs)) {
		realPath := u.files.RealPath(path)
		u.byFile[realPath] = append(u.byFile[realPath], len(u.all))
	}
	u.all = append(u.all, &user{name: name, inputs: inputs})
}

func (u *users) isReadable(varFile string) bool {
	_, err := u.files.Assignments(filepath.Clean(varFile))
	return err == nil
}

func varFilesIn(inputs eval.Inputs) []string {
	var files []string
	for _, assignment := range inputs.Assignments {
		if assignment.File != "" {
			files = append(files, filepath.Clean(assignment.File))
		}
	}
	return files
}

// nameOf says a stack's folder, and what sets it apart from others there.
func nameOf(inputs eval.Inputs) string {
	folder, files := tfconfig.Resolved(inputs.Config.Folder), varFilesIn(inputs)
	name, _ := filepath.Rel(tfconfig.Repository(folder), folder) // both are absolute
	name = filepath.ToSlash(name)
	environment := ""
	switch {
	case len(files) > 0:
		file, _ := filepath.Rel(folder, tfconfig.Resolved(files[len(files)-1]))
		environment = "the environment of " + filepath.ToSlash(file)
	case usesWorkspaces(inputs):
		environment = "the workspace " + inputs.Workspace
	case name == ".":
		return "the root module at the top of the repository"
	default:
		return name
	}
	if name == "." {
		return environment
	}
	return environment + " in " + name
}

func usesWorkspaces(inputs eval.Inputs) bool {
	return inputs.Workspace != "" && inputs.Workspace != tfconfig.DefaultWorkspace
}

// evaluate makes sure that some users' unedited code is evaluated.
func (u *users) evaluate(indexes []int) error {
	lacking := slices.DeleteFunc(slices.Clone(indexes), func(i int) bool { return u.all[i].unedited != nil })
	evaluations, err := evaluateAll(lacking, func(i int) (*eval.Evaluation, error) {
		return eval.Evaluate(u.all[i].inputs)
	})
	for i, evaluation := range evaluations {
		u.all[i].unedited = evaluation
	}
	return err
}

func evaluateAll(indexes []int, evaluate func(i int) (*eval.Evaluation, error)) (map[int]*eval.Evaluation, error) {
	type answer struct {
		evaluation *eval.Evaluation
		err        error
	}
	evaluations := map[int]*eval.Evaluation{}
	answers := parallel.Map(indexes, runtime.GOMAXPROCS(0), func(i int) answer {
		evaluation, err := evaluate(i)
		return answer{evaluation, err}
	})
	for i, a := range answers {
		if a.err != nil {
			return nil, a.err
		}
		evaluations[indexes[i]] = a.evaluation
	}
	return evaluations, nil
}
