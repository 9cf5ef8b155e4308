package run

import (
	"context"
	"errors"
	"time"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/stack"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/command/settings"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/review/advice"
	"driftscan/internal/review/codeowners"
	"driftscan/internal/review/findings"
	"driftscan/internal/review/gate"
	"driftscan/internal/review/history"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// ReportOptions are those of `driftscan report`.
type ReportOptions struct {
	Scope
	Inputs

	ManagedOnly, Explain bool
	// FromAssets reads Cloud Asset Inventory, and confirms what it finds through the APIs.
	FromAssets bool
	// CrossCheck has the provider's plugin read the types that have a reader too.
	CrossCheck bool

	FailOn gate.FailOn
	// Configs are root modules' folders, each perhaps followed by =GLOB of its states, or searches for them.
	Configs []string
	// Assignments are --var and --var-file, in the order given.
	Assignments []eval.Assignment
	Baseline    string
	// Plans has one for each stack.
	Plans    []string
	Accepted []settings.Acceptance

	// History is the file that remembers findings, if there is one.
	History string
	// Only has the keys and patterns of all that is to be reported.
	Only []string

	// Advise adds next steps. GenerateFlags and FixFlags go into the generate and fix commands among them.
	Advise                  bool
	GenerateFlags, FixFlags []string
	// WantsPatch adds what `driftscan fix` would write.
	WantsPatch bool
	// WhoSince is how far back to search the audit log. If it is zero, the log is not read.
	WhoSince time.Time
}

// Report compares the states with the cloud. A read that fails is an entry of the report, not an error here.
func Report(ctx context.Context, outside Outside, options ReportOptions) (*findings.Report, error) {
	began := time.Now().UTC().Truncate(time.Second)
	r, err := scanForReport(ctx, outside, options)
	if err != nil {
		return nil, err
	}
	r.whole = r.outcome
	if len(options.Only) > 0 {
		r.selection = newSelection(options.Only)
		if r.outcome, err = r.selection.excerpt(r.whole); err != nil {
			return nil, err
		}
		for _, only := range r.selection.unmatched(r.outcome) {
			r.Warn("--only " + only + " matches nothing in this scan")
		}
	}
	r.owners = codeowners.ByStack(r.outcome.Stacks.Stacks, r.Warn)
	report := r.assemble(ctx, began)
	if len(options.Configs) == 0 && tfconfig.IsInitialized(".", r.Getenv) {
		report.SuggestedConfig = "."
	}
	return report, nil
}

// scanForReport reads the inputs, and scans.
func scanForReport(ctx context.Context, outside Outside, options ReportOptions) (*reporter, error) {
	s := newSession(outside, options.Scope)
	if options.FromAssets {
		s.source, s.origin = snapshot.NewInventory(s.live()), findings.Source{Kind: findings.FromAssets}
	}
	g, gateErr := readGate(s.scope.Catalog, options)
	codeErr := s.readCode(options.Inputs, options.Configs, options.Assignments)
	if err := errors.Join(gateErr, codeErr); err != nil {
		return nil, err
	}
	job, err := s.newScan(ctx, options.Inputs)
	if err != nil {
		return nil, err
	}
	if err := g.Plans.Assign(job.Stacks); err != nil {
		return nil, err
	}
	return s.newReporter(ctx, job, g, options)
}

// readGate reads the baseline, the plan and the history, and reports all that are bad.
func readGate(types *catalog.Catalog, options ReportOptions) (gate.Gate, error) {
	g := gate.Gate{FailOn: options.FailOn, Accepted: gate.Acceptances{Entries: options.Accepted, Today: time.Now()}}
	var baselineErr, planErr, historyErr error
	if options.History != "" {
		historyErr = history.Check(options.History)
	}
	if options.Baseline != "" {
		g.Baseline, baselineErr = gate.LoadBaseline(types, options.Baseline)
	}
	g.Plans, planErr = gate.LoadPlans(types, options.Plans)
	return g, errors.Join(baselineErr, planErr, historyErr)
}

func (s *session) newReporter(
	ctx context.Context, job *scan.Scan, g gate.Gate, options ReportOptions,
) (*reporter, error) {
	if options.FailOn.Diverged && len(options.Configs) == 0 {
		s.Warn("--fail-on diverged can find nothing without the code: name its folder with --config")
	}
	job.ManagedOnly, job.Explain, job.CrossCheck = options.ManagedOnly, options.Explain, options.CrossCheck
	if options.FromAssets {
		job.Confirmer = s.live()
	}
	if g.Baseline != nil {
		job.KeepsValues = g.Baseline.HasChangesOf
	}
	outcome, err := s.runScan(ctx, job)
	if err != nil {
		return nil, err
	}
	g.Plans.UseCode(outcome.Stacks)
	advisor := s.newAdvisor(outcome, options)
	return &reporter{session: s, ReportOptions: options, outcome: outcome, gate: g, advisor: advisor}, nil
}

// newAdvisor returns an advisor whose commands work where the report was run.
func (s *session) newAdvisor(outcome *scan.Outcome, options ReportOptions) advice.Advisor {
	advisor := advice.Advisor{
		Stacks: outcome.Stacks, GenerateFlags: options.GenerateFlags, FixFlags: options.FixFlags,
		Configs: options.Configs, NamesStates: len(options.States) > 0,
		All: options.All, ProviderPlugin: options.ProviderPlugin,
	}
	folder, isOneStack := outcome.Stacks.OnlyFolder, len(outcome.Stacks.Stacks)+len(outcome.Stacks.Others) == 1
	if folder != "" && isOneStack && canWriteInto(folder, s.Getenv) {
		advisor.Folder = folder
	}
	return advisor
}

// canWriteInto reports whether a folder is one environment's, and generate can write for its provider.
func canWriteInto(folder string, getenv func(string) string) bool {
	locked := tfconfig.LockedProvider(folder)
	_, err := schema.ParseProvider(locked)
	hasKnownProvider := locked == "" || err == nil
	return hasKnownProvider && len(stack.EnvironmentsOf(folder, getenv)) < 2
}
