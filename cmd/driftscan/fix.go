package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"driftscan/internal/base/textio"
	"driftscan/internal/command/run"
	"driftscan/internal/edit/fix"
)

type fixFlags struct {
	scope     scopeFlags
	inputs    inputFlags
	variables variableFlags
	fix.Options

	configs            []string
	write, interactive bool
}

func (a *app) fixCommand() *cobra.Command {
	f := new(fixFlags)
	command := &cobra.Command{
		Use:   "fix",
		Short: "Write live values into the code, where that can be proved right",
		Long: `Print the patch that makes the code say what is live, for changed and diverged attributes.
--adopt also writes unmanaged resources into the code, and --drop-missing takes deleted ones out.
Each edit is proved: the edited code has the live value, and no other value changes.
Files change only with --write.

Exit codes: 0 the edits keep every change, 2 some are left to a person, 1 an error or an
incomplete scan.`,
		Example: `  driftscan fix --all
  driftscan fix --all --adopt --drop-missing --write
  driftscan fix --all --var-file env/prod.tfvars --write
  driftscan fix --config infra --only 'module.shop.google_pubsub_topic.this["orders"]' | git apply`,
		Args: cobra.NoArgs,
		RunE: f.scope.timed(func(ctx context.Context) error { return a.fix(ctx, f) }),
	}
	f.inputs.register(command)
	f.inputs.registerStacks(command)
	f.scope.register(command)
	f.scope.registerPlugin(command)
	f.variables.register(command)
	flags := command.Flags()
	flags.StringArrayVar(&f.configs, "config", []string{"."},
		"`folder` or glob of root modules, whose code is edited; FOLDER=GLOB names their states; repeats")
	flags.StringArrayVar(&f.Only, "only", nil,
		"edit only for this resource's or module's `address`, STACK:ADDRESS, unmanaged id, or finding's key; repeats")
	flags.BoolVar(&f.Adopt, "adopt", false, "write unmanaged resources and grants into the code, with import blocks")
	flags.BoolVar(&f.DropMissing, "drop-missing", false, "take resources that were deleted out of the code")
	flags.BoolVar(&f.KeepRisky, "keep-risky", false, "also keep changes that let someone in, or take a protection off")
	flags.BoolVar(&f.interactive, "interactive", false, "ask about each finding on the terminal, and write at the end")
	flags.BoolVar(&f.write, "write", false, "change the files, all of them or none")
	return command
}

func (a *app) fix(ctx context.Context, f *fixFlags) error {
	if err := errors.Join(f.scope.check(), f.scope.checkPluginSource(f.inputs.Snapshot)); err != nil {
		return err
	}
	if f.interactive {
		if err := a.checkTerminal(); err != nil {
			return err
		}
		f.Adopt, f.DropMissing, f.KeepRisky, f.write = true, true, true, true // each is asked about
	}
	var fixer *run.Fixer
	var fixed *run.Fixed
	err := a.withProgress(ctx, f.scope.debug, func(outside run.Outside) (err error) {
		fixer, err = run.ScanToFix(ctx, outside, run.FixOptions{
			Scope: f.scope.scope(), Inputs: f.inputs.Inputs, Options: f.Options,
			Configs: f.configs, Assignments: f.variables.assignments, Accepted: f.scope.settings.Accepted,
		})
		if err == nil && fixer.IsComplete && !f.interactive {
			outside.Progress("Proving edits")
			fixed, err = fixer.Plan(ctx, nil)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case !fixer.IsComplete:
		a.printErrors(fixer.Errors)
		return errors.New("the scan is incomplete, so no edit was made: `driftscan report` shows what was not read")
	case f.interactive:
		return a.fixInteractively(ctx, fixer, f)
	}
	if err := a.printPatch(fix.Patch(fixed.Files)); err != nil {
		return err
	}
	if f.write {
		if err := a.writeToTheEnd(ctx, fixed.Files); err != nil {
			return err
		}
	}
	a.explainFix(fixed, f)
	if len(fixed.Left) > 0 {
		return errDrift
	}
	return nil
}

// writeToTheEnd lets no signal stop the run once it has begun to write, so that the exit code is true of the files.
func (a *app) writeToTheEnd(ctx context.Context, files []fix.File) error {
	signal.Notify(make(chan os.Signal, 1),
		os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a.isPastInterrupting = true
	return textio.ReplaceAll(files)
}
