// Package stack finds a repository's stacks: it ties each state to its root module and its variables,
// and works out that code.
package stack

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

// Stack is a root module, one state and the variables that go with it.
type Stack struct {
	// Name is its folder, then ":" and its environment if the folder has several. A state with no code has none.
	Name string
	// State is nil for code whose state was not found.
	State *tfstate.State
	// Config is nil for a state whose code is not known.
	Config *tfconfig.Config
	// Assignments are the files of variables and the single values that were named or found for it.
	Assignments []eval.Assignment
	// CLI says how to run Terraform on it.
	CLI tfconfig.CLI
	// Code is Config with its values worked out. Set.Evaluate fills it in.
	Code *eval.Evaluation
	// Gap says why it has no state or no variables, and what to do.
	Gap string

	// environment is its backend file's name, its workspace, or both.
	environment string
	// isListed is set if the settings have it, and isInBackend if its code's backend holds its state.
	isListed, isInBackend bool
	// foundVariables says how its files of variables were found, if they were not named.
	foundVariables string
	// isGone has the addresses that Forget was given.
	isGone map[string]bool
}

// Workspace returns the name of its state's.
func (s *Stack) Workspace() string { return cmp.Or(s.CLI.Workspace, tfconfig.DefaultWorkspace) }

// isCalled reports whether a name stands for the stack, or for all those in its folder.
func (s *Stack) isCalled(name string) bool {
	folder := filepath.ToSlash(s.CLI.Folder)
	return s.Name != "" && slices.Contains([]string{folder, folder + ":" + s.environment}, path.Clean(name))
}

// VarFiles returns the files among its Assignments.
func (s *Stack) VarFiles() []string {
	var files []string
	for _, assignment := range s.Assignments {
		if assignment.File != "" {
			files = append(files, assignment.File)
		}
	}
	return files
}

// HasFoundVarFiles reports whether those were found, and not named.
func (s *Stack) HasFoundVarFiles() bool { return s.foundVariables != "" }

// Explain says how its code, its state and its variables came together.
func (s *Stack) Explain() string {
	text := "the state fits its code, or was named for it"
	switch {
	case s.isListed:
		text = "the settings list it"
	case s.CLI.BackendFile != "":
		text = "the state is in the backend of " + filepath.ToSlash(s.CLI.BackendFile)
	case s.isInBackend:
		text = "the state is in its backend"
	}
	if s.HasFoundVarFiles() {
		text += ", and " + s.foundVariables
	}
	return text
}

// Written returns a state's resource as the evaluated code has it, or nil.
func (s *Stack) Written(instance *tfstate.Instance) *eval.Instance {
	if s.Code == nil {
		return nil
	}
	return s.Code.Find(instance.Address)
}

// Block returns a resource's block, wherever the moved blocks have put it. It is nil if there is none.
func (s *Stack) Block(instance *tfstate.Instance) *tfconfig.Resource {
	if s.Config == nil {
		return nil
	}
	moved, written := *instance, s.Written(instance)
	if written != nil {
		moved.Address = written.Address
	}
	return s.Config.Find(&moved)
}

// ProviderSetting returns an argument of a resource's provider block, or "" if the code does not tell.
func (s *Stack) ProviderSetting(instance *tfstate.Instance, name string) string {
	written := s.Written(instance)
	if written == nil {
		return ""
	}
	return written.Provider().Get(name).Text()
}

// Replace gives a stack a newer reading of its state.
func (s *Stack) Replace(newer *tfstate.State) { newer.Stack, s.State = s.Name, newer }
