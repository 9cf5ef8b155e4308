package stack

import (
	"cmp"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/state/tfstate"
)

// Set is all the stacks of a run. Its zero value has none.
type Set struct {
	// Stacks have a state, and Stateless have none.
	Stacks, Stateless []*Stack
	// Others have a state, but were not chosen. They are not compared, and what they manage is not unmanaged.
	Others []*Stack
	// Unread has the states that could not be read, where others could.
	Unread []Unread
	// OnlyFolder is that of the root module, if just one was named.
	OnlyFolder string

	getenv   func(string) string
	bySource map[string]*Stack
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

// Folders returns those of all the stacks that have code.
func (s Set) Folders() []string {
	var folders []string
	for _, stack := range slices.Concat(s.Stacks, s.Others) {
		if stack.Config != nil {
			folders = append(folders, stack.Config.Folder)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(folders)))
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
