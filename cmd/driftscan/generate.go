package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"driftscan/internal/base/textio"
	"driftscan/internal/command/run"
	"driftscan/internal/types/schema"
)

type generateFlags struct {
	scope  scopeFlags
	inputs inputFlags

	out, providerVersion string
	ids                  []string
	includeOwned         bool
}

func (a *app) generateCommand() *cobra.Command {
	f := new(generateFlags)
	command := &cobra.Command{
		Use:   "generate --out DIR",
		Short: "Write Terraform code and import blocks for live resources",
		Long: `Write a root module that imports live resources and changes none of them. With --state, write only
what no state has, under names that collide with nothing in the states or in --out.

Nothing is written unless everything could be read, and no file is ever overwritten.`,
		Example: `  driftscan generate --all --project shop-prod --out imported
  driftscan generate --project shop --provider-version 6 --type google_pubsub_topic --out topics
  terraform state pull | driftscan generate --state - --out .`,
		Args: cobra.NoArgs,
		RunE: f.scope.timed(func(ctx context.Context) error { return a.generate(ctx, f) }),
	}
	f.inputs.register(command)
	f.scope.register(command)
	f.scope.registerPlugin(command)
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "`folder` to write to, new or with a module in it")
	flags.StringVar(&f.providerVersion, "provider-version", "",
		"major or full `version` of the Google provider to write for "+
			"(default: that in the lock file of --out, else "+schema.Releases[0]+")")
	flags.StringArrayVar(&f.ids, "id", nil, "only the resource with this `id`, as a report gives it; repeats")
	flags.BoolVar(&f.includeOwned, "include-owned", false,
		"also write what a controller or another Terraform state seems to own")
	_ = command.MarkFlagDirname("out")
	return command
}

func (f *generateFlags) check() error {
	problems := []error{f.scope.check(), f.scope.checkPluginSource(f.inputs.Snapshot)}
	if _, err := schema.ParseProvider(f.providerVersion); err != nil && f.providerVersion != "" {
		problems = append(problems, fmt.Errorf("--provider-version: %w", err))
	}
	if f.out == "" {
		problems = append(problems, errors.New("--out is required: name the folder to write to"))
	}
	return errors.Join(problems...)
}

func (a *app) generate(ctx context.Context, f *generateFlags) error {
	if err := f.check(); err != nil {
		return err
	}
	options := run.GenerateOptions{
		Scope:           f.scope.scope(),
		Inputs:          f.inputs.Inputs,
		Out:             f.out,
		ProviderVersion: f.providerVersion,
		IDs:             f.ids,
		IncludeOwned:    f.includeOwned,
	}
	var generated *run.Generated
	err := a.withProgress(ctx, f.scope.debug, func(outside run.Outside) (err error) {
		generated, err = run.Generate(ctx, outside, options)
		return err
	})
	switch {
	case err != nil:
		return err
	case len(generated.Errors) > 0:
		a.printErrors(generated.Errors)
		return errors.New("wrote nothing, since not everything could be read")
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case generated.Module == nil:
		a.say("Wrote nothing: there is no resource left to adopt.")
		a.printLeftOut(f, generated)
		return nil
	}
	if err := textio.CreateAll(f.out, generated.Module.Files); err != nil {
		return err
	}
	a.printModule(f, generated)
	return nil
}
