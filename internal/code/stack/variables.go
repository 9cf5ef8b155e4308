package stack

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
)

var (
	wordBreak = regexp.MustCompile(`[^\pL\pN]+`)
	// genericWords say what kind of file or folder something is, and not which environment it is for.
	genericWords = strings.Fields(`env envs environment environments var vars variables values tfvars json terraform tf
		workspace workspaces backend backends tfbackend tfconf conf config configs cfg hcl state gcs s3 azurerm remote`)
	// sharedNames are those of the files that every environment is given before its own.
	sharedNames = []string{"common", "shared", "global", "globals", "base"}
)

// environmentWords returns the words of a file's path, seen from a root module, that may name an environment.
func environmentWords(folder, file string) []string {
	relative, _ := filepath.Rel(folder, file) // both start at the same place
	return slices.Compact(slices.DeleteFunc(wordsOf(relative), func(word string) bool {
		return slices.Contains(genericWords, word)
	}))
}

func wordsOf(name string) []string {
	words := wordBreak.Split(strings.ToLower(name), -1)
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// trial is the code as it is with some files of variables.
type trial struct {
	files []string
	code  *eval.Evaluation
	// misfits counts the resources that it names otherwise than the state, and the variables that it leaves unset.
	misfits int
}

// findVariables evaluates the code with the files of variables that the stack is applied with, if it has any.
// Where several could be those, it says so in Gap.
func (s *Stack) findVariables(inputs eval.Inputs) (*eval.Evaluation, error) {
	try := func(files ...string) (trial, error) {
		given := inputs
		given.Assignments = nil
		for _, file := range files {
			given.Assignments = append(given.Assignments, eval.Assignment{File: file})
		}
		given.Assignments = append(given.Assignments, inputs.Assignments...)
		code, err := eval.Evaluate(given)
		if err != nil {
			return trial{}, err
		}
		return trial{files, code, s.countMisfits(code) + len(lackingValues(code)) + code.Refused}, nil
	}
	plain, err := try()
	if err != nil {
		return nil, err
	}
	shared, candidates := s.varFiles(plain)
	if named := s.namedAfterIt(candidates); len(named) > 0 {
		chosen, err := try(slices.Concat(shared, named)...)
		s.foundVariables = "the variables are named after its workspace or backend file"
		return chosen.code, err
	}
	trials := []trial{plain}
	if len(candidates) == 0 {
		shared, candidates = nil, shared
	}
	for _, file := range candidates {
		if other, err := try(append(slices.Clip(shared), file)...); err == nil {
			trials = append(trials, other)
		}
	}
	return s.bestOf(trials), nil
}

// varFiles returns those in and below the stack's folder, or if it has none and needs some, those beside it.
func (s *Stack) varFiles(plain trial) (shared, own []string) {
	folder := s.Config.Folder
	shared, own = varFilesOf(s.Config, folder)
	if len(shared)+len(own) > 0 || plain.misfits == 0 {
		return shared, own
	}
	above := filepath.Join(folder, "..")
	if !tfconfig.IsInside(tfconfig.Resolved(above), tfconfig.Repository(folder)) {
		return nil, nil
	}
	return varFilesOf(s.Config, above)
}

// varFilesOf sorts a root module's files of variables below start into those of all environments, and of one.
func varFilesOf(config *tfconfig.Config, start string) (shared, own []string) {
	folder, files := config.Folder, config.VarFilesBelow(start)
	for _, file := range files {
		words := environmentWords(folder, file)
		switch {
		case slices.Contains(wordsOf(file), "backend") && !slices.Contains(wordsOf(folder), "backend"):
		case slices.Contains(words, "example"), slices.Contains(words, "sample"):
		case len(words) == 1 && slices.Contains(sharedNames, words[0]):
			shared = append(shared, file)
		default:
			own = append(own, file)
		}
	}
	return shared, own
}

// namedAfterIt returns the one file that has the name of the stack's environment, or those in the one such folder.
func (s *Stack) namedAfterIt(files []string) []string {
	var names [][]string
	ofWorkspace, ofBackend := wordsOf(s.Workspace()), environmentWords(s.Config.Folder, s.CLI.BackendFile)
	if s.CLI.BackendFile != "" && s.Workspace() != tfconfig.DefaultWorkspace {
		names = append(names, slices.Concat(ofBackend, ofWorkspace))
	}
	names = append(names, ofWorkspace)
	if s.CLI.BackendFile != "" && len(ofBackend) > 0 {
		names = append(names, ofBackend)
	}
	for _, name := range names {
		for _, namedPart := range []func(file string) string{filepath.Dir, filepath.Clean} {
			named := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
				return !slices.Equal(environmentWords(s.Config.Folder, namedPart(file)), name)
			})
			if len(named) > 0 && s.setDifferentVariables(named) {
				return named
			}
		}
	}
	return nil
}

// setDifferentVariables tells files that are given together from those that stand in for one another.
func (s *Stack) setDifferentVariables(files []string) bool {
	isSet := map[string]bool{}
	for _, file := range files {
		body, err := s.Config.Files.Assignments(file)
		if err != nil {
			return false
		}
		for name := range body.Attributes {
			if isSet[name] {
				return false
			}
			isSet[name] = true
		}
	}
	return true
}

// bestOf returns the code of the trial that fits the state better than all others. The first has no files.
// It also stands if it is among the best, and is either the environment that Terraform loads by itself
// or no further from the state's values.
func (s *Stack) bestOf(trials []trial) *eval.Evaluation {
	plain := trials[0]
	fewest := slices.MinFunc(trials, func(a, b trial) int { return cmp.Compare(a.misfits, b.misfits) }).misfits
	best := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.misfits > fewest })
	isCloser := func(t trial) bool { return s.countUnlike(t.code) < s.countUnlike(plain.code) }
	switch {
	case plain.misfits == fewest && (len(s.Config.AutomaticVarFiles()) > 0 || !slices.ContainsFunc(best[1:], isCloser)):
		return plain.code
	case len(best) == 1 && s.countMisfits(best[0].code) < max(len(s.State.Instances)/2, 1):
		s.foundVariables = "the variables give the state's names, keys and projects"
		return best[0].code
	}
	var files []string
	for _, t := range best {
		if len(t.files) > 0 {
			files = append(files, t.files[len(t.files)-1])
		}
	}
	s.Gap = "nothing tells which variables it is applied with, so what depends on them is not compared: " +
		"name them under `stacks` in the settings: " + settingsFor(s.Config.Folder, s.State.Source, files)
	return plain.code
}

// countUnlike counts the plain values of some code that the state has otherwise.
func (s *Stack) countUnlike(code *eval.Evaluation) int {
	count := 0
	for _, instance := range code.Instances {
		if stored := s.State.Objects[instance.StoredAs]; stored != nil {
			count += unlike(instance.Arguments, stored.Attributes())
		}
	}
	return count
}

func unlike(written, stored value.Value) int {
	count := 0
	for _, member := range written.Members() {
		count += unlike(member.Value, stored.Get(member.Name))
	}
	if written.Kind() == value.List && len(written.Items()) != len(stored.Items()) {
		return 1
	}
	for i, item := range written.Items() {
		count += unlike(item, stored.Items()[i])
	}
	if written.IsSet() && written.Text() != stored.Text() {
		count++
	}
	return count
}
