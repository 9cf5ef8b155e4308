// Package stack ties each state to its root module and its variables, and works out that code.
package stack

import (
	"cmp"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

// Stack is a root module, one state and the variables that go with it.
type Stack struct {
	// State is nil for code whose state was not found.
	State *tfstate.State
	// Config is nil for a state whose code is not known.
	Config *tfconfig.Config
	// Assignments are the files of variables and the single values that were named for it.
	Assignments []eval.Assignment
	// CLI says how to run Terraform on it.
	CLI tfconfig.CLI
	// Code is Config with its values worked out. Set.Evaluate fills it in.
	Code *eval.Evaluation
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

// Set is all the stacks of a run. Its zero value has none.
type Set struct {
	// Stacks have a state, and Stateless have none.
	Stacks, Stateless []*Stack
	// Unread has an error for each state that could not be read, where others could.
	Unread []error
	// OnlyFolder is that of the root module, if just one was named.
	OnlyFolder string

	getenv   func(string) string
	bySource map[string]*Stack
}

// Pair gives each state its code, if that is among the root modules. It returns a warning for each that is left over.
func Pair(modules RootModules, states []*tfstate.State, getenv func(string) string) (Set, []string) {
	set := Set{OnlyFolder: modules.onlyFolder(), getenv: getenv, bySource: map[string]*Stack{}}
	code, warnings := tfconfig.Match(modules.configs, states)
	hasState := map[*tfconfig.Config]bool{}
	for _, state := range states {
		config := code.Of(state.Source)
		hasState[config] = true
		s := &Stack{State: state, Config: config, CLI: tfconfig.CLIFor(state, config, getenv)}
		if config != nil {
			s.Assignments = modules.assignments[config]
		}
		set.Stacks, set.bySource[state.Source] = append(set.Stacks, s), s
	}
	for _, config := range modules.configs {
		if !hasState[config] {
			set.Stateless = append(set.Stateless, &Stack{Config: config, Assignments: modules.assignments[config]})
		}
	}
	return set, warnings
}

// Of returns the stack of a state, by its source. It is an empty one if there is no such state.
func (s Set) Of(source string) *Stack {
	found := s.bySource[source]
	if found == nil {
		return new(Stack)
	}
	return found
}

// FolderOf returns the folder in which `terraform init` would have run for a stack.
func (s Set) FolderOf(stack *Stack) string {
	if stack.Config != nil {
		return stack.Config.Folder
	}
	return cmp.Or(s.OnlyFolder, ".")
}

// States returns the stacks' states.
func (s Set) States() []*tfstate.State {
	states := make([]*tfstate.State, len(s.Stacks))
	for i, stack := range s.Stacks {
		states[i] = stack.State
	}
	return states
}

// Evaluated returns the code of the stacks that have any.
func (s Set) Evaluated() []*eval.Evaluation {
	var all []*eval.Evaluation
	for _, stack := range s.Stacks {
		if stack.Code != nil {
			all = append(all, stack.Code)
		}
	}
	return all
}
