package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"driftscan/internal/command/overwrite"
	"driftscan/internal/command/run"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/review/findings"
	"driftscan/internal/review/gate"
)

type reportFlags struct {
	scope   scopeFlags
	inputs  inputFlags
	outputs outputFlags

	gate gateFlags

	managedOnly, explain, who bool
	crossCheck                bool
	source, history           string
	only                      []string
	whoDays                   int
}

func (a *app) reportCommand() *cobra.Command {
	f := new(reportFlags)
	command := &cobra.Command{
		Use:   "report",
		Short: "Report drift between states and the cloud",
		Long: `Report the attributes that have changed, the resources that are missing, and those that no state
has. Without --state, use the backend and workspace of the Terraform folder that you are in.

Exit codes: 0 no drift, 2 drift, 1 an error or an incomplete scan, whatever else was found.`,
		Example: `  driftscan report --all --config .
  driftscan report --state gs://shop-states/prod/
  terraform state pull | driftscan report --state - --managed-only
  driftscan report --state 'infra/**/*.tfstate' --output sarif=drift.sarif --output html=drift.html
  driftscan report --config . --baseline known.json --plan plan.json
  driftscan report --state gs://all-states --organization 1234 --source assets --who`,
		Args: cobra.NoArgs,
		RunE: f.scope.timed(func(ctx context.Context) error { return a.report(ctx, f) }),
	}
	f.registerScan(command)
	f.outputs.register(command)
	flags := command.Flags()
	flags.StringVar(&f.history, "history", "",
		"`file` that remembers findings, to tell their age and what is new or resolved")
	flags.StringArrayVar(&f.only, "only", nil,
		"report only the finding with this key, or what this `pattern` would match as an ignore rule; repeats")
	return command
}

// registerScan has the flags that accept takes too.
func (f *reportFlags) registerScan(command *cobra.Command) {
	f.inputs.register(command)
	f.inputs.registerStacks(command)
	f.scope.register(command)
	f.gate.register(command)
	f.scope.registerPlugin(command)
	flags := command.Flags()
	flags.BoolVar(&f.managedOnly, "managed-only", false,
		"read only the types that the states have, and leave unmanaged resources out")
	flags.BoolVar(&f.explain, "explain", false, "list each difference that was suppressed, with its rule and reason")
	flags.StringVar(&f.source, "source", "live",
		"`where` to read from: live, or assets for Cloud Asset Inventory with findings confirmed live")
	flags.BoolVar(&f.crossCheck, "cross-check", false,
		"have the provider read the types that have a reader too, and report where the two disagree")
	flags.BoolVar(&f.who, "who", false, "add each finding's latest change from Cloud Audit Logs")
	flags.IntVar(&f.whoDays, "who-days", 90, "how many `days` back --who looks")
	complete(command, "source", []string{"live", "assets"})
}

func (f *reportFlags) check() error {
	switch {
	case f.source != "live" && f.source != "assets":
		return fmt.Errorf("--source: %q is neither live nor assets", f.source)
	case f.source == "assets" && f.inputs.Snapshot != "":
		return errors.New("--source=assets and --snapshot are two sources: give one")
	case slices.ContainsFunc(f.only, func(pattern string) bool { return len(pattern) > ignore.MaxPatternLength }):
		return fmt.Errorf("--only is longer than the limit of %d bytes", ignore.MaxPatternLength)
	case f.whoDays < 1:
		return errors.New("--who-days must be at least 1")
	default:
		return nil
	}
}

func (a *app) report(ctx context.Context, f *reportFlags) error {
	failOn, gateErr := gate.ParseFailOn(f.gate.failOn)
	outputs, outputsErr := f.outputs.parse(overwrite.Inputs{
		Baseline: f.gate.baseline, History: f.history,
		Files: slices.Concat([]string{f.inputs.Snapshot, f.inputs.IgnoreFile, f.scope.settings.named},
			f.inputs.States, f.gate.plans),
	})
	outputsErr = errors.Join(outputsErr, a.checkExcerpt(outputs, f))
	if err := errors.Join(f.scope.check(), f.check(), f.checkPlugin(), gateErr, outputsErr); err != nil {
		return err
	}
	options := f.options(failOn)
	if a.createsBaseline(outputs, f.gate.baseline) {
		options.Baseline = ""
	}
	options.WantsPatch = options.Advise && slices.ContainsFunc(outputs, output.showsPatch)
	var result *findings.Report
	err := a.withProgress(ctx, f.scope.debug, func(outside run.Outside) (err error) {
		result, err = run.Report(ctx, outside, options)
		return err
	})
	if err != nil {
		return errors.Join(err, a.writeFailedMetrics(outputs))
	}
	if !result.Complete {
		outputs = a.withoutBaseline(outputs, f.gate.baseline)
	}
	if err := a.writeOutputs(outputs, result); err != nil {
		return err
	}
	switch {
	case !result.Complete:
		return errIncomplete
	case result.Summary.Failing > 0:
		return errDrift
	default:
		return nil
	}
}

func (f *reportFlags) options(failOn gate.FailOn) run.ReportOptions {
	options := run.ReportOptions{
		Scope:         f.scope.scope(),
		Inputs:        f.inputs.Inputs,
		ManagedOnly:   f.managedOnly,
		Explain:       f.explain,
		FromAssets:    f.source == "assets",
		CrossCheck:    f.crossCheck,
		FailOn:        failOn,
		Configs:       f.gate.configs,
		Assignments:   f.gate.variables.assignments,
		Baseline:      f.gate.baseline,
		Plans:         slices.DeleteFunc(f.gate.plans, func(path string) bool { return path == "" }),
		Accepted:      f.scope.settings.Accepted,
		History:       f.history,
		Only:          f.only,
		Advise:        f.outputs.nextSteps != "never",
		GenerateFlags: f.forGenerate(),
		FixFlags:      f.forFix(),
	}
	if f.who {
		options.WhoSince = time.Now().AddDate(0, 0, -f.whoDays)
	}
	return options
}
