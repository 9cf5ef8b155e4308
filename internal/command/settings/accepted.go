package settings

import (
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const acceptedKey = "accepted"

// Acceptance is a decision to live with a finding's values for a while.
type Acceptance struct {
	Key, Fingerprint string
	// Resource is for whoever reads the file.
	Resource string
	Reason   string
	// Until is its last day.
	Until time.Time
}

// HasExpired reports whether its last day is past.
func (a Acceptance) HasExpired(today time.Time) bool {
	return today.Format(time.DateOnly) > a.Until.Format(time.DateOnly)
}

func (r *reader) acceptance(node *yaml.Node) Acceptance {
	var a Acceptance
	var until string
	fields := map[string]*string{
		"key": &a.Key, "resource": &a.Resource, "reason": &a.Reason, "until": &until, "fingerprint": &a.Fingerprint,
	}
	r.entries(node, []string{"key", "resource", "reason", "until", "fingerprint"}, func(key string, node *yaml.Node) {
		*fields[key] = strings.TrimSpace(r.text(node))
	})
	var err error
	a.Until, err = time.Parse(time.DateOnly, until)
	if a.Key == "" || a.Reason == "" || a.Fingerprint == "" || err != nil {
		r.fault(node, "an accepted finding needs a key, a reason, a fingerprint and until, a date like 2030-01-31: "+
			"`driftscan accept` writes them")
	}
	return a
}
