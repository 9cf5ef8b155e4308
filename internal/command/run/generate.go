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
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/hclgen"
	"driftscan/internal/readers"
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
	// ProviderVersion defaults to the one in the folder's lock file, or else the newest.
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
	provider, err := s.providerFor(options)
	if err != nil {
		return nil, err
	}
	if environments := stack.EnvironmentsOf(options.Out, s.Getenv); len(environments) > 1 {
		const problem = "--out: several environments share %s (%s), and each would import these resources: " +
			"name a new folder"
		return nil, fmt.Errorf(problem, options.Out, strings.Join(environments[:2], ", "))
	}
	// The resources of a state that cannot be read would be imported twice.
	err = s.readInputs(ctx, options.Inputs, options.Scope, false)
	err = errors.Join(err, s.states.Err())
	if err != nil {
		return nil, err
	}
	target, err := hclgen.Inspect(options.Out, s.states.Read, provider)
	if err != nil {
		return nil, fmt.Errorf("--out: %w", err)
	}
	if err := s.findProjects(ctx, options.Parents); err != nil {
		return nil, err
	}
	found, err := s.findUnmanaged(ctx, options.IncludeOwned)
	if err != nil || len(found.Errors) > 0 {
		return found, err
	}
	if err := found.narrow(options.IDs, target); err != nil {
		return found, err
	}
	imported := s.importDiscovered(ctx, found, options)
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

func (s *session) providerFor(options GenerateOptions) (schema.Provider, error) {
	if options.ProviderVersion == "" {
		if err := tfconfig.CheckLockFile(options.Out); err != nil {
			return schema.Provider{}, fmt.Errorf("the lock file in --out: %w, or give --provider-version", err)
		}
	}
	locked := tfconfig.LockedProvider(options.Out)
	if newer, ok := schema.ParseNewer(locked); ok && options.ProviderVersion == "" {
		const warning = "the lock file has provider %s, but the code follows the schema of %s: read the plan with care"
		s.Warn(fmt.Sprintf(warning, locked, newer.Release))
		return newer, nil
	}
	version := cmp.Or(options.ProviderVersion, locked, schema.Releases[0])
	provider, err := schema.ParseProvider(version)
	if err != nil && options.ProviderVersion == "" {
		return provider, fmt.Errorf("the lock file in --out: %w, in --provider-version", err)
	}
	if err != nil {
		return provider, fmt.Errorf("--provider-version: %w", err)
	}
	if provider.PredatesSchema() {
		const warning = "the code follows the schema of provider %s; %s may lack some of its arguments"
		s.Warn(fmt.Sprintf(warning, provider.Release, version))
	}
	return provider, nil
}

func (s *session) findUnmanaged(ctx context.Context, includeOwned bool) (*Generated, error) {
	estate, err := s.newEstate(ctx)
	if err != nil {
		return nil, err
	}
	if len(estate.Unplaced) > 0 {
		return nil, fmt.Errorf("%w; it could be imported twice", estate.Unplaced[0])
	}
	all := &Generated{Skipped: map[string]int{}, Errors: slices.Clone(s.errors)}
	for _, found := range scan.Each(estate, s.Progress, func(project *scan.Project) *Generated {
		return s.unmanagedIn(ctx, project, includeOwned)
	}) {
		all.objects = append(all.objects, found.objects...)
		all.Errors = append(all.Errors, found.Errors...)
		for reason, count := range found.Skipped {
			all.Skipped[reason] += count
		}
	}
	s.findDiscovered(ctx, estate, all, includeOwned)
	all.Errors = scan.WithoutRepeats(all.Errors)
	return all, nil
}

func (s *session) unmanagedIn(ctx context.Context, project *scan.Project, includeOwned bool) *Generated {
	found := &Generated{Skipped: map[string]int{}}
	if project.Request.OnlyExpected {
		return found
	}
	reading := scan.Read(ctx, s.scope.Catalog, s.source, project)
	s.warnOfSkipped(reading.Skipped)
	for _, o := range reading.Pairing.Unclaimed() {
		if !project.Request.Covers(o.ID) {
			continue
		}
		reason := s.whySkipped(o, reading.Pairing, includeOwned)
		if reason == "" && o.ID.Type.IsGrant() && !reading.Pairing.IsClaimed(o.Parent.ID) {
			reason = s.whySkipped(*o.Parent, reading.Pairing, includeOwned) // a grant goes with its resource
		}
		switch {
		case reason != "":
			found.Skipped[reason]++
		case o.Unreadable != "":
			reading.Gaps = append(reading.Gaps, readers.Gap{Cause: o.ID.String() + ": " + o.Unreadable})
		default:
			found.objects = append(found.objects, o)
		}
	}
	found.Errors = reading.Errors()
	return found
}

// whySkipped returns why no code is to be written for a resource that no state has, or "".
func (s *session) whySkipped(o catalog.Object, pairing *drift.Pairing, includeOwned bool) string {
	switch {
	case s.ignore.Match(drift.IgnoreSubject(o), nil) != "":
		return "matched by an ignore rule"
	case o.WhyNoEffect() != "":
		return o.WhyNoEffect()
	case o.ID.Type.Code.NoImport != "" && (includeOwned || o.Owner() == ""):
		return o.ID.Type.Code.NoImport
	case includeOwned:
		return ""
	case o.Owner() != "":
		return whyOwned(o.Owner())
	case pairing.InAnotherState(o):
		return whyInAnotherState
	default:
		return ""
	}
}

const whyInAnotherState = "made by Terraform, so probably in another state (see --include-owned)"

func whyOwned(owner string) string { return "owned by " + owner + " (see --include-owned)" }

// narrow keeps the resources that ids name, less those that the folder imports already or cannot hold.
func (g *Generated) narrow(ids []string, target hclgen.Target) error {
	if len(ids) > 0 {
		isUnwanted := func(o catalog.Object) bool { return !slices.Contains(ids, o.ID.String()) }
		g.objects = slices.DeleteFunc(g.objects, isUnwanted)
		g.discovered = slices.DeleteFunc(g.discovered, func(u *discover.Unclaimed) bool {
			return !slices.Contains(ids, u.ID.String())
		})
		clear(g.Skipped)
	}
	for _, id := range ids {
		isDiscovered := func(u *discover.Unclaimed) bool { return u.ID.String() == id }
		isRead := func(o catalog.Object) bool { return o.ID.String() == id }
		if !slices.ContainsFunc(g.discovered, isDiscovered) && !slices.ContainsFunc(g.objects, isRead) {
			return fmt.Errorf("--id %s is not among the resources to adopt: "+
				"it is gone, managed, ignored, owned (see --include-owned) or out of scope", id)
		}
	}
	g.objects = slices.DeleteFunc(g.objects, func(o catalog.Object) bool {
		reason := target.WhyNot(o.ID)
		if reason != "" {
			g.Skipped[reason]++
		}
		return reason != ""
	})
	g.discovered = slices.DeleteFunc(g.discovered, func(u *discover.Unclaimed) bool {
		if target.Imports(u.ImportID) {
			g.Skipped[hclgen.AlreadyImported]++
		}
		return target.Imports(u.ImportID)
	})
	return nil
}
