package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftscan/internal/command/settings"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
	"driftscan/internal/review/gate"
)

// Acceptances scans, and returns an acceptance of the present values for each key, still without reason and last day.
func Acceptances(
	ctx context.Context, outside Outside, options ReportOptions, keys []string,
) ([]settings.Acceptance, error) {
	r, err := scanForReport(ctx, outside, options)
	if err != nil {
		return nil, err
	}
	var all []settings.Acceptance
	var problems []error
	for _, key := range keys {
		acceptance, err := acceptanceOf(r.outcome, key)
		all, problems = append(all, acceptance), append(problems, err)
	}
	return all, errors.Join(problems...)
}

// acceptanceOf returns the acceptance of one of a scan's findings, still without reason and last day.
func acceptanceOf(outcome *scan.Outcome, key string) (settings.Acceptance, error) {
	acceptance := settings.Acceptance{Key: key}
	var hashes []string
	for _, result := range outcome.Results { // several states may have the resource
		if findings.KeyOf(result.Result).Short() != key {
			continue
		}
		acceptance.Resource = cmp.Or(result.Address(), result.ID.String())
		fingerprint, err := gate.Fingerprint(result)
		if err != nil {
			return acceptance, fmt.Errorf("%s cannot be accepted: %w", acceptance.Resource, err)
		}
		hashes = append(hashes, strings.Fields(fingerprint)...)
	}
	for _, instance := range outcome.Unapplied {
		if keyOfUnapplied(instance) == key {
			acceptance.Resource, hashes = instance.Address, append(hashes, gate.UnappliedFingerprint)
		}
	}
	acceptance.Fingerprint = strings.Join(slices.Compact(slices.Sorted(slices.Values(hashes))), " ")
	switch {
	case len(hashes) > 0:
		return acceptance, nil
	case len(outcome.Errors) > 0:
		const problem = "no finding has the key %q, but the scan is incomplete: %s"
		return acceptance, fmt.Errorf(problem, key, outcome.Errors[0].Message)
	default:
		const problem = "no finding has the key %q: take one from `driftscan report`, and give the same flags"
		return acceptance, fmt.Errorf(problem, key)
	}
}

// acceptedIn returns the results whose acceptance holds today.
func acceptedIn(outcome *scan.Outcome, entries []settings.Acceptance) map[*scan.Result]bool {
	if len(entries) == 0 {
		return nil
	}
	acceptances, accepted := gate.Acceptances{Entries: entries, Today: time.Now()}, map[*scan.Result]bool{}
	for _, result := range outcome.Results {
		if acceptances.Track(result).IsAccepted() {
			accepted[result] = true
		}
	}
	return accepted
}
