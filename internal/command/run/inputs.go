package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/review/findings"
	"driftscan/internal/state/backend"
	"driftscan/internal/types/catalog"
)

// Inputs name the files that the cloud is held against, or read from.
type Inputs struct {
	States, ExcludeStates []string
	Snapshot, IgnoreFile  string
	// Chosen has the names of the stacks to compare. With none, all are.
	Chosen []string
}

// readCode reads the root modules, and has the states keep all that their code may refer to.
func (s *session) readCode(inputs Inputs, configs []string, assignments []eval.Assignment) error {
	s.loader.KeepsAll = len(configs) > 0 || s.asked.ProviderPlugin != "" || s.asked.Discover
	modules, err := stack.Load(stack.Options{
		Configs: configs, Assignments: assignments, Settings: s.asked.Stacks,
		Chosen: inputs.Chosen, NamesStates: len(inputs.States) > 0, Getenv: s.Getenv, Warn: s.Warn,
	})
	if len(configs) > 0 {
		s.modules = &modules
	}
	return err
}

// readInputs reports every bad input at once, and before the scan.
// Without states named, it reads those of the code, or else the working folder's if needsState is set.
func (s *session) readInputs(ctx context.Context, inputs Inputs, needsState bool) error {
	s.Progress("Reading states")
	ignoreErr := s.ignore.AddFile(cmp.Or(inputs.IgnoreFile, ignore.DefaultFile))
	if inputs.IgnoreFile == "" && errors.Is(ignoreErr, fs.ErrNotExist) {
		ignoreErr = nil
	}
	var statesErr, snapshotErr error
	s.loader.Exclude = inputs.ExcludeStates
	switch {
	case len(inputs.States) > 0:
		var loaded backend.Loaded
		loaded, statesErr = s.loader.Load(ctx, inputs.States)
		s.states = stack.Named(loaded)
	case s.modules != nil:
		s.states, statesErr = s.modules.ReadStates(ctx, s.loader)
	case needsState:
		s.states.Read, statesErr = s.loader.LoadCurrent(ctx)
	}
	if inputs.Snapshot != "" {
		snapshotErr = s.readSnapshot(ctx, inputs.Snapshot)
	}
	isIgnored := func(t *catalog.Type) bool { return s.ignore.CoversType(t.Name) != "" }
	s.scope.Types = slices.DeleteFunc(s.scope.Types, isIgnored)
	return errors.Join(ignoreErr, statesErr, snapshotErr)
}

func (s *session) readSnapshot(ctx context.Context, name string) error {
	s.Progress("Reading the snapshot")
	var wanted snapshot.Wanted
	if s.asked.Discover {
		wanted = s.scope.ToDiscover().Wanted()
	}
	store, err := snapshot.Open(ctx, s.scope.Catalog, name, s.client, wanted)
	if err != nil {
		return err
	}
	if len(s.asked.Types) > 0 {
		// Policies are exported apart from resources, so an export of the right types may still lack them all.
		store.Complete = slices.DeleteFunc(s.asked.WantedTypes(), func(t *catalog.Type) bool {
			isInNoExport := t.Optional && t.Source.Collection.NotInInventory
			return t.IsGrant() || isInNoExport
		})
	}
	s.source, s.scope.SourceProjects = store, store.Projects()
	s.origin = findings.Source{Kind: findings.FromSnapshot, Name: name, Time: store.Taken}
	const day = 24 * time.Hour
	taken, err := time.Parse(time.RFC3339, store.Taken)
	if err == nil && time.Since(taken) > day {
		const warning = "the snapshot %s is older than a day: what has changed since %s goes unseen"
		s.Warn(fmt.Sprintf(warning, name, store.Taken))
	}
	return nil
}

// findProjects adds folders and organizations to the scope, with all that is below them.
func (s *session) findProjects(ctx context.Context) error {
	if len(s.asked.Parents) > 0 && s.origin.Kind == findings.FromSnapshot {
		return errors.New("--folder and --organization call an API, and --snapshot calls none: " +
			"pick among its projects with --include-project")
	}
	for _, parent := range s.asked.Parents {
		s.Progress("Finding projects")
		projects, problems := s.client.ProjectsUnder(ctx, parent)
		if len(projects)+len(problems) == 0 && !s.scope.ReadsIn(parent) {
			return fmt.Errorf("%s has no active project that the caller may see: check the number", parent)
		}
		s.scope.Projects = append(s.scope.Projects, projects...)
		isKnown := func(folder string) bool { return slices.Contains(s.scope.Containers, folder) }
		containers := append(slices.DeleteFunc(s.client.Folders(), isKnown), parent)
		s.scope.Containers = append(s.scope.Containers, containers...)
		for _, project := range projects {
			s.parents[project] = parent
		}
		for _, problem := range problems {
			s.errors = append(s.errors, scan.Error{Message: problem.Error()})
		}
		if inventory, ok := s.source.(*snapshot.Inventory); ok {
			inventory.Group(parent, slices.Concat(projects, containers), s.scope.Types)
		}
	}
	return nil
}
