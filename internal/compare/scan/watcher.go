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

// untilSteady scans once more if the first scan lifts a doubt about the code's variables, and again if a state
// with findings has moved, so that an apply is not taken for drift.
func (s *Scan) untilSteady(ctx context.Context) (*Outcome, error) {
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
	outcome.Locks = s.locksOn(ctx, outcome.suspects(), outcome.projectsWithUnmanaged())
	return outcome, nil
}

func (s *Scan) locksOn(ctx context.Context, suspects []*stack.Stack, withUnmanaged []string) []Lock {
	var locks []Lock
	lockOf := func(suspect *stack.Stack) *tfstate.Lock { return s.Watcher.Lock(ctx, suspect.State) }
	for i, lock := range parallel.Map(suspects, statesAtOnce, lockOf) {
		if state := suspects[i].State; lock != nil {
			locks = append(locks, Lock{*lock, state.Source, mayGain(state, withUnmanaged)})
		}
	}
	return locks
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
		return !withFindings[s.State.Source] && len(mayGain(s.State, withUnmanaged)) == 0
	})
}

// projectsWithUnmanaged returns them sorted.
func (o *Outcome) projectsWithUnmanaged() []string {
	projects := map[string]bool{}
	for _, result := range o.Results {
		if result.Status == drift.Unmanaged {
			projects[result.ID.Container] = true
		}
	}
	return slices.Sorted(maps.Keys(projects))
}

// mayGain returns those of the projects in which an apply to the state could be creating resources.
func mayGain(state *tfstate.State, projects []string) []string {
	if len(projects) == 0 || len(state.Instances) == 0 {
		return projects
	}
	isIn := map[string]bool{}
	for _, instance := range state.Instances {
		project := instance.ID.Container
		if project == "" || resource.IsProjectNumber(project) { // it may be any of them
			return projects
		}
		isIn[project] = true
	}
	return slices.DeleteFunc(slices.Clone(projects), func(project string) bool { return !isIn[project] })
}
