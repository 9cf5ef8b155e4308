package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

// app is a run's link to the outside.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	// isPastInterrupting is set once files are being changed. The run then goes on to its end.
	isPastInterrupting bool
}

var errInterrupted = errors.New("interrupted")

func (a *app) run(ctx context.Context, args []string) error {
	root := &cobra.Command{
		Use:   "driftscan",
		Short: "Find drift between Terraform state and Google Cloud",
		Long: `driftscan compares Terraform or OpenTofu state and code with live Google Cloud resources,
attribute by attribute. It can write drift back into the code, and write code for what no state
has. It never changes the cloud.

Exit codes: 0 no drift, 2 drift, 1 an error or an incomplete scan.`,
		Example: `  driftscan demo
  driftscan report --all --config .
  driftscan fix --all
  driftscan generate --all --project shop-prod --out imported`,
		Version:      version(),
		SilenceUsage: true, SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w: see `%s --help`", err, command.CommandPath())
	})
	root.AddCommand(a.reportCommand(), a.fixCommand(), a.generateCommand(), a.snapshotCommand())
	root.AddCommand(a.acceptCommand(), a.permissionsCommand(), a.demoCommand(), a.versionCommand())
	groupFlagsInHelp(root)
	root.SetArgs(args)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(driftscan completion bash)\n" +
			"  driftscan completion zsh > \"${fpath[1]}/_driftscan\""
	}
	err := root.ExecuteContext(ctx)
	if ctx.Err() != nil && !a.isPastInterrupting {
		return errInterrupted
	}
	return err
}
