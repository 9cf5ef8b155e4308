// Package gate holds findings against a baseline, a plan and the code, which decide whether they fail the run.
package gate

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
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
	b := &Baseline{byID: map[string]*drift.Resource{}}
	file, err := textio.Open(path, maxFileSize)
	if err == nil {
		defer file.Close()
		err = b.read(value.NewStream(textio.Decode(file, maxFileSize)))
	}
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return b, nil
}

// read keeps only the findings, so that a large report takes little memory.
func (b *Baseline) read(stream value.Stream) error {
	const advice = "make one with `driftscan report --output json=FILE`"
	var version string
	hasResources := false
	err := stream.Members(func(name string) error {
		switch name {
		case "format_version":
			return stream.Text(&version)
		case "resources":
			hasResources = stream.PeekKind() == '['
			return stream.Items(func() error { return b.readResource(stream) })
		default:
			return stream.SkipValue()
		}
	})
	major, current := majorVersion(version), majorVersion(drift.FormatVersion)
	switch {
	case err == nil && hasResources && major == current && stream.AtEnd():
		return nil
	case hasResources && major > current:
		return fmt.Errorf("it has report format %s: upgrade driftscan", version)
	case isPastLimit(err):
		return value.Explain(err)
	case errors.As(err, new(*jsontext.SyntacticError)), errors.Is(err, value.ErrTooDeep), errors.Is(err, io.EOF):
		return fmt.Errorf("%w: %s", value.Explain(err), advice)
	default:
		return errors.New("it is not a whole JSON report of driftscan's: " + advice)
	}
}

func majorVersion(version string) int {
	text, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(text) // 0 is no report's
	return major
}

func (b *Baseline) readResource(stream value.Stream) error {
	r := new(drift.Resource)
	if err := json.UnmarshalDecode(stream.Decoder, r); err != nil {
		return err
	}
	if slices.ContainsFunc(r.Changes, func(c drift.Change) bool { return len(c.Path) == 0 }) {
		return errors.New("a change has no path")
	}
	if r.Status.IsFinding() && r.Type.Supported() {
		r.Key, _ = resource.ParseID(r.Type, r.ID)
		b.findings = append(b.findings, r)
		b.byID[key(r.Type, r.ID)] = r
	}
	return nil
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
		current[key(r.Type, r.ID)] = r
		if r.Status.IsFinding() {
			rate(r, b.byID[key(r.Type, r.ID)])
		}
	}
	readWhole := map[string]bool{}
	for _, project := range report.Projects {
		readWhole[project.Project] = project.Complete
	}
	statesRead := map[string]bool{"": true} // an unmanaged resource needs none
	for _, state := range report.States {
		statesRead[state] = true
	}
	report.Baseline = new(drift.BaselineOutcome)
	for _, earlier := range b.findings {
		now := current[key(earlier.Type, earlier.ID)]
		if now != nil || readWhole[earlier.Key.Project] && statesRead[earlier.State] && covers(earlier.Key) {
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
	known := map[string]drift.Values{}
	for _, change := range slices.Backward(earlier.Changes) { // of two at one path, the first counts
		known[change.Path.String()] = change.Values
	}
	for i := range now.Changes {
		change := &now.Changes[i]
		was, found := known[change.Path.String()]
		switch {
		case !found:
			change.Baseline = drift.New
		case value.Equal(was.State, change.State) && sameLive(was, change.Values, earlier, now):
			change.Baseline = drift.Known
		default:
			change.Baseline = drift.Altered
		}
		if change.Baseline != drift.Known && now.Baseline == drift.Known {
			now.Baseline = drift.Altered
		}
	}
}

// sameLive trusts a masked value only if its resource has not been updated. A hash of the value
// would let anyone with the report test guesses.
func sameLive(was, is drift.Values, earlier, now *drift.Resource) bool {
	notUpdated := earlier.Updated != "" && earlier.Updated == now.Updated
	return value.Equal(was.Live, is.Live) && (notUpdated || !was.Masked() && !is.Masked())
}

// listVanished takes a nil now for a resource that is neither live nor in a state.
func listVanished(outcome *drift.BaselineOutcome, earlier, now *drift.Resource) {
	add := func(absorbed bool, path value.Path) {
		entry := drift.Vanished{
			Was: earlier.Status, Type: earlier.Type, ID: earlier.ID, Address: earlier.Address, Path: path,
		}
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
		settled := map[string]drift.Values{}
		for _, values := range now.Settled {
			settled[values.Path.String()] = values
		}
		for _, was := range earlier.Changes {
			if is, ok := settled[was.Path.String()]; ok {
				add(sameLive(was.Values, is, earlier, now), was.Path)
			}
		}
	}
}
