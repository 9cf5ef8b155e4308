package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"time"

	"driftscan/internal/base/value"
	"driftscan/internal/command/settings"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// Acceptances are the settings file's, as of one day.
type Acceptances struct {
	Entries []settings.Acceptance
	Today   time.Time
}

// errMasked is for a finding of which nothing shows whether it stays the same.
var errMasked = errors.New("it has a masked value, and nothing would show when that changes again: " +
	"mend it, or write an ignore rule that expires")

// Fingerprint returns a hash for each value of a result's finding, with spaces between them.
//
// It hashes only what a report shows, since a hash of a secret would let anyone test guesses. The time of the
// resource's last update stands for a masked value.
func Fingerprint(result *scan.Result) (string, error) {
	var hashes []string
	if result.Status == drift.Missing || result.Status == drift.Unmanaged {
		arguments := findings.Values{Live: findings.ArgumentsOf(result.Result)}
		hashes = append(hashes, hash(string(result.Status), result.Risk, shown(arguments, result.Updated)))
	}
	for _, change := range result.Changes {
		values := findings.Show(result.Result, change.Difference)
		if values.Masked() && result.Updated == "" {
			return "", errMasked
		}
		hashes = append(hashes, hash(shown(values, result.Updated)))
	}
	for _, mismatch := range result.Code.Divergences() {
		values := findings.Show(result.Result, mismatch.Difference)
		if values.Masked() { // the code's side may change too
			return "", errMasked
		}
		hashes = append(hashes, hash(shown(values, "")))
	}
	return strings.Join(hashes, " "), nil
}

// UnappliedFingerprint is that of a resource that only the code has.
var UnappliedFingerprint = hash("unapplied")

func shown(values findings.Values, updated string) string {
	if !values.Masked() {
		updated = ""
	}
	spelled := func(side value.Value) string {
		if side.Kind() == value.List && !values.IsOrdered { // an API may list a set in any order
			return side.Sorted().String()
		}
		return side.String()
	}
	return strings.Join([]string{values.Path.String(), spelled(values.State), spelled(values.Live), updated}, "\n")
}

func hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:8])
}

// of returns the acceptance of a finding, or nil. It holds while the finding has no value that it lacks.
func (a Acceptances) of(key string, fingerprint func() string) *findings.Acceptance {
	var found *findings.Acceptance
	for _, entry := range a.Entries {
		if entry.Key != key {
			continue
		}
		found = &findings.Acceptance{Reason: entry.Reason, Until: entry.Until.Format(time.DateOnly)}
		accepted, now := strings.Fields(entry.Fingerprint), strings.Fields(fingerprint())
		isOther := func(hash string) bool { return !slices.Contains(accepted, hash) }
		switch {
		case entry.HasExpired(a.Today):
			found.Lapsed = findings.Expired
		case len(now) == 0 || slices.ContainsFunc(now, isOther):
			found.Lapsed = findings.ValuesChanged
		default:
			return found
		}
	}
	return found
}

// Track returns the key and the acceptance of a result's finding.
func (a Acceptances) Track(result *scan.Result) findings.Tracking {
	key := findings.KeyOf(result.Result).Short()
	return findings.Tracking{ShortKey: key, Accepted: a.of(key, func() string {
		fingerprint, _ := Fingerprint(result) // without one, no acceptance holds
		return fingerprint
	})}
}

// TrackUnapplied does the same for a resource that only the code has.
func (a Acceptances) TrackUnapplied(d findings.Divergence) findings.Tracking {
	key := d.Key().Short()
	return findings.Tracking{ShortKey: key, Accepted: a.of(key, func() string { return UnappliedFingerprint })}
}
