package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"driftscan/internal/live/pluginscan"
)

// registerPlugin adds --provider-plugin, which has no key in the settings: a pull request can change that file.
func (f *scopeFlags) registerPlugin(command *cobra.Command) {
	command.Flags().StringVar(&f.providerPlugin, "provider-plugin", "",
		"read the types that have no reader by running the provider: auto for the installed one, or its `path`")
}

func (f *scopeFlags) checkPlugin() error {
	if f.providerPlugin == "" {
		return nil
	}
	if err := pluginscan.CheckSource(f.providerPlugin); err != nil {
		return fmt.Errorf("--provider-plugin: %w", err)
	}
	return nil
}

func (f *scopeFlags) checkPluginSource(snapshot string) error {
	if f.providerPlugin != "" && snapshot != "" {
		return errors.New("--provider-plugin calls the APIs, and --snapshot calls none: give one")
	}
	return nil
}

func (f *reportFlags) checkPlugin() error {
	if f.crossCheck && f.scope.providerPlugin == "" {
		return errors.New("--cross-check runs the provider: add --provider-plugin=auto")
	}
	return f.scope.checkPluginSource(f.inputs.Snapshot)
}
