package scan

import (
	"context"
	"slices"

	"driftscan/internal/drift"
	"driftscan/internal/parallel"
	"driftscan/internal/terraform/tfstate"
)

// Watcher tells what has become of a state since it was read.
type Watcher interface {
	// Newer returns the state as it is now, or nil if it has not moved.
	Newer(ctx context.Context, state *tfstate.State) (*tfstate.State, error)
	Lock(ctx context.Context, state *tfstate.State) *tfstate.Lock
}

// SettledReport is Report, but does not take an apply for drift. If a state with findings has
// moved, it scans once more. If one is locked, its findings say so; they still count, since a
// lock can be stale.
func (s *Scan) SettledReport(ctx context.Context, watcher Watcher) (*drift.Report, error) {
	report, err := s.Report(ctx)
	if err != nil {
		return nil, err
	}
	const atOnce = 16
	var warnings []string
	moved := false
	suspects := s.suspects(report)
	type reread struct {
		state *tfstate.State
		err   error
	}
	for i, again := range parallel.Map(suspects, atOnce, func(state *tfstate.State) reread {
		newer, err := watcher.Newer(ctx, state)
		return reread{newer, err}
	}) {
		if again.err != nil {
			warnings = append(warnings, "could not check whether an apply ran during the scan: "+again.err.Error())
		} else if again.state != nil {
			s.States[slices.Index(s.States, suspects[i])], moved = again.state, true
		}
	}
	if moved {
		if report, err = s.Report(ctx); err != nil {
			return nil, err
		}
		suspects = s.suspects(report)
	}
	for i, lock := range parallel.Map(suspects, atOnce, func(state *tfstate.State) *tfstate.Lock { return watcher.Lock(ctx, state) }) {
		if lock != nil {
			markLocked(report, suspects[i], *lock)
		}
	}
	report.Warnings = append(report.Warnings, warnings...)
	return report, nil
}

// suspects returns the states in which an apply could explain a finding.
func (s *Scan) suspects(report *drift.Report) []*tfstate.State {
	sources, projects := map[string]bool{}, map[string]bool{}
	for _, r := range report.Resources {
		if r.Status == drift.Unmanaged {
			projects[r.Project] = true
		} else if r.Status.IsFinding() {
			sources[r.State] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.States), func(state *tfstate.State) bool {
		return !sources[state.Source] && !mayGain(state, projects)
	})
}

// mayGain reports whether an apply to the state could be creating resources in one of the projects.
func mayGain(state *tfstate.State, projects map[string]bool) bool {
	return len(projects) > 0 && len(state.Instances) == 0 ||
		slices.ContainsFunc(state.Instances, func(instance *tfstate.Instance) bool { return projects[instance.ID.Project] })
}

func markLocked(report *drift.Report, state *tfstate.State, lock tfstate.Lock) {
	gains := map[string]bool{}
	for _, p := range report.Projects {
		gains[p.Project] = p.Unmanaged > 0 && mayGain(state, map[string]bool{p.Project: true})
	}
	for i := range report.Resources {
		switch r := &report.Resources[i]; {
		case r.Status.IsFinding() && r.State == state.Source:
			r.Locked, r.Notes = true, append(r.Notes, "its state is "+lock.String()+", so this may be an apply in progress")
		case r.Status == drift.Unmanaged && gains[r.Project]:
			r.Notes = append(r.Notes, state.Source+" is "+lock.String()+", so an apply may be creating it")
		}
	}
}
