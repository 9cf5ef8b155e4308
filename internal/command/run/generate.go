package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/code/stack"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/discover"
	"driftscan/internal/compare/scan"
	"driftscan/internal/hclgen"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// GenerateOptions are those of `driftscan generate`.
type GenerateOptions struct {
	Scope
	Inputs
	// Out is the folder that the code is to join.
	Out string
	// ProviderVersion defaults to the one in the folder's lock file, or else the newest that the tests install.
	ProviderVersion string
	// IDs, if there are any, are the only resources to write.
	IDs []string
	// IncludeOwned also writes what a controller or some other state seems to own.
	IncludeOwned bool
}

// Generated is the outcome of Generate.
type Generated struct {
	// Module is nil if there is nothing to write, or there are Errors.
	Module *hclgen.Module
	// Skipped counts the live resources that were left out, by reason.
	Skipped map[string]int
	// Unwritten names those of the inventory that have no code.
	Unwritten []Unwritten
	// Errors say what could not be read.
	Errors []scan.Error
	// Program is "terraform" or "tofu", whichever the folder is for.
	Program string

	objects    []catalog.Object
	discovered []*discover.Unclaimed
}

// Generate returns the code for the live resources that no state has. It writes no file.
func Generate(ctx context.Context, outside Outside, options GenerateOptions) (*Generated, error) {
	s := newSession(outside, options.Scope)
	provider, err := s.versionFor(options)
	if err != nil {
		return nil, err
	}
	if environments := stack.EnvironmentsOf(options.Out, s.Getenv); len(environments) > 1 {
		const problem = "--out: several environments share %s (%s), and each would import these resources: " +
			"name a new folder"
		return nil, fmt.Errorf(problem, options.Out, strings.Join(environments[:2], ", "))
	}
	// The resources of a state that cannot be read would be imported twice.
	err = s.readInputs(ctx, options.Inputs, false)
	err = errors.Join(err, s.states.Err())
	if err != nil {
		return nil, err
	}
	target, err := hclgen.Inspect(options.Out, s.states.Read, provider)
	if err != nil {
		return nil, fmt.Errorf("--out: %w", err)
	}
	if err := s.findProjects(ctx); err != nil {
		return nil, err
	}
	found, err := s.findUnmanaged(ctx, options.IncludeOwned)
	if err != nil || len(found.Errors) > 0 {
		return found, err
	}
	if err := found.narrow(options.IDs, target); err != nil {
		return found, err
	}
	imported := s.codeForDiscovered(ctx, found, options.Out)
	if len(found.Errors) > 0 || len(found.objects)+len(imported) == 0 {
		return found, nil
	}
	if len(s.states.Read) == 0 && target.HasBlockLike(found.objects) {
		s.Warn("--out already has resources of these types, and any that it manages are written again: " +
			"give its state with --state")
	}
	s.Progress("Writing code")
	byTofu := slices.ContainsFunc(s.states.Read, func(state *tfstate.State) bool { return state.ByTofu })
	found.Program = tfconfig.CLI{Tofu: tfconfig.UsesTofu(options.Out, tfconfig.UsesTofu(".", byTofu))}.Program()
	found.Module, err = hclgen.Generate(found.objects, target, imported...)
	for _, risk := range found.Module.Risks {
		s.Warn("risky: " + risk)
	}
	return found, err
}

// versionFor returns the provider that the code is to be for.
func (s *session) versionFor(options GenerateOptions) (schema.Provider, error) {
	if options.ProviderVersion != "" {
		provider, err := s.parseVersion(options.ProviderVersion)
		if err != nil {
			return provider, fmt.Errorf("--provider-version: %w", err)
		}
		return provider, nil
	}
	if err := tfconfig.CheckLockFile(options.Out); err != nil {
		return schema.Provider{}, fmt.Errorf("the lock file in --out: %w, or give --provider-version", err)
	}
	locked := tfconfig.LockedProvider(options.Out)
	if newer, ok := schema.ParseNewer(locked); ok {
		const warning = "the lock file has provider %s, but the code follows the schema of %s: read the plan with care"
		s.Warn(fmt.Sprintf(warning, locked, newer.Release))
		return newer, nil
	}
	provider, err := s.parseVersion(cmp.Or(locked, schema.Releases[0]))
	if err != nil {
		return provider, fmt.Errorf("the lock file in --out: %w, in --provider-version", err)
	}
	return provider, nil
}

func (s *session) parseVersion(version string) (schema.Provider, error) {
	provider, err := schema.ParseProvider(version)
	if err == nil && provider.PredatesSchema() {
		const warning = "the code follows the schema of provider %s; %s may lack some of its arguments"
		s.Warn(fmt.Sprintf(warning, provider.Release, version))
	}
	return provider, err
}

// Unwritten is a resource that only the inventory shows, and for which no code is written.
type Unwritten struct{ Type, ID, Why string }

// codeForDiscovered returns the code that the provider finds, and names the resources for which it finds none.
func (s *session) codeForDiscovered(ctx context.Context, g *Generated, folder string) []*hclgen.Imported {
	attempts, errs := s.importAll(ctx, g.discovered, folder)
	g.Errors = append(g.Errors, errs...)
	var written []*hclgen.Imported
	for _, attempt := range attempts {
		if attempt.code != nil {
			written = append(written, attempt.code)
		} else {
			g.Unwritten = append(g.Unwritten, Unwritten{attempt.ID.Type.Name, attempt.ID.String(), attempt.whyNot})
		}
	}
	return written
}
