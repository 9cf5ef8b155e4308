package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"driftscan/internal/base/terminal"
	"driftscan/internal/command/overwrite"
	"driftscan/internal/command/run"
)

func (a *app) snapshotCommand() *cobra.Command {
	var scope scopeFlags
	var output string
	command := &cobra.Command{
		Use:   "snapshot --output FILE",
		Short: "Save live resources to a file, for the other commands to read later",
		Long: `Save live resources to a file that --snapshot reads in place of the APIs.

The file holds real values, secrets among them, so only its owner may read it. It also records what
could not be read. Such a snapshot ends in exit code 1, and does not replace an existing file.`,
		Example: `  driftscan snapshot --all --project shop-prod --output live.jsonl
  driftscan report --all --state terraform.tfstate --snapshot live.jsonl`,
		Args: cobra.NoArgs,
		RunE: scope.timed(func(ctx context.Context) error { return a.snapshot(ctx, &scope, output) }),
	}
	scope.register(command)
	command.Flags().StringVarP(&output, "output", "o", "", "`file` to write")
	return command
}

func (a *app) snapshot(ctx context.Context, scope *scopeFlags, output string) error {
	if output == "" || output == "-" {
		return errors.New("--output is required: name the file to write")
	}
	inputs := overwrite.Inputs{Files: []string{scope.settings.named}}
	if err := errors.Join(scope.check(), overwrite.Check(output, overwrite.Snapshot, inputs)); err != nil {
		return err
	}
	var saved run.Saved
	err := a.withProgress(ctx, scope.debug, func(outside run.Outside) (err error) {
		saved, err = run.Snapshot(ctx, outside, scope.scope(), output)
		return err
	})
	a.printErrors(saved.Errors)
	if err != nil {
		return err
	}
	written := terminal.Plural(saved.Resources, "resource")
	if scope.discover {
		written += " and " + terminal.Plural(saved.Assets, "asset") + " of the inventory"
	}
	a.say("Wrote %s to %s. It may hold secrets: do not commit it.", written, output)
	if len(saved.Errors) > 0 {
		return errors.New("the snapshot is incomplete, and records what it lacks")
	}
	return nil
}
