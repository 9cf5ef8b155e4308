// Package run has one pipeline for each command. The command line and the demo both call these.
package run

import (
	"context"
	"io"
	"log/slog"
	"slices"
	"sync"
	"time"

	"driftscan/internal/code/stack"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/gcp"
	"driftscan/internal/live/retry"
	"driftscan/internal/readers"
	"driftscan/internal/review/findings"
	"driftscan/internal/state/backend"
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

// session is what the pipelines share: the inputs, once they are read, and where live data comes from.
type session struct {
	Outside
	// asked is the scope as the command gave it, and scope what the inputs have made of that.
	asked  Scope
	scope  scan.Scope
	client *gcp.Client
	loader *backend.Loader
	ignore *ignore.Rules
	// modules are nil if no code is compared.
	modules *stack.RootModules
	states  stack.States

	source readers.Source
	origin findings.Source
	// parents has the folder or organization that each project was found in.
	parents map[string]string
	// errors are those met while finding the projects.
	errors []scan.Error

	warningsLock sync.Mutex
	warnings     []string
}

func newSession(outside Outside, scope Scope) *session {
	types := scope.Catalog()
	s := &session{Outside: outside, asked: scope, ignore: new(ignore.Rules), parents: map[string]string{}}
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
	s.source, s.origin = s.live(), findings.Source{Kind: findings.FromAPIs}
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
