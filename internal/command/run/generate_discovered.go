package run

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/discover"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/hclgen"
	"driftscan/internal/live/plugin"
	"driftscan/internal/live/pluginscan"
)

// Unwritten is a resource that only the inventory shows, and for which no code is written.
type Unwritten struct{ Type, ID, Why string }

// findDiscovered adds what the inventory shows to what the readers have found.
func (s *session) findDiscovered(ctx context.Context, estate *scan.Estate, all *Generated, includeOwned bool) {
	searcher := s.searcher()
	if searcher == nil {
		return
	}
	s.Progress("Searching the inventory")
	found := s.scope.Discover(ctx, searcher, estate.WholeProjects(), s.states.Read, s.ignore)
	all.Errors = append(all.Errors, scan.SearchErrors(found.Searched)...)
	list := uncheckedList{rules: s.ignore}
	list.addDiscovery(found)
	for _, entry := range list.entries {
		s.Warn("left out " + entry.What + ": " + entry.Why)
	}
	for _, u := range found.Unclaimed {
		reason := whyDiscoveredIsSkipped(u, includeOwned)
		if reason == "" && u.Whole != nil {
			reason = whyDiscoveredIsSkipped(u.Whole, includeOwned)
		}
		if reason == "" {
			all.discovered = append(all.discovered, u)
		} else {
			all.Skipped[reason]++
		}
	}
}

func whyDiscoveredIsSkipped(u *discover.Unclaimed, includeOwned bool) string {
	switch {
	case u.Status == drift.Ignored && u.Owner == "":
		return u.Reason
	case includeOwned:
		return ""
	case u.Owner != "":
		return whyOwned(u.Owner)
	case u.MadeByTerraform:
		return whyInAnotherState
	default:
		return ""
	}
}

func (g *Generated) leaveUnwritten(u *discover.Unclaimed, why string) {
	g.Unwritten = append(g.Unwritten, Unwritten{u.ID.Type.Name, u.ID.String(), why})
}

// importDiscovered returns those of the discovered resources for which the provider finds clean code.
func (s *session) importDiscovered(ctx context.Context, g *Generated, options GenerateOptions) []*hclgen.Imported {
	readable := slices.DeleteFunc(slices.Clone(g.discovered), func(u *discover.Unclaimed) bool {
		why := s.scope.WhyNotImported(u)
		if why == "" && options.ProviderPlugin == "" {
			why = "its type has no reader: add --provider-plugin=auto"
		}
		if why != "" {
			g.leaveUnwritten(u, why)
		}
		return why != ""
	})
	if len(readable) == 0 {
		return nil
	}
	s.Progress("Importing through the provider")
	folder := options.Out
	if _, err := os.Stat(filepath.Join(folder, tfconfig.LockFile)); err != nil {
		folder = "."
	}
	scanner := pluginscan.New(ctx, pluginscan.Options{
		Source: options.ProviderPlugin, Env: os.Environ(), Concurrency: options.Concurrency, Log: s.Log,
		Installed: &plugin.Installations{Folders: []string{folder}, Getenv: s.Getenv},
	}, nil)
	defer scanner.Close()

	var written []*hclgen.Imported
	for i, outcome := range settleAll(ctx, scanner, folder, readable, options.Concurrency) {
		u, err := readable[i], outcome.err
		isNoFailure := errors.Is(err, pluginscan.ErrGone) ||
			errors.As(err, new(pluginscan.CannotImport)) || errors.As(err, new(hclgen.Unwritable))
		switch {
		case err == nil:
			written = append(written, outcome.Imported)
		case isNoFailure:
			g.leaveUnwritten(u, err.Error())
		case errors.As(err, new(pluginscan.StartError)):
			g.Errors = append(g.Errors, scan.Error{Message: "--provider-plugin: " + err.Error()})
		default:
			message := "the provider could not read " + u.ID.String() + ": " + err.Error()
			g.Errors = append(g.Errors, scan.Error{Message: message})
		}
	}
	g.Errors = scan.WithoutRepeats(g.Errors)
	return written
}

// settled has either the arguments and the import id of a resource, or an error.
type settled struct {
	*hclgen.Imported
	err error
}

// settleAll imports resources with the provider of a folder, and finds the code for each.
func settleAll(
	ctx context.Context, scanner *pluginscan.Scanner, folder string, all []*discover.Unclaimed, concurrency int,
) []settled {
	read, positions := scanner.Import(ctx, folder, scan.ImportsOf(all)), make([]int, len(all))
	for i := range positions {
		positions[i] = i
	}
	return parallel.Map(positions, concurrency, func(i int) settled {
		if read[i].Err != nil {
			return settled{err: read[i].Err}
		}
		imported, err := hclgen.Settle(ctx, all[i].ID, all[i].ImportID, read[i])
		if err == nil && all[i].IsGrant {
			imported.Risk = all[i].Risk
		}
		return settled{imported, err}
	})
}
