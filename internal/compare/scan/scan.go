// Package scan holds the stacks against the cloud, once for whichever command asks.
//
// Its results are raw: they hold true values, and nothing has yet said which of them fail a run.
package scan

import (
	"context"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/live/pluginscan"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/readers"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// Scan says what to compare with what.
type Scan struct {
	Scope
	Stacks stack.Set
	// Watcher, if set, tells an apply during the scan from drift.
	Watcher Watcher
	Ignore  *ignore.Rules

	Source readers.Source
	// Confirmer, if set, is asked too wherever Source, which may lag, shows something wrong.
	Confirmer readers.Source
	// Searcher, if set, finds unmanaged resources of the types that have no reader.
	Searcher snapshot.Searcher
	// Provider, if set, reads what the readers cannot.
	Provider *pluginscan.Options
	// CrossCheck has the provider read all the rest too.
	CrossCheck bool

	Explain bool
	// KeepsValues, if set, picks the results that keep their values although nothing differs.
	KeepsValues func(*drift.Result) bool

	// KeepsStrays keeps the values of all that is unmanaged, so that it can be adopted.
	KeepsStrays bool

	// Progress and Warn may be called from any goroutine.
	Progress, Warn func(string)
}

// Run compares everything. A read that fails is part of the outcome, not an error here.
func (s *Scan) Run(ctx context.Context) (*Outcome, error) {
	outcome, err := s.untilSteady(ctx)
	if err != nil {
		return nil, err
	}
	for _, warning := range outcome.warnings {
		s.Warn(warning)
	}
	s.warnOfIdleOptions(outcome)
	return outcome, nil
}

// pass is one reading of everything.
type pass struct {
	*Scan
	estate   *Estate
	provider *pluginscan.Scanner
	// keeps is for drift.Options.KeepsLive.
	keeps func(*catalog.Type) bool
}

func (s *Scan) once(ctx context.Context) (*Outcome, error) {
	warnings, err := s.Stacks.Evaluate(ctx)
	if err != nil {
		return nil, err
	}
	estate, err := NewEstate(ctx, s.Scope, s.Stacks, s.Source)
	if err != nil {
		return nil, err
	}
	p := &pass{Scan: s, estate: estate, keeps: s.keepsLive()}
	awaitProvider := p.startProvider(ctx)
	defer p.stopProvider()
	var discovery *Discovery
	var searching parallel.Group
	searching.Go(func() { discovery = p.discover(ctx) })

	outcome := &Outcome{Stacks: s.Stacks, scope: s.Scope, Unapplied: s.unapplied(), warnings: warnings}
	outcome.unclaimed = map[typeAndID]bool{}
	for _, unread := range s.Stacks.Unread {
		outcome.Errors = append(outcome.Errors, Error{Message: unread.Err.Error()})
	}
	for i, found := range Each(estate, s.Progress, func(project *Project) partial { return p.project(ctx, project) }) {
		outcome.add(found)
		outcome.addProject(estate.Projects[i], len(found.errors) == 0)
	}
	outcome.add(unasked(estate))
	searching.Wait()
	outcome.addDiscovery(discovery)
	byProvider := awaitProvider()
	outcome.add(byProvider)
	outcome.addProjectsOf(byProvider.results)

	if err := outcome.settleStrays(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(outcome.Results, func(a, b *Result) int { return catalog.Compare(a.ID, b.ID) })
	return outcome, nil
}

// unasked returns the results for the states' resources that nothing was asked about.
func unasked(estate *Estate) partial {
	var found partial
	for _, instance := range estate.Outside {
		result := drift.OutOfScope(instance, "in a project that was not scanned")
		if resource.IsAboveProjects(instance.ID.Container) {
			result.Reason = "left out by --type or an ignore rule"
		}
		found.results = append(found.results, &Result{Result: result})
	}
	for _, unplaced := range estate.Unplaced {
		result := drift.Unjudged(unplaced.Instance, drift.Unknown, unplaced.Why)
		found.results = append(found.results, &Result{Result: result})
		found.errors = append(found.errors, Error{Message: unplaced.Error(), Type: unplaced.ID.Type.Name})
	}
	return found
}

func (s *Scan) comparing(request readers.Request) drift.Options {
	declared := func(instance *tfstate.Instance) drift.Declared {
		own := s.Stacks.Of(instance.State.Source)
		found, written := drift.Declared{Block: own.Block(instance)}, own.Written(instance)
		if written != nil {
			found.Sensitive = written.Sensitive
		}
		return found
	}
	return drift.Options{Request: request, Ignore: s.Ignore, Declared: declared, Explain: s.Explain}
}

// withCode completes a result with its code, and lets go of its values if nothing differs.
// planned is what the provider plans for that code, if the provider has read the resource.
func (s *Scan) withCode(compared *drift.Result, planned value.Value) *Result {
	result, code := &Result{Result: compared}, s.Stacks.Of(compared.StateName()).Code
	if code != nil && compared.Values.Got.Exists() {
		address := compared.Address()
		written := code.Find(address)
		switch {
		case written != nil && compared.ReadBy == drift.ByProvider && !planned.Exists():
			result.WhyNoCode = "the provider could not plan it: `terraform plan` says why"
			result.AddNote("its code was not compared, since " + result.WhyNoCode)
		case written != nil:
			result.Code = diverge.Compare(compared, written, planned)
			result.Notes = append(result.Notes, result.Code.Notes...)
		case code.MayHave(address):
			result.WhyNoCode, result.IsUnexpanded = "the instances of its block or module are not known", true
		case !code.IsRemoved(address):
			result.AddNote("the code no longer has it, so the next apply destroys it")
		}
	}
	if isDropped(compared, code) {
		result.IsSettled = true
		result.AddNote("the code no longer has it, so the next apply forgets it")
	}
	isWanted := s.KeepsValues != nil && s.KeepsValues(compared)
	if !result.Differs() && !isWanted {
		result.Release()
	}
	return result
}
