package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"driftscan/internal/base/terminal"
	"driftscan/internal/base/textio"
	"driftscan/internal/command/demo"
	"driftscan/internal/command/overwrite"
)

func (a *app) demoCommand() *cobra.Command {
	var out string
	var outputs outputFlags
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run a report on a built-in example, with no credentials",
		Example: `  driftscan demo
  driftscan demo --next-steps=always --output html=report.html
  driftscan demo --out example`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if out != "" {
				return a.writeDemo(out)
			}
			return a.demo(command.Context(), &outputs)
		},
	}
	command.Flags().StringVar(&out, "out", "",
		"write the example's files to this `folder`, to try the other commands on")
	outputs.register(command)
	return command
}

func (a *app) demo(ctx context.Context, flags *outputFlags) error {
	outputs, err := flags.parse(overwrite.Inputs{})
	if err != nil {
		return err
	}
	result, err := demo.Report(ctx, flags.nextSteps != "never")
	if err != nil {
		return err
	}
	if err := a.writeOutputs(outputs, result); err != nil || flags.format != "table" {
		return err
	}
	a.say("")
	a.say("That was a made-up repository; on a real one this report would exit 2.")
	a.say("To scan yours, at its top:")
	a.say("  gcloud auth application-default login")
	a.say("  driftscan report --all --config .")
	return nil
}

func (a *app) writeDemo(folder string) error {
	if err := textio.CreateAll(folder, demo.Files()); err != nil {
		return err
	}
	a.say("Wrote the example to %s. Try:", filepath.Clean(folder))
	a.say("  cd %s", terminal.ShellQuote(folder))
	a.say("  driftscan report --all --state %s --snapshot %s", demo.StateFile, demo.SnapshotFile)
	a.say("  driftscan fix --all --snapshot %s", demo.SnapshotFile)
	a.say("  driftscan generate --all --snapshot %s --out imported", demo.SnapshotFile)
	a.say("Or, on several stacks at once:")
	a.say("  cd %s", demo.Repository)
	a.say("  driftscan report --all --config . --snapshot %s", demo.SnapshotFile)
	return nil
}
