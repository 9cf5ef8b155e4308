package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/backend"
	"driftscan/internal/state/tfstate"
)

// States are those of a run, before they are tied to code.
type States struct {
	Read []*tfstate.State
	// Unread has the states that could not be read, where others could.
	Unread []Unread

	// heldIn has the folders whose backend holds each state, by its source. It is nil for states that were named.
	heldIn map[string][]string
	// vacant has the backends that hold no state.
	vacant []backend.Home
	// ofDependencies are those of the Terragrunt units that were read only for their outputs.
	ofDependencies []*tfstate.State
}

// Unread is a state, or a backend, that could not be read.
type Unread struct {
	Err error
	// Folder is its root module's, if that is known.
	Folder string
}

// Err returns why the unread ones are, or nil.
func (s States) Err() error {
	var errs []error
	for _, unread := range s.Unread {
		errs = append(errs, unread.Err)
	}
	return errors.Join(errs...)
}

func (s States) areFromBackends() bool { return s.heldIn != nil }

// Named returns the states that --state gave.
func Named(loaded backend.Loaded) States {
	states := States{Read: loaded.States}
	for _, err := range loaded.Unreadable {
		states.Unread = append(states.Unread, Unread{Err: err})
	}
	return states
}

// ReadStates reads each root module's own backends, and the states that its glob names beyond those.
// It fails if no state at all could be read.
func (m RootModules) ReadStates(ctx context.Context, loader *backend.Loader) (States, error) {
	var homes []backend.Home
	for _, folder := range slices.Sorted(maps.Keys(m.homes)) {
		homes = append(homes, m.homes[folder]...)
	}
	states := States{heldIn: map[string][]string{}}
	for i, held := range loader.LoadHomes(ctx, homes) {
		states.add(homes[i], held, m.isNamed(homes[i].Folder))
	}
	for _, config := range m.configs {
		isNamed := func(state *tfstate.State) bool { return doublestar.MatchUnvalidated(config.States, state.Source) }
		if config.States == "" || slices.ContainsFunc(states.Read, isNamed) {
			continue
		}
		loaded, err := loader.Load(ctx, []string{config.States})
		if err != nil {
			loaded.Unreadable = []error{err}
		}
		states.add(backend.Home{Folder: config.Folder}, backend.Held{Loaded: loaded}, true)
	}
	states.Unread = append(states.Unread, m.behindBrokenCode(loader)...)
	states.ofDependencies = m.readDependencies(ctx, loader)
	switch {
	case ctx.Err() != nil:
		return States{}, fmt.Errorf("reading the states: %w", context.Cause(ctx))
	case len(states.Read) > 0:
		return states, nil
	case len(states.Unread) > 0:
		return States{}, states.Err()
	}
	current, err := loader.LoadCurrent(ctx) // the code may lie apart from its state
	if err != nil {
		const problem = "no state to compare with, since none was found for the code in %s: name it with --state"
		return States{}, fmt.Errorf(problem, strings.Join(m.Configs, ", "))
	}
	return States{Read: current}, nil
}

// behindBrokenCode has the states that are not found because their code cannot be read. Their resources would go
// unchecked, and look unmanaged.
func (m RootModules) behindBrokenCode(loader *backend.Loader) []Unread {
	var unread []Unread
	for _, folder := range m.broken {
		if name := filepath.ToSlash(folder); tfconfig.MayHaveState(folder) && !loader.Excludes(name) {
			const problem = "the state of %s was not read, since its code cannot be: " +
				"mend what the warning names, or give --exclude-state %[1]s"
			unread = append(unread, Unread{fmt.Errorf(problem, name), folder})
		}
	}
	return unread
}

func (m RootModules) isNamed(folder string) bool {
	for _, config := range m.configs {
		if config.Folder == folder && !config.IsFound {
			return true
		}
	}
	return false
}

// add leaves out the workspaces that have no resources, unless that is all a root module has that was named.
func (s *States) add(home backend.Home, held backend.Held, isNamed bool) {
	kept := slices.DeleteFunc(slices.Clone(held.States), (*tfstate.State).IsEmpty)
	if len(kept) == 0 && isNamed && home.File == "" {
		kept = held.States[:min(len(held.States), 1)]
	}
	for _, state := range kept {
		if s.heldIn[state.Source] == nil {
			s.Read = append(s.Read, state)
		}
		s.heldIn[state.Source] = append(s.heldIn[state.Source], home.Folder)
	}
	for _, err := range held.Unreadable {
		s.Unread = append(s.Unread, Unread{err, home.Folder})
	}
	if len(kept)+len(held.Unreadable)+held.Excluded == 0 && !home.IsOptional {
		s.vacant = append(s.vacant, home)
	}
}
