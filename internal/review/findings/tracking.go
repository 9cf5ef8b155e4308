package findings

import (
	"iter"
	"time"

	"driftscan/internal/compare/drift"
)

// Tracking is what follows a finding from one scan to the next. A resource's changes and divergences share it.
type Tracking struct {
	// ShortKey is what `accept` and --only take.
	ShortKey string `json:"key,omitempty"`
	// FirstSeen and IsNew are there with a history. IsNew is not set on a history's first scan.
	FirstSeen time.Time     `json:"first_seen,omitzero"`
	IsNew     bool          `json:"new,omitzero"`
	Age       time.Duration `json:"-"`
	Owners    []string      `json:"owners,omitempty"`
	Accepted  *Acceptance   `json:"accepted,omitempty"`
}

// IsAccepted reports whether an acceptance holds.
func (t Tracking) IsAccepted() bool { return t.Accepted != nil && t.Accepted.Lapsed == "" }

// HasLapsed reports whether an acceptance has ended. A baseline then excuses nothing, or that would go unseen.
func (t Tracking) HasLapsed() bool { return t.Accepted != nil && !t.IsAccepted() }

// Acceptance is a decision to live with a finding's values for a while.
type Acceptance struct {
	Reason string `json:"reason"`
	// Until is its last day, as YYYY-MM-DD.
	Until  string `json:"until"`
	Lapsed Lapse  `json:"lapsed,omitempty"`
}

// Lapse says why an acceptance no longer holds.
type Lapse string

// The kinds of Lapse.
const (
	Expired       Lapse = "expired"
	ValuesChanged Lapse = "values_changed"
)

// Resolved is a finding of the last scan that looked, which this one does not have.
type Resolved struct {
	ShortKey string `json:"key"`
	// Was is a status, or Diverged.
	Was       drift.Status `json:"was"`
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	Address   string       `json:"address,omitempty"`
	Stack     string       `json:"stack,omitempty"`
	FirstSeen time.Time    `json:"first_seen"`
}

// Diverged stands for a status where a resource has only divergences.
const Diverged drift.Status = "diverged"

// Day is one point of a trend.
type Day struct {
	// Date is in UTC, as YYYY-MM-DD.
	Date string `json:"date"`
	// Open counts the findings that the history had after the day's last scan.
	Open     int `json:"open"`
	New      int `json:"new"`
	Resolved int `json:"resolved"`
}

// IgnoreRule is an ignore rule that hid something.
type IgnoreRule struct {
	Origin  string `json:"origin"`
	Pattern string `json:"pattern"`
	Reason  string `json:"reason,omitempty"`
	// Until is its last day, as YYYY-MM-DD.
	Until     string `json:"until,omitempty"`
	Resources int    `json:"resources"`
	Changes   int    `json:"changes"`
}

// Tracked yields the tracking of each finding and each divergence.
func (r *Report) Tracked() iter.Seq[*Tracking] {
	return func(yield func(*Tracking) bool) {
		for i := range r.Resources {
			if r.Resources[i].ShortKey != "" && !yield(&r.Resources[i].Tracking) {
				return
			}
		}
		for i := range r.Divergences {
			if !yield(&r.Divergences[i].Tracking) {
				return
			}
		}
	}
}
