// Package run has one pipeline for each command. The command line and the demo both call these.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"slices"
	"sync"
	"time"

	"driftscan/internal/code/stack"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/gcp"
	"driftscan/internal/live/retry"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/readers"
	"driftscan/internal/review/findings"
	"driftscan/internal/state/backend"
	"driftscan/internal/types/catalog"
)

// Outside is a run's link to the world.
type Outside struct {
	Getenv  func(name string) string
	Stdin   io.Reader
	Log     *slog.Logger
	Version string
	// Progress and Warn may be called from any goroutine.
	Progress func(status string)
	Warn     func(message string)
}

// Sealed returns an Outside with no environment, which shows nothing.
func Sealed() Outside {
	discard := func(string) {}
	return Outside{
		Getenv:   func(string) string { return "" },
		Log:      slog.New(slog.DiscardHandler),
		Progress: discard,
		Warn:     discard,
	}
}

// Inputs name the files that the cloud is held against, or read from.
type Inputs struct {
	States, ExcludeStates []string
	Snapshot, IgnoreFile  string
	// Chosen has the names of the stacks to compare. With none, all are.
	Chosen []string
}

// session is what the pipelines share: the inputs, once they are read, and where live data comes from.
type session struct {
	Outside
	scope  scan.Scope
	client *gcp.Client
	loader *backend.Loader
	ignore *ignore.Rules
	// modules are nil if no code is compared.
	modules *stack.RootModules
	states  stack.States

	source readers.Source
	origin findings.Source
	// discovers is Scope.Discover. parents has the folder or organization that each project was found in.
	discovers bool
	parents   map[string]string
	// errors are those met while finding the projects.
	errors []scan.Error

	warningsLock sync.Mutex
	warnings     []string
}

func newSession(outside Outside, scope Scope) *session {
	types := scope.Catalog()
	s := &session{Outside: outside, ignore: new(ignore.Rules), origin: findings.Source{Kind: findings.FromAPIs}}
	s.scope = scan.Scope{
		Catalog:          types,
		Types:            scope.WantedTypes(),
		Named:            scope.Types,
		All:              scope.All,
		MayBeEmpty:       scope.ProviderPlugin != "",
		Regions:          slices.Compact(slices.Sorted(slices.Values(scope.Regions))),
		Projects:         slices.Clone(scope.Projects),
		ProjectsAreGiven: len(scope.Projects)+len(scope.Parents) > 0,
		DefaultProject:   gcp.Env(outside.Getenv).Project(),
		Picks:            scope.Picks,
		Concurrency:      scope.Concurrency,
	}
	s.Warn = func(message string) { // a report keeps its warnings too
		s.warningsLock.Lock()
		defer s.warningsLock.Unlock()
		if !slices.Contains(s.warnings, message) { // a second scan meets the same
			outside.Warn(message)
			s.warnings = append(s.warnings, message)
		}
	}
	s.client = gcp.NewClient(gcp.Config{
		Env:         outside.Getenv,
		Transport:   retry.Logged(gcp.NewTransport(scope.Concurrency), outside.Log),
		Concurrency: scope.Concurrency,
		UserAgent:   "driftscan/" + outside.Version,
	})
	s.source, s.discovers, s.parents = s.live(), scope.Discover, map[string]string{}
	s.loader = &backend.Loader{
		Catalog:  types,
		Env:      outside.Getenv,
		Stdin:    outside.Stdin,
		Log:      outside.Log,
		Google:   s.client,
		Warn:     s.Warn,
		KeepsAll: scope.Discover,
	}
	for _, rule := range scope.IgnoreRules {
		s.ignore.Add(rule, time.Now())
	}
	return s
}

func (s *session) live() readers.Live {
	return readers.Live{Client: s.client, Catalog: s.scope.Catalog}
}

// readInputs reports every bad input at once, and before the scan.
// Without states named, it reads those of the code, or else the working folder's if needsState is set.
func (s *session) readInputs(ctx context.Context, inputs Inputs, scope Scope, needsState bool) error {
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
		snapshotErr = s.readSnapshot(ctx, inputs.Snapshot, scope)
	}
	isIgnored := func(t *catalog.Type) bool { return s.ignore.CoversType(t.Name) != "" }
	s.scope.Types = slices.DeleteFunc(s.scope.Types, isIgnored)
	return errors.Join(ignoreErr, statesErr, snapshotErr)
}

func (s *session) readSnapshot(ctx context.Context, name string, scope Scope) error {
	s.Progress("Reading the snapshot")
	var wanted snapshot.Wanted
	if s.discovers {
		wanted = s.scope.ToDiscover().Wanted()
	}
	store, err := snapshot.Open(ctx, s.scope.Catalog, name, s.client, wanted)
	if err != nil {
		return err
	}
	if len(scope.Types) > 0 {
		// Policies are exported apart from resources, so an export of the right types may still lack them all.
		store.Complete = slices.DeleteFunc(scope.WantedTypes(), func(t *catalog.Type) bool {
			isInNoExport := t.Optional && t.Source.Collection.NotInInventory
			return t.IsGrant() || isInNoExport
		})
	}
	s.useSnapshot(name, store)
	const day = 24 * time.Hour
	taken, err := time.Parse(time.RFC3339, store.Taken)
	if err == nil && time.Since(taken) > day {
		const warning = "the snapshot %s is older than a day: what has changed since %s goes unseen"
		s.Warn(fmt.Sprintf(warning, name, store.Taken))
	}
	return nil
}

func (s *session) useSnapshot(name string, store *snapshot.Store) {
	s.source, s.scope.SourceProjects = store, store.Projects()
	s.origin = findings.Source{Kind: findings.FromSnapshot, Name: name, Time: store.Taken}
}

// findProjects adds folders and organizations to the scope, with all that is below them.
func (s *session) findProjects(ctx context.Context, parents []string) error {
	if len(parents) > 0 && s.origin.Kind == findings.FromSnapshot {
		return errors.New("--folder and --organization call an API, and --snapshot calls none: " +
			"pick among its projects with --include-project")
	}
	for _, parent := range parents {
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

// newEstate is for the commands that compare no code.
func (s *session) newEstate(ctx context.Context) (*scan.Estate, error) {
	return scan.NewEstate(ctx, s.scope, stack.WithoutCode(s.states, s.Getenv), s.source)
}

// warnOfSkipped is for the commands that have no report to list them in.
func (s *session) warnOfSkipped(skipped []readers.Skipped) {
	for _, one := range skipped {
		s.Warn(one.Type + " was left out, since " + one.Why)
	}
}

func (s *session) warnAll(messages []string) {
	for _, message := range messages {
		s.Warn(message)
	}
}
