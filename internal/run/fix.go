package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/fix"
	"driftscan/internal/terraform/eval"
	"driftscan/internal/terraform/tfconfig"
)

// FixOptions are those of `driftscan fix`.
type FixOptions struct {
	Scope
	Inputs
	fix.Options
	// Configs are as for a report. Without States, each one's state is that of its backend.
	Configs     []string
	Assignments []eval.Assignment
}

// Fixed is what `driftscan fix` found, and the edits that keep it.
type Fixed struct {
	Report *findings.Report
	// Outcome is nil if the scan is incomplete.
	*fix.Outcome
	// NextCommands are to be run once the edits are written.
	NextCommands []string
	// SomeAreMissing is set if a chosen resource is in the code or the state, but not in the cloud. No edit keeps that.
	SomeAreMissing bool
}

// Fix works out the edits that make the code say what is live. It changes no file.
func Fix(ctx context.Context, outside Outside, options FixOptions) (*Fixed, error) {
	r := newReporting(outside, ReportOptions{
		Scope: options.Scope, Inputs: options.Inputs, ManagedOnly: true,
		Configs: options.Configs, Assignments: options.Assignments,
	})
	r.keepsResults = true
	if err := r.readGate(); err != nil {
		return nil, err
	}
	if err := r.readInputs(ctx, options.Inputs, options.Scope, false); err != nil {
		return nil, err
	}
	if len(options.States) == 0 {
		if err := r.readStatesOfConfigs(ctx); err != nil {
			return nil, err
		}
	}
	if err := r.findProjects(ctx, options.Parents); err != nil {
		return nil, err
	}
	report, err := r.run(ctx, r.loader)
	if err != nil {
		return nil, err
	}
	fixed := &Fixed{Report: report, SomeAreMissing: someAreMissing(report, options.Options)}
	if len(r.evaluated) == 0 {
		return nil, errors.New("none of the code is plainly that of a state: name them with --config FOLDER=GLOB")
	}
	if err := r.checkOnly(options.Only); err != nil || !report.Complete {
		return fixed, err
	}
	r.Progress("Proving edits")
	fixed.Outcome, err = fix.Plan(ctx, r.stacks(), options.Options)
	if err != nil {
		return nil, err
	}
	for i, kept := range fixed.Kept {
		if i == 0 || kept.Result.StateName() != fixed.Kept[i-1].Result.StateName() {
			fixed.NextCommands = append(fixed.NextCommands, r.advisor.AfterFix(kept.Result)...)
		}
	}
	return fixed, nil
}

func someAreMissing(report *findings.Report, options fix.Options) bool {
	isGone := func(r *findings.Resource) bool { return options.Chooses(r.Address) }
	wasNeverMade := func(d findings.Divergence) bool { return len(d.Path) == 0 && options.Chooses(d.Address) }
	return slices.ContainsFunc(report.With(drift.Missing), isGone) ||
		slices.ContainsFunc(report.Divergences, wasNeverMade)
}

func (r *reporting) readStatesOfConfigs(ctx context.Context) error {
	for _, config := range r.configs {
		if config.States != "" {
			return fmt.Errorf("the states of %s are named by a glob, so say where they are with --state", config.Folder)
		}
		r.loader.Folder = config.Folder
		states, err := r.loader.LoadCurrent(ctx)
		if err != nil {
			return err
		}
		r.states = append(r.states, states...)
		config.States = states[0].Source
	}
	return nil
}

// checkOnly makes sure that a slip in an address does not pass for "nothing to change".
func (r *reporting) checkOnly(addresses []string) error {
	var problems []error
	for _, only := range addresses {
		isIn := func(e entry) bool { return eval.IsWithin(e.Address, only) }
		if !slices.ContainsFunc(r.entries, isIn) {
			const problem = "--only: %s is no resource that was checked: see the report's addresses, and mind --all"
			problems = append(problems, fmt.Errorf(problem, only))
		}
	}
	return errors.Join(problems...)
}

// stacks has each state's code, and then any code that has no state here, which an edit must not change either.
func (r *reporting) stacks() []fix.Stack {
	var stacks []fix.Stack
	hasState := map[*tfconfig.Config]bool{}
	for _, source := range slices.Sorted(maps.Keys(r.evaluated)) {
		stack := fix.Stack{Inputs: r.evaluated[source].Inputs}
		for _, e := range r.entries {
			if e.result != nil && e.State == source {
				stack.Results = append(stack.Results, e.result)
			}
		}
		stacks = append(stacks, stack)
		hasState[stack.Inputs.Config] = true
	}
	for _, config := range r.configs {
		if !hasState[config] {
			stacks = append(stacks, fix.Stack{Inputs: eval.Inputs{Config: config, Getenv: r.Getenv}})
		}
	}
	return stacks
}

// patch returns what fix would write, as far as a report may show it and as is quick to prove.
func (r *reporting) patch(ctx context.Context) string {
	if !slices.ContainsFunc(r.entries, func(e entry) bool { return e.result != nil && e.result.Code != nil }) {
		return ""
	}
	instances := 1
	for _, code := range r.evaluated {
		instances += len(code.Instances)
	}
	const mostEvaluated = 10_000 // instances, over all proofs
	if instances > mostEvaluated {
		return ""
	}
	outcome, err := fix.Plan(ctx, r.stacks(), fix.Options{MostProofs: mostEvaluated / instances})
	if err != nil {
		r.Warn("the report has no patch: " + err.Error())
		return ""
	}
	return fix.PatchForReport(outcome, r.typesRead(), slices.Collect(maps.Values(r.evaluated)))
}
