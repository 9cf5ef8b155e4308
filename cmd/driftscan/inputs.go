package main

import (
	"github.com/spf13/cobra"

	"driftscan/internal/command/run"
)

// inputFlags name the files that report, fix and generate hold the cloud against.
type inputFlags struct{ run.Inputs }

func (f *inputFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.States, "state", nil,
		"state `source`: a file, -, a folder, a glob, gs://, s3://, azblob://, https:// or tfc://; repeats")
	flags.StringArrayVar(&f.ExcludeStates, "exclude-state", nil,
		"leave states that match this `glob` out of folders and globs; repeats")
	flags.StringVar(&f.Snapshot, "snapshot", "",
		"read live data from this snapshot or asset export, a `file` or gs://, instead of from the APIs")
	flags.StringVar(&f.IgnoreFile, "ignore-file", "", "`file` of ignore rules (default: .driftignore, if there is one)")
}

// registerStacks is for the commands that compare code.
func (f *inputFlags) registerStacks(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.Chosen, "stack", nil,
		"compare only this `stack`, such as infra/shop:prod, or all those of a folder; repeats")
}
