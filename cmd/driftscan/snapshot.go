package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"driftscan/internal/drift"
	"driftscan/internal/overwrite"
	"driftscan/internal/snapshot"
	"driftscan/internal/terminal"
	"driftscan/internal/textio"
)

func (a *app) snapshotCommand() *cobra.Command {
	var scope scopeFlags
	var output string
	command := &cobra.Command{
		Use:   "snapshot --output FILE",
		Short: "Save live resources to a file, for report and generate to read later",
		Long: `Save live resources to a file that --snapshot reads in place of every API call.

The file holds real values, secrets among them, so only its owner may read it. It also records what
could not be read. Such a snapshot ends in exit code 1, and does not replace an existing file.`,
		Example: `  driftscan snapshot --project shop-prod --output live.jsonl
  driftscan report --state terraform.tfstate --snapshot live.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.snapshot(command.Context(), &scope, output) },
	}
	scope.register(command)
	command.Flags().StringVarP(&output, "output", "o", "", "`file` to write")
	return command
}

func (a *app) snapshot(ctx context.Context, scope *scopeFlags, output string) error {
	if output == "" || output == "-" {
		return errors.New("--output is required: name the file to write")
	}
	if err := errors.Join(scope.check(), overwrite.Check(output, overwrite.Snapshot, overwrite.Inputs{Files: []string{scope.settingsFile}})); err != nil {
		return err
	}
	existing, _ := os.Stat(output)
	var count int
	var unread []drift.Error
	var scanErr error
	err := a.withSession(ctx, scope, func(ctx context.Context, s *session) error {
		if err := s.findProjects(ctx, &scope.hierarchy); err != nil {
			return err
		}
		return textio.WriteFile(output, 0o600, func(file io.Writer) error {
			count, unread, scanErr = s.scan.Snapshot(ctx, snapshot.NewWriter(file, time.Now()))
			if scanErr == nil && len(unread) > 0 && (count == 0 || ctx.Err() != nil || existing != nil && existing.Mode().IsRegular()) {
				scanErr = fmt.Errorf("did not write %s, since not everything could be read", output)
			}
			return scanErr
		})
	})
	a.printErrors(unread)
	if err = cmp.Or(scanErr, err); err != nil {
		return err
	}
	a.say("Wrote %s to %s. It may hold secrets: do not commit it.", terminal.Plural(count, "resource"), output)
	if len(unread) > 0 {
		return errors.New("the snapshot is incomplete, and records what it lacks")
	}
	return nil
}
