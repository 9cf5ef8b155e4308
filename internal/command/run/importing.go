package run

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"driftscan/internal/base/parallel"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/discover"
	"driftscan/internal/compare/scan"
	"driftscan/internal/hclgen"
	"driftscan/internal/live/pluginscan"
)

// importAttempt has the code for a resource that only the inventory shows, or why there can be none.
type importAttempt struct {
	*discover.Unclaimed
	code   *hclgen.Imported
	whyNot string
}

// importAll has the provider of a folder find clean code for each resource. One that it fails on is only an error.
func (s *session) importAll(
	ctx context.Context, all []*discover.Unclaimed, folder string,
) (attempts []importAttempt, errs []scan.Error) {
	var readable []*discover.Unclaimed
	for _, u := range all {
		switch why := s.scope.WhyNotImported(u); {
		case why != "":
			attempts = append(attempts, importAttempt{Unclaimed: u, whyNot: why})
		case s.asked.ProviderPlugin == "":
			const advice = "its type has no reader: add --provider-plugin=auto"
			attempts = append(attempts, importAttempt{Unclaimed: u, whyNot: advice})
		default:
			readable = append(readable, u)
		}
	}
	for i, outcome := range s.settleAll(ctx, readable, folder) {
		u, err := readable[i], outcome.err
		isNoFailure := errors.Is(err, pluginscan.ErrGone) ||
			errors.As(err, new(pluginscan.CannotImport)) || errors.As(err, new(hclgen.Unwritable))
		switch {
		case err == nil:
			attempts = append(attempts, importAttempt{Unclaimed: u, code: outcome.Imported})
		case isNoFailure:
			attempts = append(attempts, importAttempt{Unclaimed: u, whyNot: err.Error()})
		case errors.As(err, new(pluginscan.StartError)):
			errs = append(errs, scan.Error{Message: "--provider-plugin: " + err.Error()})
		default:
			message := "the provider could not read " + u.ID.String() + ": " + err.Error()
			errs = append(errs, scan.Error{Message: message})
		}
	}
	return attempts, scan.WithoutRepeats(errs)
}

// settled has either the arguments and the import id of a resource, or an error.
type settled struct {
	*hclgen.Imported
	err error
}

// settleAll takes the working folder's provider if the folder has no lock file.
func (s *session) settleAll(ctx context.Context, all []*discover.Unclaimed, folder string) []settled {
	if len(all) == 0 {
		return nil
	}
	s.Progress("Importing through the provider")
	if _, err := os.Stat(filepath.Join(folder, tfconfig.LockFile)); err != nil {
		folder = "."
	}
	scanner := pluginscan.New(ctx, s.providerIn([]string{folder}), nil)
	defer scanner.Close()
	read, positions := scanner.Import(ctx, folder, scan.ImportsOf(all)), make([]int, len(all))
	for i := range positions {
		positions[i] = i
	}
	return parallel.Map(positions, s.asked.Concurrency, func(i int) settled {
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
