package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"driftscan/internal/base/terminal"
	"driftscan/internal/command/run"
	"driftscan/internal/command/settings"
	"driftscan/internal/review/gate"
)

type acceptFlags struct {
	reportFlags
	period, reason string
}

func (a *app) acceptCommand() *cobra.Command {
	f := new(acceptFlags)
	command := &cobra.Command{
		Use:   "accept KEY...",
		Short: "Live with findings for a while, as they are now",
		Long: `Scan, and add findings to "accepted" in .driftscan.yaml. They then do not fail the run, until
their last day is past or their values change. A report shows each finding's key: give this
command the same flags.`,
		Example: `  driftscan accept 3f9c1a7be204 --for 14d --reason "OPS-12: until the migration"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, keys []string) error {
			return f.scope.timed(func(ctx context.Context) error { return a.accept(ctx, f, keys) })(command, keys)
		},
	}
	f.registerScan(command)
	command.Flags().StringVar(&f.period, "for", "", "how many `days` from today, such as 14d, or weeks, such as 2w")
	command.Flags().StringVar(&f.reason, "reason", "", "`text` that says why, which reports then show")
	return command
}

func (a *app) accept(ctx context.Context, f *acceptFlags, keys []string) error {
	until, periodErr := lastDay(f.period, time.Now())
	var reasonErr error
	if strings.TrimSpace(f.reason) == "" {
		reasonErr = errors.New("--reason is missing: say why, for whoever reads the next report")
	}
	if err := errors.Join(periodErr, reasonErr, f.scope.check(), f.check(), f.checkPlugin()); err != nil {
		return err
	}
	var acceptances []settings.Acceptance
	err := a.withProgress(ctx, f.scope.debug, func(outside run.Outside) (err error) {
		acceptances, err = run.Acceptances(ctx, outside, f.options(gate.FailOn{}), keys)
		return err
	})
	if err != nil {
		return err
	}
	for i := range acceptances {
		acceptances[i].Reason, acceptances[i].Until = f.reason, until
	}
	a.isPastInterrupting = true
	file := f.scope.settings.path()
	if err := settings.Accept(file, acceptances...); err != nil {
		return err
	}
	for _, accepted := range acceptances {
		line := fmt.Sprintf("Accepted %s until %s, in %s.", accepted.Resource, until.Format(time.DateOnly), file)
		fmt.Fprintln(a.stdout, terminal.Inert(line))
	}
	return nil
}

// lastDay returns the day that lies a period, such as 14d or 2w, after today.
func lastDay(period string, today time.Time) (time.Time, error) {
	const mostUnits = 3660
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		number, hasUnit := strings.CutSuffix(period, unit)
		if count, err := strconv.Atoi(number); hasUnit && err == nil && count > 0 && count <= mostUnits {
			return today.AddDate(0, 0, count*days), nil
		}
	}
	return time.Time{}, fmt.Errorf("--for: %q is not a period: give days or weeks, such as 14d or 2w", period)
}
