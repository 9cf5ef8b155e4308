package stack

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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

// try evaluates the code with some files of variables, before those that the inputs have.
func (s *Stack) try(inputs eval.Inputs, files ...string) (trial, error) {
	var first []eval.Assignment
	for _, file := range files {
		first = append(first, eval.Assignment{File: file})
	}
	inputs.Assignments = append(first, inputs.Assignments...)
	code, err := eval.Evaluate(inputs)
	if err != nil {
		return trial{}, err
	}
	return trial{files, code, s.countMisfits(code) + len(lackingValues(code)) + code.Refused}, nil
}

// findVariables evaluates the code with the files of variables that the stack is applied with, if it has any.
// Where several could be those, or its own cannot be read, it says so in Gap.
func (s *Stack) findVariables(inputs eval.Inputs) (*eval.Evaluation, error) {
	plain, err := s.try(inputs)
	if err != nil {
		return nil, err
	}
	shared, candidates := s.varFiles(plain.misfits > 0)
	named, unreadable := s.namedAfterIt(candidates)
	if len(named) > 0 {
		chosen, err := s.try(inputs, slices.Concat(shared, named)...)
		s.foundVariables = "the variables are named after its workspace or backend file"
		return chosen.code, err
	}
	if unreadable != nil {
		s.Gap = "its variables cannot be read, so what depends on them is not compared: " + unreadable.Error()
		return plain.code, nil //nolint:nilerr // it may be encrypted, and the state is still compared
	}
	trials := []trial{plain}
	if len(candidates) == 0 {
		shared, candidates = nil, shared
	}
	for _, file := range candidates {
		if other, err := s.try(inputs, append(slices.Clip(shared), file)...); err == nil {
			trials = append(trials, other)
		}
	}
	return s.bestOf(trials), nil
}

// varFiles returns those in and below the stack's folder, or if it has none and needs some, those beside it.
func (s *Stack) varFiles(needsSome bool) (shared, own []string) {
	folder := s.Config.Folder
	shared, own = varFilesOf(s.Config, folder)
	if len(shared)+len(own) > 0 || !needsSome {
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
// If there is none, the error is that of such a file that cannot be read.
func (s *Stack) namedAfterIt(files []string) (_ []string, unreadable error) {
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
			goTogether, err := s.setDifferentVariables(named)
			if len(named) > 0 && goTogether {
				return named, nil
			}
			unreadable = cmp.Or(unreadable, err)
		}
	}
	return nil, unreadable
}

// setDifferentVariables tells files that are given together from those that stand in for one another.
func (s *Stack) setDifferentVariables(files []string) (bool, error) {
	isSet := map[string]bool{}
	for _, file := range files {
		body, err := s.Config.Files.Assignments(file)
		if err != nil {
			return false, err
		}
		for name := range body.Attributes {
			if isSet[name] {
				return false, nil
			}
			isSet[name] = true
		}
	}
	return true, nil
}

// bestOf returns the code of the trial that fits the state better than all others. The first has no files.
func (s *Stack) bestOf(trials []trial) *eval.Evaluation {
	plain := trials[0]
	fewest := slices.MinFunc(trials, func(a, b trial) int { return cmp.Compare(a.misfits, b.misfits) }).misfits
	best := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.misfits > fewest })
	if plain.misfits == fewest && s.standsAgainst(plain, best[1:]) {
		return plain.code
	}
	if len(best) == 1 && s.countMisfits(best[0].code) < max(len(s.State.Instances)/2, 1) {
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

// standsAgainst breaks a tie for the trial with no files, if that is the environment that Terraform loads by itself,
// or is no further from the state's values than the others.
func (s *Stack) standsAgainst(plain trial, others []trial) bool {
	if len(others) == 0 || len(s.Config.AutomaticVarFiles()) > 0 {
		return true
	}
	distance := s.countUnlike(plain.code)
	return !slices.ContainsFunc(others, func(t trial) bool { return s.countUnlike(t.code) < distance })
}
