package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"driftscan/internal/hclgen"
	"driftscan/internal/readers"
	"driftscan/internal/scan"
	"driftscan/internal/terminal"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/textio"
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
		Long: `Write a root module that imports live resources and plans no change. With --state, write only what
no state has, under names that collide with nothing in the states or in --out.

Nothing is written unless everything could be read, and no file is ever overwritten.`,
		Example: `  driftscan generate --project shop-prod --out imported
  driftscan generate --project shop-prod --provider-version 6 --type google_compute_router_nat --out nat
  terraform state pull | driftscan generate --state - --out .`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.generate(command.Context(), f) },
	}
	f.inputs.register(command)
	f.scope.register(command)
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "`folder` to write to, new or with a module in it")
	flags.StringVar(&f.providerVersion, "provider-version", "",
		"major or full `version` of the Google provider to write for (default: that in the lock file of --out, else "+schema.Releases[0]+")")
	flags.StringArrayVar(&f.ids, "id", nil, "only the resource with this `id`, as a report gives it; repeats")
	flags.BoolVar(&f.includeOwned, "include-owned", false, "also write what a controller or another Terraform state seems to own")
	_ = command.MarkFlagDirname("out")
	return command
}

func (a *app) generate(ctx context.Context, f *generateFlags) error {
	f.providerVersion = cmp.Or(f.providerVersion, tfconfig.LockedProvider(f.out), schema.Releases[0])
	provider, err := schema.ParseProvider(f.providerVersion)
	if err != nil {
		err = fmt.Errorf("--provider-version: %w", err)
	}
	if f.out == "" {
		err = errors.Join(err, errors.New("--out is required: name the folder to write to"))
	}
	if err = errors.Join(err, f.scope.check()); err != nil {
		return err
	}
	var found *scan.Unmanaged
	var module *hclgen.Module
	var cli tfconfig.CLI
	err = a.withSession(ctx, &f.scope, func(ctx context.Context, s *session) error {
		if provider.PredatesSchema() {
			s.warn(fmt.Sprintf("the code follows the schema of provider %s; %s may lack some of its arguments", provider.Release, f.providerVersion))
		}
		if err := s.readInputs(ctx, &f.inputs, false); err != nil {
			return err
		}
		byTofu := slices.ContainsFunc(s.scan.States, func(state *tfstate.State) bool { return state.ByTofu })
		cli.Tofu = tfconfig.UsesTofu(f.out, tfconfig.UsesTofu(".", byTofu))
		target, err := hclgen.Inspect(f.out, s.scan.States, provider)
		if err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		if err := s.findProjects(ctx, &f.scope.hierarchy); err != nil {
			return err
		}
		if found, err = s.scan.Unmanaged(ctx, f.includeOwned); err != nil || len(found.Errors) > 0 {
			return err
		}
		if err := narrow(found, f.ids, target); err != nil || len(found.Objects) == 0 {
			return err
		}
		s.progress.Set("Writing code")
		module, err = hclgen.Generate(found.Objects, target)
		return err
	})
	switch {
	case err != nil:
		return err
	case len(found.Errors) > 0:
		a.printErrors(found.Errors)
		return errors.New("wrote nothing, since not everything could be read")
	case module == nil:
		a.say("Wrote nothing: there is no resource left to adopt.")
		a.printSkipped(found.Skipped)
		return nil
	}
	if err := textio.CreateAll(f.out, module.Files); err != nil {
		return err
	}
	a.printModule(f.out, module, found, cli.Program())
	return nil
}

// narrow keeps the resources that --id names, less those that the folder imports already.
func narrow(found *scan.Unmanaged, ids []string, target hclgen.Target) error {
	for _, id := range ids {
		if !slices.ContainsFunc(found.Objects, func(o readers.Object) bool { return o.ID.String() == id }) {
			return fmt.Errorf("--id %s is not among the resources to adopt: it is gone, managed, ignored, owned (see --include-owned) or out of scope", id)
		}
	}
	if len(ids) > 0 {
		clear(found.Skipped)
	}
	found.Objects = slices.DeleteFunc(found.Objects, func(o readers.Object) bool {
		if len(ids) > 0 && !slices.Contains(ids, o.ID.String()) {
			return true
		}
		if target.Imports(o.ID) {
			found.Skipped["named by an import block in --out"]++
		}
		return target.Imports(o.ID)
	})
	return nil
}

func (a *app) printSkipped(skipped map[string]int) {
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		a.say("Skipped %d: %s.", skipped[reason], reason)
	}
}

func (a *app) printModule(folder string, module *hclgen.Module, found *scan.Unmanaged, program string) {
	a.say("Wrote %s:", terminal.Plural(module.Imports, "resource"))
	for _, file := range module.Files {
		switch path := filepath.Join(folder, file.Name); {
		case module.Counts[file.Name] > 0:
			a.say("  %s (%d)", path, module.Counts[file.Name])
		case file.Name == module.SecretsFile:
			a.say("  %s (secrets, which .gitignore keeps out of Git)", path)
		default:
			a.say("  %s", path)
		}
	}
	a.printSkipped(found.Skipped)
	if len(module.Remarks) > 0 {
		a.say("")
		a.say("To look at (each has a comment in the code):")
	}
	for _, remark := range module.Remarks {
		a.say("  - %s", remark)
	}
	a.say("")
	a.say("Next:")
	if filepath.Clean(folder) != "." {
		a.say("  cd %s", terminal.ShellQuote(folder))
	}
	a.say("  %s init", program)
	a.say("  %s plan    # imports only; labels, annotations and taints show as updates that change nothing live",
		program)
	a.say("  %s apply", program)
}
