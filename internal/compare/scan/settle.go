package scan

import (
	"context"
	"maps"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/resource"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/drift"
	"driftscan/internal/state/tfstate"
)

// Watcher tells what has become of a state since it was read.
type Watcher interface {
	// Newer returns the state as it is now, or nil if it has not moved.
	Newer(ctx context.Context, state *tfstate.State) (*tfstate.State, error)
	Lock(ctx context.Context, state *tfstate.State) *tfstate.Lock
}

// Lock is one that someone holds on a state, perhaps for an apply. The findings still count, since it may be stale.
type Lock struct {
	tfstate.Lock
	State string
	// Gains has the projects with unmanaged resources that an apply to the state could be creating.
	Gains []string
}

const statesAtOnce = 16

// settled does not take an apply for drift. If a state with findings has moved, it scans once more.
func (s *Scan) settled(ctx context.Context) (*Outcome, error) {
	outcome, err := s.once(ctx)
	if err == nil && outcome.trustDropped() {
		outcome, err = s.once(ctx)
	}
	if err != nil || s.Watcher == nil {
		return outcome, err
	}
	if s.readAgain(ctx, outcome.suspects()) {
		outcome, err = s.once(ctx)
		if err != nil {
			return nil, err
		}
	}
	suspects, withUnmanaged := outcome.suspects(), outcome.projectsWithUnmanaged()
	lockOf := func(suspect *stack.Stack) *tfstate.Lock { return s.Watcher.Lock(ctx, suspect.State) }
	for i, lock := range parallel.Map(suspects, statesAtOnce, lockOf) {
		if lock == nil {
			continue
		}
		state := suspects[i].State
		gains := slices.DeleteFunc(slices.Sorted(maps.Keys(withUnmanaged)), func(project string) bool {
			return !mayGain(state, map[string]bool{project: true})
		})
		outcome.Locks = append(outcome.Locks, Lock{*lock, state.Source, gains})
	}
	return outcome, nil
}

// readAgain replaces those of the stacks' states that have moved, and reports whether any has.
func (s *Scan) readAgain(ctx context.Context, suspects []*stack.Stack) (moved bool) {
	hasMoved := parallel.Map(suspects, statesAtOnce, func(suspect *stack.Stack) bool {
		newer, err := s.Watcher.Newer(ctx, suspect.State)
		if err != nil {
			s.Warn("could not check whether an apply ran during the scan: " + err.Error())
		}
		if newer != nil {
			suspect.Replace(newer)
		}
		return newer != nil
	})
	return slices.Contains(hasMoved, true)
}

// suspects returns the stacks in which an apply could explain a finding.
func (o *Outcome) suspects() []*stack.Stack {
	withFindings, withUnmanaged := map[string]bool{}, o.projectsWithUnmanaged()
	for _, result := range o.Results {
		if result.Status.IsFinding() {
			withFindings[result.StateName()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(o.Stacks.Stacks), func(s *stack.Stack) bool {
		return !withFindings[s.State.Source] && !mayGain(s.State, withUnmanaged)
	})
}

func (o *Outcome) projectsWithUnmanaged() map[string]bool {
	projects := map[string]bool{}
	for _, result := range o.Results {
		if result.Status == drift.Unmanaged {
			projects[result.ID.Container] = true
		}
	}
	return projects
}

// mayGain reports whether an apply to the state could be creating resources in one of the projects.
func mayGain(state *tfstate.State, projects map[string]bool) bool {
	mayBeThere := func(instance *tfstate.Instance) bool {
		project := instance.ID.Container
		return projects[project] || project == "" || resource.IsProjectNumber(project)
	}
	return len(projects) > 0 && (len(state.Instances) == 0 || slices.ContainsFunc(state.Instances, mayBeThere))
}
