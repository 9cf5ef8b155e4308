// Package gate holds findings against a baseline, a plan and the code, which decide whether they fail the run.
package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"driftscan/internal/drift"
	"driftscan/internal/resource"
	"driftscan/internal/textio"
	"driftscan/internal/value"
)

const maxFileSize = 1 << 30

// Baseline has the findings of an earlier report, which a team has chosen to live with for now.
type Baseline struct {
	findings []*drift.Resource
	byID     map[string]*drift.Resource // under type and id
}

// LoadBaseline reads a JSON report.
func LoadBaseline(path string) (*Baseline, error) {
	content, err := textio.ReadFile(path, maxFileSize)
	var earlier drift.Report
	if err == nil {
		err = parseReport(content, &earlier)
	}
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	b := &Baseline{byID: map[string]*drift.Resource{}}
	for i := range earlier.Resources {
		if r := &earlier.Resources[i]; r.Status.IsFinding() && r.Type.Supported() {
			r.Key, _ = resource.ParseID(r.Type, r.ID)
			b.findings, b.byID[key(r.Type, r.ID)] = append(b.findings, r), r
		}
	}
	return b, nil
}

func parseReport(content []byte, report *drift.Report) error {
	const advice = ": make one with `driftscan report --output json=FILE`"
	err := json.Unmarshal(content, report, value.Lenient...)
	major, _, _ := strings.Cut(report.FormatVersion, ".")
	switch current, _, _ := strings.Cut(drift.FormatVersion, "."); {
	case err == nil && report.Resources != nil && major == current:
		return nil
	case report.Resources != nil && major > current:
		return fmt.Errorf("it has report format %s: upgrade driftscan", report.FormatVersion)
	case errors.As(err, new(*jsontext.SyntacticError)):
		return errors.New(value.Explain(err).Error() + advice)
	default:
		return errors.New("it is not a whole JSON report of driftscan's" + advice)
	}
}

// Functions of the two generations have ids of one form.
func key(t resource.Type, id string) string { return string(t) + " " + id }

// Watched returns the paths that had changed in a resource.
func (b *Baseline) Watched(t resource.Type, id string) []value.Path {
	var paths []value.Path
	if earlier := b.byID[key(t, id)]; earlier != nil {
		for _, change := range earlier.Changes {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// Apply says of each finding whether it is known, and lists those of the baseline that are gone.
// covers reports whether the scan would have listed a resource, were it there.
func (b *Baseline) Apply(report *drift.Report, covers func(resource.ID) bool) {
	current := map[string]*drift.Resource{}
	for i := range report.Resources {
		r := &report.Resources[i]
		if current[key(r.Type, r.ID)] = r; r.Status.IsFinding() {
			rate(r, b.byID[key(r.Type, r.ID)])
		}
	}
	readWhole := map[string]bool{}
	for _, project := range report.Projects {
		readWhole[project.Project] = project.Complete
	}
	report.Baseline = new(drift.BaselineOutcome)
	for _, earlier := range b.findings {
		if now := current[key(earlier.Type, earlier.ID)]; now != nil || readWhole[earlier.Key.Project] && covers(earlier.Key) &&
			(earlier.State == "" || slices.Contains(report.States, earlier.State)) {
			listVanished(report.Baseline, earlier, now)
		}
	}
}

func rate(now, earlier *drift.Resource) {
	now.Baseline = drift.New
	if earlier != nil && earlier.Status == now.Status {
		now.Baseline = drift.Known
	} else if earlier == nil {
		earlier = new(drift.Resource)
	}
	for i := range now.Changes {
		change := &now.Changes[i]
		change.Baseline = drift.New
		if j := slices.IndexFunc(earlier.Changes, func(c drift.Change) bool { return c.Path.String() == change.Path.String() }); j >= 0 {
			was := earlier.Changes[j]
			if change.Baseline = drift.Altered; value.Equal(was.State, change.State) && sameLive(was.Values, change.Values, earlier, now) {
				change.Baseline = drift.Known
			}
		}
		if change.Baseline != drift.Known && now.Baseline == drift.Known {
			now.Baseline = drift.Altered
		}
	}
}

// sameLive trusts a masked value only if its resource has not been updated. A hash of the value
// would let anyone with the report test guesses.
func sameLive(was, is drift.Values, earlier, now *drift.Resource) bool {
	return value.Equal(was.Live, is.Live) && (!was.Masked() && !is.Masked() || earlier.Updated != "" && earlier.Updated == now.Updated)
}

// listVanished takes a nil now for a resource that is neither live nor in a state.
func listVanished(outcome *drift.BaselineOutcome, earlier, now *drift.Resource) {
	add := func(absorbed bool, path value.Path) {
		entry := drift.Vanished{Was: earlier.Status, Type: earlier.Type, ID: earlier.ID, Address: earlier.Address, Path: path}
		if absorbed {
			outcome.Absorbed = append(outcome.Absorbed, entry)
		} else {
			outcome.Mended = append(outcome.Mended, entry)
		}
	}
	switch {
	case now == nil:
		add(earlier.Status == drift.Missing, nil) // a refresh drops a missing resource from the state
	case now.Status != drift.InSync && now.Status != drift.Changed:
	case earlier.Status != drift.Changed:
		add(false, nil)
	default:
		for _, was := range earlier.Changes {
			if i := slices.IndexFunc(now.Settled, func(v drift.Values) bool { return v.Path.String() == was.Path.String() }); i >= 0 {
				add(sameLive(was.Values, now.Settled[i], earlier, now), was.Path)
			}
		}
	}
}
