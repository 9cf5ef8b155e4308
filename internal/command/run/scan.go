package run

import (
	"context"
	"os"
	"slices"

	"driftscan/internal/code/stack"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/plugin"
	"driftscan/internal/live/pluginscan"
	"driftscan/internal/review/findings"
)

// newScan follows readCode. It reads the other inputs, and returns a scan that a command may adjust before runScan.
func (s *session) newScan(ctx context.Context, inputs Inputs) (*scan.Scan, error) {
	if err := s.readInputs(ctx, inputs, true); err != nil {
		return nil, err
	}
	if err := s.findProjects(ctx); err != nil {
		return nil, err
	}
	stacks, err := s.stacks()
	if err != nil {
		return nil, err
	}
	job := &scan.Scan{
		Scope: s.scope, Stacks: stacks, Watcher: s.loader, Ignore: s.ignore, Source: s.source,
		Searcher: s.searcher(), Progress: s.Progress, Warn: s.Warn,
	}
	if s.asked.ProviderPlugin != "" {
		job.Provider = new(s.providerIn(stacks.Folders()))
	}
	return job, nil
}

// providerIn says how to run the provider that --provider-plugin names, or else those of some root modules.
func (s *session) providerIn(folders []string) pluginscan.Options {
	return pluginscan.Options{
		Source:      s.asked.ProviderPlugin,
		Env:         os.Environ(),
		Installed:   &plugin.Installations{Folders: folders, Getenv: s.Getenv},
		Concurrency: s.asked.Concurrency,
		Log:         s.Log,
	}
}

func (s *session) stacks() (stack.Set, error) {
	if s.modules == nil {
		return stack.WithoutCode(s.states, s.Getenv), nil
	}
	return s.modules.Pair(s.states)
}

// runScan puts the errors that were met on the way to the scan before its own.
func (s *session) runScan(ctx context.Context, job *scan.Scan) (*scan.Outcome, error) {
	outcome, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	outcome.Errors = scan.WithoutRepeats(slices.Concat(s.errors, outcome.Errors))
	if s.origin.Kind != findings.FromSnapshot {
		s.warnAll(identityWarnings(outcome.Stacks, s.Getenv))
	}
	return outcome, nil
}
