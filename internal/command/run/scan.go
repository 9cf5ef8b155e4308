package run

import (
	"context"
	"iter"
	"os"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/plugin"
	"driftscan/internal/live/pluginscan"
	"driftscan/internal/review/findings"
)

// readCode reads the root modules, and has the states keep all that their code may refer to.
func (s *session) readCode(scope Scope, inputs Inputs, configs []string, assignments []eval.Assignment) error {
	s.loader.KeepsAll = len(configs) > 0 || scope.ProviderPlugin != "" || scope.Discover
	modules, err := stack.Load(stack.Options{
		Configs: configs, Assignments: assignments, Settings: scope.Stacks,
		Chosen: inputs.Chosen, NamesStates: len(inputs.States) > 0, Getenv: s.Getenv, Warn: s.Warn,
	})
	if len(configs) > 0 {
		s.modules = &modules
	}
	return err
}

// newScan returns the scan of the inputs that were read. A command may adjust it before runScan.
func (s *session) newScan(scope Scope) (*scan.Scan, error) {
	stacks, err := s.stacks()
	job := &scan.Scan{
		Scope: s.scope, Stacks: stacks, Watcher: s.loader, Ignore: s.ignore, Source: s.source,
		Searcher: s.searcher(), Progress: s.Progress, Warn: s.Warn,
	}
	if scope.ProviderPlugin != "" {
		job.Provider = &pluginscan.Options{
			Source:      scope.ProviderPlugin,
			Env:         os.Environ(),
			Installed:   &plugin.Installations{Folders: stacks.Folders(), Getenv: s.Getenv},
			Concurrency: scope.Concurrency,
			Log:         s.Log,
		}
	}
	return job, err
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
	if err == nil {
		outcome.Errors = scan.WithoutRepeats(slices.Concat(s.errors, outcome.Errors))
	}
	if err == nil && s.origin.Kind != findings.FromSnapshot {
		s.warnAll(identityWarnings(outcome.Stacks, s.Getenv))
	}
	return outcome, err
}

// subjectsOf returns a scan's resources as ignore rules name them.
func subjectsOf(outcome *scan.Outcome) iter.Seq[ignore.Subject] {
	return func(yield func(ignore.Subject) bool) {
		for _, r := range outcome.Results {
			if !yield(ignore.Subject{Type: r.ID.Type.Name, ID: r.ID.String(), Address: r.Address()}) {
				return
			}
		}
	}
}
