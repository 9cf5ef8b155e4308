package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"driftscan/internal/drift"
	"driftscan/internal/report"
)

type reportFlags struct {
	scope   scopeFlags
	inputs  inputFlags
	outputs outputFlags

	failOn               []string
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
  driftscan report --state 'infra/**/*.tfstate' --format json --output drift.json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.report(command.Context(), f) },
	}
	f.inputs.register(command)
	f.scope.register(command)
	f.outputs.register(command)
	flags := command.Flags()
	flags.StringSliceVar(&f.failOn, "fail-on", []string{"changed", "missing", "unmanaged"}, "`statuses` that make the exit code 2, or none")
	flags.BoolVar(&f.managedOnly, "managed-only", false, "read only the types that the states have, and leave unmanaged resources out")
	flags.BoolVar(&f.explain, "explain", false, "list each difference that was suppressed, with its rule")
	complete(command, "fail-on", []string{"changed", "missing", "unmanaged", "none"})
	complete(command, "format", report.FormatNames())
	return command
}

func (a *app) report(ctx context.Context, f *reportFlags) error {
	failOn, failOnErr := parseFailOn(f.failOn)
	outputs, outputsErr := f.outputs.parse()
	if err := errors.Join(f.scope.check(), failOnErr, outputsErr); err != nil {
		return err
	}
	var result *drift.Report
	err := a.withSession(ctx, &f.scope, func(ctx context.Context, s *session) (err error) {
		if err := s.readInputs(ctx, &f.inputs, true); err != nil {
			return err
		}
		s.scan.ManagedOnly, s.scan.Explain = f.managedOnly, f.explain
		if result, err = s.scan.SettledReport(ctx, s.loader); err != nil {
			return err
		}
		result.FailOn(failOn)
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

func parseFailOn(names []string) ([]drift.Status, error) {
	if slices.Equal(names, []string{"none"}) {
		return nil, nil
	}
	if len(names) == 0 { // an unset shell variable must not switch the gate off
		names = []string{""}
	}
	statuses := make([]drift.Status, len(names))
	for i, name := range names {
		if statuses[i] = drift.Status(strings.TrimSpace(name)); !statuses[i].IsFinding() {
			return nil, fmt.Errorf("--fail-on: %q is not a finding: give any of changed, missing and unmanaged, or none", name)
		}
	}
	return statuses, nil
}
