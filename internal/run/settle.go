package run

import (
	"context"
	"slices"

	"driftscan/internal/drift"
	"driftscan/internal/parallel"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/tfstate"
)

// watcher tells what has become of a state since it was read.
type watcher interface {
	// Newer returns the state as it is now, or nil if it has not moved.
	Newer(ctx context.Context, state *tfstate.State) (*tfstate.State, error)
	Lock(ctx context.Context, state *tfstate.State) *tfstate.Lock
}

// unmoving is the watcher of states that are in no backend.
type unmoving struct{}

func (unmoving) Newer(context.Context, *tfstate.State) (*tfstate.State, error) { return nil, nil }

func (unmoving) Lock(context.Context, *tfstate.State) *tfstate.Lock { return nil }

const statesAtOnce = 16

// settledScan does not take an apply for drift. If a state with findings has moved, it scans once more.
// If one is locked, its findings say so. They still count, since a lock can be stale.
func (r *reporting) settledScan(ctx context.Context, states watcher) (*outcome, error) {
	scanned, err := r.scan(ctx)
	if err == nil && r.readAgain(ctx, states, r.suspects(scanned)) {
		scanned, err = r.scan(ctx)
	}
	if err != nil {
		return nil, err
	}
	suspects := r.suspects(scanned)
	lockOf := func(state *tfstate.State) *tfstate.Lock { return states.Lock(ctx, state) }
	locks := parallel.Map(suspects, statesAtOnce, lockOf)
	for i, lock := range locks {
		if lock != nil {
			markLocked(scanned.entries, suspects[i], *lock)
		}
	}
	return scanned, nil
}

// readAgain replaces those of the states that have moved, and reports whether any has.
func (r *reporting) readAgain(ctx context.Context, states watcher, suspects []*tfstate.State) (moved bool) {
	type answer struct {
		newer *tfstate.State
		err   error
	}
	answers := parallel.Map(suspects, statesAtOnce, func(state *tfstate.State) answer {
		newer, err := states.Newer(ctx, state)
		return answer{newer, err}
	})
	for i, a := range answers {
		if a.err != nil {
			r.Warn("could not check whether an apply ran during the scan: " + a.err.Error())
		} else if a.newer != nil {
			r.states[slices.Index(r.states, suspects[i])] = a.newer
			moved = true
		}
	}
	return moved
}

// suspects returns the states in which an apply could explain a finding.
func (r *reporting) suspects(scanned *outcome) []*tfstate.State {
	withFindings, withUnmanaged := map[string]bool{}, map[string]bool{}
	for _, e := range scanned.entries {
		if e.Status == drift.Unmanaged {
			withUnmanaged[e.Project] = true
		} else if e.Status.IsFinding() {
			withFindings[e.State] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.states), func(state *tfstate.State) bool {
		return !withFindings[state.Source] && !mayGain(state, withUnmanaged)
	})
}

// mayGain reports whether an apply to the state could be creating resources in one of the projects.
func mayGain(state *tfstate.State, projects map[string]bool) bool {
	mayBeThere := func(instance *tfstate.Instance) bool {
		project := instance.ID.Project
		return projects[project] || project == "" || resource.IsProjectNumber(project)
	}
	return len(projects) > 0 && (len(state.Instances) == 0 || slices.ContainsFunc(state.Instances, mayBeThere))
}

func markLocked(entries []entry, state *tfstate.State, lock tfstate.Lock) {
	gains := map[string]bool{}
	for i := range entries {
		e := &entries[i]
		if e.Status.IsFinding() && e.State == state.Source {
			e.Locked = true
			e.Notes = append(e.Notes, "its state is "+lock.String()+", so this may be an apply in progress")
		}
		if e.Status != drift.Unmanaged {
			continue
		}
		_, known := gains[e.Project]
		if !known {
			gains[e.Project] = mayGain(state, map[string]bool{e.Project: true})
		}
		if gains[e.Project] {
			e.Notes = append(e.Notes, state.Source+" is "+lock.String()+", so an apply may be creating it")
		}
	}
}
