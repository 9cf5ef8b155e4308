package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

const (
	day = 24 * time.Hour
	// A resolved finding is kept only so that a slower run, which began before, does not bring it back.
	keepResolved = 7 * day
	// keepUnseen is for one that no scan looks at any more.
	keepUnseen = 180 * day
	mostDays   = 90
)

// History is the file's content.
type History struct {
	Version int `json:"driftscan_history"`
	// Entries are by the findings' keys.
	Entries map[string]*Entry `json:"findings"`
	Trend   []findings.Day    `json:"trend"`
}

// Entry names a finding, and has what tells whether a later scan has looked at it.
type Entry struct {
	Status    drift.Status `json:"status"`
	Type      string       `json:"type"`
	ID        string       `json:"id,omitempty"`
	Address   string       `json:"address,omitempty"`
	State     string       `json:"state,omitempty"`
	Stack     string       `json:"stack,omitempty"`
	Container string       `json:"container,omitempty"`
	Location  string       `json:"location,omitempty"`
	ReadBy    drift.Reader `json:"read_by,omitempty"`
	Shared    bool         `json:"shared,omitzero"`
	// Changed and Diverged have dotted paths, which are without a map's keys.
	Changed  []string `json:"changed,omitempty"`
	Diverged []string `json:"diverged,omitempty"`

	FirstSeen time.Time `json:"first_seen"`
	LastSeen  time.Time `json:"last_seen"`
	Resolved  time.Time `json:"resolved,omitzero"`
	// ReadAt is the time of the newest live data that has shown it, or shown it gone.
	ReadAt time.Time `json:"read_at,omitzero"`
	// Ignored marks one that is neither open nor resolved, since an ignore rule hides it.
	Ignored bool `json:"ignored,omitzero"`
}

// Fate is what has become of an entry that is none of a scan's findings.
type Fate int

// The fates.
const (
	Unread Fate = iota
	Gone
	Hidden
)

// Record adds a scan to the history, and gives its report the ages, what is resolved, and the trend.
func (h *History) Record(report *findings.Report, fateOf func(key string, earlier *Entry) Fate) {
	if h.Entries == nil {
		h.Entries = map[string]*Entry{}
	}
	now, current := report.ScannedAt, entriesOf(report)
	h.followDropped(current)
	isFirstScan, isNew := len(h.Trend) == 0, map[string]bool{}
	for key, entry := range current {
		if h.see(key, entry, report) && !isFirstScan {
			isNew[key] = true
		}
	}
	for tracking := range report.Tracked() {
		tracking.FirstSeen, tracking.IsNew = h.Entries[tracking.ShortKey].FirstSeen, isNew[tracking.ShortKey]
		tracking.Age = max(now.Sub(tracking.FirstSeen), 0)
	}
	report.Summary.New, report.Resolved = len(isNew), []findings.Resolved{}
	for _, key := range slices.Sorted(maps.Keys(h.Entries)) {
		entry := h.Entries[key]
		if current[key] != nil || !entry.Resolved.IsZero() || entry.isNewerThan(report) {
			continue
		}
		switch fateOf(key, entry) {
		case Gone:
			entry.Resolved, entry.ReadAt = now, report.ReadAt()
			report.Resolved = append(report.Resolved, entry.asResolved(key))
		case Hidden:
			entry.Ignored = true
		}
	}
	maps.DeleteFunc(h.Entries, func(_ string, entry *Entry) bool { return entry.isForgotten(now) })
	h.count(now, len(isNew), len(report.Resolved))
	report.Trend = h.Trend
}

// see notes a finding, and reports whether it begins with this scan.
func (h *History) see(key string, entry *Entry, report *findings.Report) (begins bool) {
	now, earlier := report.ScannedAt, h.Entries[key]
	entry.FirstSeen, entry.LastSeen, entry.ReadAt = now, now, report.ReadAt()
	switch {
	case earlier == nil:
	case earlier.isNewerThan(report):
		return false
	case !earlier.Resolved.IsZero():
	case entry.Status == drift.Unmanaged && earlier.State != "" && !slices.Contains(report.States, earlier.State):
		earlier.LastSeen = now // it may only look unmanaged, to a scan that lacks its state
		return false
	case kindOf(earlier.Status) == kindOf(entry.Status):
		entry.FirstSeen = earlier.FirstSeen
		if report.Code == nil { // what only the code shows stays as it was
			entry.Diverged, entry.Stack = earlier.Diverged, earlier.Stack
		}
		h.Entries[key] = entry
		return false
	}
	h.Entries[key] = entry
	return true
}

