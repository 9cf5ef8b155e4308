package stray

import (
	"slices"
	"strings"

	"driftscan/internal/code/stack"
	"driftscan/internal/types/catalog"
)

// Adopters chooses the stack that would adopt an object.
type Adopters struct {
	chosen, others []*stack.Stack
	// counts has the number of each stack's resources with an id, of a type in a container, and in a container.
	counts map[catalog.ID]map[*stack.Stack]int
}

// NewAdopters knows the stacks that have code.
func NewAdopters(stacks stack.Set) *Adopters {
	lacksCode := func(s *stack.Stack) bool { return s.Code == nil }
	a := &Adopters{counts: map[catalog.ID]map[*stack.Stack]int{}}
	a.chosen, a.others = slices.DeleteFunc(slices.Clone(stacks.Stacks), lacksCode), stacks.Others
	for _, s := range slices.Concat(a.chosen, a.others) {
		for _, instance := range s.State.Instances {
			for _, key := range []catalog.ID{instance.ID, kindOf(instance.ID), {Container: instance.ID.Container}} {
				if a.counts[key] == nil {
					a.counts[key] = map[*stack.Stack]int{}
				}
				a.counts[key][s]++
			}
		}
	}
	return a
}

func kindOf(id catalog.ID) catalog.ID {
	return catalog.ID{Type: id.Type, Container: id.Container, Name: "*"}
}

// Of returns the stack that has an object's parent, or else the one with most of its kind in that project, or else
// the one with most there at all. If none is plainly it, the text says why.
func (a *Adopters) Of(id catalog.ID) (*stack.Stack, string) {
	var keys []catalog.ID
	for above := id; above.Type.Parent != nil && above.Parent != ""; above = above.ParentID() {
		keys = append(keys, above.ParentID())
		id = above.ParentID() // if no stack has the parent, the child goes where that would
	}
	for _, key := range append(keys, kindOf(id), catalog.ID{Container: id.Container}) {
		best, elsewhere := a.most(key, a.chosen), a.most(key, a.others)
		switch {
		case len(best) == 1:
			return best[0], ""
		case len(best) > 1:
			return nil, "it fits " + names(best) + " alike: choose one with --stack"
		case len(elsewhere) > 0:
			return nil, "it belongs with " + names(elsewhere) + ", which --stack leaves out"
		}
	}
	if len(a.chosen) == 1 {
		return a.chosen[0], ""
	}
	return nil, "no stack has anything in " + id.Container + ": choose one with --stack"
}

func (a *Adopters) most(key catalog.ID, among []*stack.Stack) []*stack.Stack {
	var best []*stack.Stack
	counts, most := a.counts[key], 1
	for _, s := range among {
		if counts[s] > most {
			best, most = nil, counts[s]
		}
		if counts[s] == most {
			best = append(best, s)
		}
	}
	return best
}

func names(stacks []*stack.Stack) string {
	var all []string
	for _, s := range stacks {
		all = append(all, s.State.Name())
	}
	return strings.Join(all, " and ")
}
