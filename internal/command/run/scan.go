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
	"driftscan/internal/live/pluginscan"
)

// readCode reads the root modules, and has the states keep all that their code may refer to.
func (s *session) readCode(scope Scope, configs []string, assignments []eval.Assignment) (stack.RootModules, error) {
	s.loader.KeepsAll = len(configs) > 0 || scope.ProviderPlugin != ""
	return stack.Load(stack.Options{
		Configs: configs, Assignments: assignments, Settings: scope.Stacks, Getenv: s.Getenv, Warn: s.Warn,
	})
}

// newScan returns the scan of the inputs that were read. A command may adjust it before runScan.
func (s *session) newScan(scope Scope, modules stack.RootModules) *scan.Scan {
	stacks, warnings := stack.Pair(modules, s.states, s.Getenv)
	stacks.Unread = s.unreadStates
	s.warnAll(warnings)
	job := &scan.Scan{
		Scope: s.scope, Stacks: stacks, Watcher: s.loader, Ignore: s.ignore, Source: s.source,
		Progress: s.Progress, Warn: s.Warn,
	}
	if scope.ProviderPlugin != "" {
		job.Provider = &pluginscan.Options{
			Source:      scope.ProviderPlugin,
			Env:         os.Environ(),
			DataFolder:  s.Getenv("TF_DATA_DIR"),
			Concurrency: scope.Concurrency,
			Log:         s.Log,
		}
	}
	return job
}

// runScan puts the errors that were met on the way to the scan before its own.
func (s *session) runScan(ctx context.Context, job *scan.Scan) (*scan.Outcome, error) {
	outcome, err := job.Run(ctx)
	if err == nil {
		outcome.Errors = scan.WithoutRepeats(slices.Concat(s.errors, outcome.Errors))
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