// isNewerThan reports whether the entry is from a run that began later, or had newer data, and so knows better.
func (e *Entry) isNewerThan(report *findings.Report) bool {
	return e.LastSeen.After(report.ScannedAt) || e.Resolved.After(report.ScannedAt) || e.ReadAt.After(report.ReadAt())
}

// followDropped moves a missing resource's entry to the key that it has once a refresh has dropped it from the state.
// Only the code has it then, so it has no id.
func (h *History) followDropped(current map[string]*Entry) {
	for key, earlier := range h.Entries {
		isOpen := earlier.Status == drift.Missing && earlier.Resolved.IsZero()
		if !isOpen || current[key] != nil {
			continue
		}
		inCode := findings.Divergence{Type: earlier.Type, State: earlier.State, Address: earlier.Address}
		if later := inCode.Key().Short(); current[later] != nil {
			delete(h.Entries, key)
			earlier.Status, h.Entries[later] = findings.Diverged, earlier
		}
	}
}

// kindOf lets a change keep its age when a refresh makes a divergence of it.
func kindOf(status drift.Status) drift.Status {
	if status == findings.Diverged {
		return drift.Changed
	}
	return status
}

func entriesOf(report *findings.Report) map[string]*Entry {
	entries := map[string]*Entry{}
	for i := range report.Resources {
		r := &report.Resources[i]
		if r.ShortKey == "" {
			continue
		}
		entry := cmp.Or(entries[r.ShortKey], &Entry{
			Status: r.Status, Type: r.Type, ID: r.ID, Address: r.Address, State: r.State, Stack: r.Stack,
			Container: r.Place(), Location: r.Location, ReadBy: r.ReadBy, Shared: r.Shared,
		})
		for _, change := range r.Changes {
			entry.Changed = with(entry.Changed, change.Path.Dotted())
		}
		entries[r.ShortKey] = entry
	}
	for _, d := range report.Divergences {
		entry := cmp.Or(entries[d.ShortKey], &Entry{
			Status: findings.Diverged, Type: d.Type, ID: d.ID, Address: d.Address, State: d.State, Stack: d.Stack,
		})
		entry.Diverged = with(entry.Diverged, d.Path.Dotted())
		entries[d.ShortKey] = entry
	}
	return entries
}

func with(paths []string, path string) []string {
	if path == "" || slices.Contains(paths, path) {
		return paths
	}
	return append(paths, path)
}

func (e *Entry) asResolved(key string) findings.Resolved {
	return findings.Resolved{
		ShortKey: key, Was: e.Status, Type: e.Type, ID: e.ID, Address: e.Address, Stack: e.Stack,
		FirstSeen: e.FirstSeen,
	}
}

func (e *Entry) isForgotten(now time.Time) bool {
	if e.Resolved.IsZero() {
		return now.Sub(e.LastSeen) > keepUnseen
	}
	return now.Sub(e.Resolved) > keepResolved
}

// count adds a scan to its day of the trend.
func (h *History) count(now time.Time, fresh, resolved int) {
	date := now.UTC().Format(time.DateOnly)
	if len(h.Trend) == 0 || h.Trend[len(h.Trend)-1].Date < date {
		h.Trend = append(h.Trend, findings.Day{Date: date})
	}
	h.Trend = h.Trend[max(len(h.Trend)-mostDays, 0):]
	today := &h.Trend[len(h.Trend)-1]
	today.Open, today.New, today.Resolved = 0, today.New+fresh, today.Resolved+resolved
	for _, entry := range h.Entries {
		if entry.Resolved.IsZero() && !entry.Ignored {
			today.Open++
		}
	}
}
