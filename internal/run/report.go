package run

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"driftscan/internal/advice"
	"driftscan/internal/audit"
	"driftscan/internal/findings"
	"driftscan/internal/gate"
	"driftscan/internal/ignore"
	"driftscan/internal/pluginscan"
	"driftscan/internal/snapshot"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/terraform/tfstate"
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
	Assignments    []eval.Assignment
	Baseline, Plan string

	// Advise adds next steps. GenerateFlags and FixFlags go into the generate and fix commands among them.
	Advise                  bool
	GenerateFlags, FixFlags []string
	// WantsPatch adds what `driftscan fix` would write.
	WantsPatch bool
	// WhoSince is how far back to search the audit log. If it is zero, the log is not read.
	WhoSince time.Time
}

// reporting is one run of report.
type reporting struct {
	*session
	ReportOptions
	gate    gate.Gate
	configs []*tfconfig.Config
	// ownVariables has what the settings give one configuration alone.
	ownVariables map[*tfconfig.Config][]eval.Assignment
	// evaluated has the code of the states, by their source.
	evaluated map[string]*eval.Evaluation
	advisor   advice.Advisor
	// keepsResults keeps the raw results of what fix could keep.
	keepsResults bool
	plugins      *pluginscan.Scanner
	// entries are those of the finished scan.
	entries []entry

	warningsLock sync.Mutex
	warnings     []string
}

// Report compares the states with the cloud. A read that fails is an entry of the report, not an error here.
func Report(ctx context.Context, outside Outside, options ReportOptions) (*findings.Report, error) {
	r := newReporting(outside, options)
	if options.FromAssets {
		r.source, r.origin = snapshot.NewInventory(r.live()), findings.Source{Kind: findings.FromAssets}
	}
	if err := r.readGate(); err != nil {
		return nil, err
	}
	if err := r.readInputs(ctx, options.Inputs, options.Scope, true); err != nil {
		return nil, err
	}
	if err := r.findProjects(ctx, options.Parents); err != nil {
		return nil, err
	}
	report, err := r.run(ctx, r.loader)
	if err == nil && len(options.Configs) == 0 && tfconfig.IsInitialized(".", r.Getenv) {
		report.SuggestedConfig = "."
	}
	return report, err
}

// ReportOn is Report for a state and a snapshot that are already read.
func ReportOn(
	ctx context.Context, outside Outside, options ReportOptions, state *tfstate.State, live *snapshot.Store,
) (*findings.Report, error) {
	r := newReporting(outside, options)
	r.states = []*tfstate.State{state}
	r.useSnapshot(options.Snapshot, live)
	return r.run(ctx, unmoving{})
}

func newReporting(outside Outside, options ReportOptions) *reporting {
	r := &reporting{session: newSession(outside, options.Scope), ReportOptions: options}
	r.scope.ManagedOnly = options.ManagedOnly
	r.gate.FailOn = options.FailOn
	r.keepsResults = options.WantsPatch
	r.loader.KeepsAll = len(options.Configs) > 0
	if options.ProviderPlugin != "" {
		r.usePlugin()
	}
	r.Warn = func(message string) { // a report keeps its warnings too
		r.warningsLock.Lock()
		defer r.warningsLock.Unlock()
		if !slices.Contains(r.warnings, message) { // a second scan meets the same
			outside.Warn(message)
			r.warnings = append(r.warnings, message)
		}
	}
	return r
}

// readGate reads the baseline, the plan and the code, and reports all that are bad.
func (r *reporting) readGate() error {
	var baselineErr, planErr error
	if r.Baseline != "" {
		r.gate.Baseline, baselineErr = gate.LoadBaseline(r.gateTypes(), r.Baseline)
	}
	if r.Plan != "" {
		r.gate.Plan, planErr = gate.LoadPlan(r.gateTypes(), r.Plan)
	}
	return errors.Join(baselineErr, planErr, r.loadConfigs())
}

func (r *reporting) run(ctx context.Context, states watcher) (*findings.Report, error) {
	var untied []string
	r.gate.Code, untied = tfconfig.Match(r.configs, r.states)
	r.warnAll(untied)
	if r.FailOn.Diverged && len(r.configs) == 0 {
		r.Warn("--fail-on diverged can find nothing without the code: name its folder with --config")
	}
	r.advisor = r.newAdvisor()

	outcome, err := r.settledScan(ctx, states)
	if err != nil {
		return nil, err
	}
	if !r.WhoSince.IsZero() {
		r.addLatestChanges(ctx, outcome.entries)
	}
	r.entries = outcome.entries
	report := r.assemble(outcome)
	if r.WantsPatch && report.Complete {
		report.Patch = r.patch(ctx)
	}
	r.warnAll(r.ignore.Warnings(subjectsOf(report)))
	if report.Complete && report.Summary.Compared()+report.Summary.Unmanaged == 0 {
		r.Warn(whyNothingWasCompared(report))
	}
	report.Warnings = r.warnings
	return report, nil
}

// subjectsOf returns a report's resources as ignore rules name them.
func subjectsOf(report *findings.Report) iter.Seq[ignore.Subject] {
	return func(yield func(ignore.Subject) bool) {
		for _, resource := range report.Resources {
			if !yield(ignore.Subject{Type: resource.Type, ID: resource.ID, Address: resource.Address}) {
				return
			}
		}
	}
}

func (r *reporting) warnAll(messages []string) {
	for _, message := range messages {
		r.Warn(message)
	}
}

// newAdvisor returns an advisor whose commands work where the report was run.
func (r *reporting) newAdvisor() advice.Advisor {
	advisor := advice.Advisor{Code: r.gate.Code, CLIs: map[string]tfconfig.CLI{}, GenerateFlags: r.GenerateFlags}
	advisor.NamesStates, advisor.All, advisor.FixFlags = len(r.States) > 0, r.All, r.FixFlags
	advisor.ProviderPlugin = r.ProviderPlugin
	for _, state := range r.states {
		advisor.CLIs[state.Source] = tfconfig.CLIFor(state, r.gate.Code.Of(state.Source), r.Getenv)
	}
	if len(r.configs) == 1 && canWriteInto(r.configs[0].Folder) {
		advisor.Folder = r.configs[0].Folder
	}
	return advisor
}

// canWriteInto reports whether generate can write for the provider that a folder has locked, if it has one.
func canWriteInto(folder string) bool {
	locked := tfconfig.LockedProvider(folder)
	_, err := schema.ParseProvider(locked)
	return locked == "" || err == nil
}

func (r *reporting) addLatestChanges(ctx context.Context, entries []entry) {
	r.Progress("Reading audit logs")
	var subjects []audit.Subject
	var about []*entry
	for i := range entries {
		e := &entries[i]
		if e.Status.IsFinding() && !e.id.Type.IsReadByPlugin() {
			subjects = append(subjects, audit.Subject{ID: e.id, Changes: e.Changes})
			about = append(about, e)
		}
	}
	answers, warnings := audit.Reader{Client: r.client, Since: r.WhoSince}.LatestChanges(ctx, subjects)
	for i, answer := range answers {
		about[i].LatestChange = answer.Change
		if answer.Note != "" {
			about[i].Notes = append(about[i].Notes, answer.Note)
		}
	}
	r.warnAll(warnings)
}
