package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"driftscan/internal/advice"
	"driftscan/internal/drift"
)

type reportFlags struct {
	scope   scopeFlags
	inputs  inputFlags
	outputs outputFlags

	gate gateFlags

	managedOnly, explain bool
}

func (a *app) reportCommand() *cobra.Command {
	f := new(reportFlags)
	command := &cobra.Command{
		Use:   "report",
		Short: "Report drift between states and the cloud",
		Long: `Report the attributes that have changed, the resources that are missing, and those that no state has.
Without --state, use the backend and workspace of the Terraform folder that you are in.

Exit codes: 0 no drift, 2 drift, 1 an error or an incomplete scan, whatever else was found.`,
		Example: `  driftscan report
  driftscan report --state gs://shop-states/prod/
  terraform state pull | driftscan report --state - --managed-only
  driftscan report --state 'infra/**/*.tfstate' --output sarif=drift.sarif --output html=drift.html
  driftscan report --config . --baseline known.json --plan plan.json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.report(command.Context(), f) },
	}
	f.inputs.register(command)
	f.scope.register(command)
	f.outputs.register(command)
	f.gate.register(command)
	flags := command.Flags()
	flags.BoolVar(&f.managedOnly, "managed-only", false, "read only the types that the states have, and leave unmanaged resources out")
	flags.BoolVar(&f.explain, "explain", false, "list each difference that was suppressed, with its rule")
	return command
}

func (a *app) report(ctx context.Context, f *reportFlags) error {
	g, configs, gateErr := f.gate.load(a.getenv)
	outputs, outputsErr := f.outputs.parse()
	if err := errors.Join(f.scope.check(), gateErr, outputsErr); err != nil {
		return err
	}
	var result *drift.Report
	err := a.withSession(ctx, &f.scope, func(ctx context.Context, s *session) (err error) {
		if err := s.readInputs(ctx, &f.inputs, true); err != nil {
			return err
		}
		g.Code = s.matchCode(configs)
		s.scan.ManagedOnly, s.scan.Explain, s.scan.Hooks = f.managedOnly, f.explain, g.Hooks()
		if result, err = s.scan.SettledReport(ctx, s.loader); err != nil {
			return err
		}
		g.Apply(result, s.scan.Covers)
		if advisor := (advice.Advisor{Code: g.Code, Snapshot: f.inputs.snapshot}); f.outputs.nextSteps != "never" {
			if len(configs) == 1 {
				advisor.Folder = configs[0].Folder
			}
			advisor.Advise(result)
		}
		s.warnings = slices.Concat(s.warnings, result.Warnings, s.scan.Ignore.Warnings())
		result.Warnings = s.warnings
		return nil
	})
	if err != nil {
		return err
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
