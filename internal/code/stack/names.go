package stack

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/backend"
)

// name calls each stack after its folder, and after its environment too if the folder has several.
func (m RootModules) name(stacks []*Stack) {
	inFolder := map[string][]*Stack{}
	for _, s := range stacks {
		if s.Config != nil || s.State == nil {
			inFolder[s.CLI.Folder] = append(inFolder[s.CLI.Folder], s)
		}
	}
	for folder, siblings := range inFolder {
		labels := backendLabels(folder, m.homes[folder])
		taken := map[string]int{}
		for _, s := range siblings {
			s.environment = cmp.Or(labels[s.CLI.BackendFile], labelOf(s.CLI.BackendFile))
			if workspace := s.Workspace(); workspace != tfconfig.DefaultWorkspace || s.environment == "" {
				s.environment = strings.TrimPrefix(s.environment+":"+workspace, ":")
			}
			taken[s.environment]++
			if taken[s.environment] > 1 {
				s.environment += fmt.Sprint("-", taken[s.environment])
			}
			s.Name = filepath.ToSlash(folder)
			if len(siblings) > 1 || len(labels) > 1 {
				s.Name += ":" + s.environment
			}
			if s.State != nil {
				s.State.Stack = s.Name
			}
		}
	}
}

// labelOf returns a file's name up to the first dot. It is "" for no file.
func labelOf(file string) string {
	label, _, _ := strings.Cut(filepath.Base(file), ".")
	return label
}

// backendLabels calls each backend file by its name up to the first dot, or if two are then alike, by the words
// of its path that name an environment.
func backendLabels(folder string, homes []backend.Home) map[string]string {
	labels, isTaken, areAlike := map[string]string{}, map[string]bool{}, false
	for _, home := range homes {
		if home.File != "" {
			label := labelOf(home.File)
			areAlike = areAlike || isTaken[label]
			labels[home.File], isTaken[label] = label, true
		}
	}
	if areAlike {
		for file := range labels {
			labels[file] = cmp.Or(strings.Join(environmentWords(folder, file), "-"), labels[file])
		}
	}
	return labels
}

// choose keeps the stacks that are named, or whose folder is, and sets the others aside.
func (s *Set) choose(names []string) error {
	if len(names) == 0 {
		return nil
	}
	all := slices.Concat(s.Stacks, s.Stateless)
	var known []string
	for _, stack := range all {
		if stack.Name != "" {
			known = append(known, stack.Name)
		}
	}
	var problems []error
	for _, name := range names {
		isInFolder := func(u Unread) bool { return strings.HasPrefix(name+":", filepath.ToSlash(u.Folder)+":") }
		isCalled := func(stack *Stack) bool { return stack.isCalled(name) }
		if !slices.ContainsFunc(all, isCalled) && !slices.ContainsFunc(s.Unread, isInFolder) {
			const problem = "--stack: there is no %s: give one of %s"
			problems = append(problems, fmt.Errorf(problem, name, terminal.SomeOf(known)))
		}
	}
	isChosen := func(stack *Stack) bool { return slices.ContainsFunc(names, stack.isCalled) }
	isOther := func(stack *Stack) bool { return !isChosen(stack) }
	s.Others = slices.DeleteFunc(slices.Clone(s.Stacks), isChosen)
	s.Stacks, s.Stateless = slices.DeleteFunc(s.Stacks, isOther), slices.DeleteFunc(s.Stateless, isOther)
	if len(s.Stacks) == 0 && len(s.Stateless) > 0 {
		problems = append(problems, fmt.Errorf("--stack %s: %s", s.Stateless[0].Name, s.Stateless[0].Gap))
	}
	return errors.Join(problems...)
}
