package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"time"

	"driftscan/internal/drift"
	"driftscan/internal/gcp"
	"driftscan/internal/ignore"
	"driftscan/internal/readers"
	"driftscan/internal/retry"
	"driftscan/internal/scan"
	"driftscan/internal/snapshot"
	"driftscan/internal/terminal"
	"driftscan/internal/terraform/backend"
)

// session wires the packages together for one command.
type session struct {
	scan     *scan.Scan
	client   *gcp.Client
	loader   *backend.Loader
	progress *terminal.Progress
	warnings []string
}

// withSession runs work under --timeout, with progress on a terminal. Nothing is printed until it returns.
func (a *app) withSession(ctx context.Context, scope *scopeFlags, work func(context.Context, *session) error) error {
	if scope.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, scope.timeout, fmt.Errorf("the run took longer than --timeout %s", scope.timeout))
		defer cancel()
	}
	log := slog.New(slog.DiscardHandler)
	if scope.debug {
		log = slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: slog.LevelDebug}))
	}
	transport := retry.Logged(gcp.NewTransport(scope.concurrency), log)
	s := &session{progress: a.startProgress(scope.debug)}
	s.client = gcp.NewClient(gcp.Config{Env: a.getenv, Transport: transport, Concurrency: scope.concurrency, UserAgent: "driftscan/" + version()})
	s.loader = &backend.Loader{Env: a.getenv, Stdin: a.stdin, Log: log, Google: s.client, Warn: s.warn}
	s.scan = &scan.Scan{
		Source: readers.Live{Client: s.client}, Origin: drift.Source{Kind: "live"},
		Projects: scope.projects, Picks: scope.hierarchy.picks, DefaultProject: gcp.Env(a.getenv).Project(),
		Types: scope.resourceTypes(), Regions: slices.Compact(slices.Sorted(slices.Values(scope.regions))),
		Ignore: new(ignore.Rules), Concurrency: scope.concurrency,
		Progress: func(done, total int) { s.progress.Set(fmt.Sprintf("Scanning: %d of %d projects done", done, total)) },
	}
	for _, rule := range scope.ignoreRules {
		s.scan.Ignore.Add(rule, time.Now())
	}
	defer func() {
		s.progress.Stop()
		for _, warning := range s.warnings {
			a.warn(warning)
		}
	}()
	if err := work(ctx, s); !errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	return errInterrupted
}

func (s *session) warn(message string) { s.warnings = append(s.warnings, message) }

// readInputs reports every bad input at once, and before the scan.
func (s *session) readInputs(ctx context.Context, inputs *inputFlags, needsState bool) error {
	s.progress.Set("Reading states")
	ignoreErr := s.scan.Ignore.AddFile(cmp.Or(inputs.ignoreFile, ignore.DefaultFile))
	if inputs.ignoreFile == "" && errors.Is(ignoreErr, fs.ErrNotExist) {
		ignoreErr = nil
	}
	var statesErr, snapshotErr error
	if s.loader.Exclude = inputs.excludeStates; len(inputs.states) > 0 {
		loaded, err := s.loader.Load(ctx, inputs.states)
		s.scan.States, statesErr = loaded.States, errors.Join(err, errors.Join(loaded.Unreadable...))
	} else if needsState {
		s.scan.States, statesErr = s.loader.LoadCurrent(ctx)
	}
	if inputs.snapshot != "" {
		s.progress.Set("Reading the snapshot")
		snapshotErr = s.readSnapshot(ctx, inputs.snapshot)
	}
	return errors.Join(ignoreErr, statesErr, snapshotErr)
}

func (s *session) readSnapshot(ctx context.Context, name string) error {
	store, err := snapshot.Open(ctx, name, s.client)
	if err == nil {
		s.scan.UseSnapshot(name, store)
	}
	return err
}
