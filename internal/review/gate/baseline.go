package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"driftscan/internal/base/terminal"
	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
	"driftscan/internal/types/catalog"
)

const maxFileSize = 1 << 30

// Baseline has the findings of an earlier report, which a team has chosen to live with for now.
type Baseline struct {
	types *catalog.Catalog
	// all are in the report's order.
	all         []*findings.Resource
	byID        map[findings.Key][]*findings.Resource
	divergences map[divergenceKey]findings.Values
	// typesRead is nil in a report from before the optional types.
	typesRead []string
}

// LoadBaseline reads a JSON report.
func LoadBaseline(types *catalog.Catalog, path string) (*Baseline, error) {
	b := &Baseline{types: types, byID: map[findings.Key][]*findings.Resource{}}
	b.divergences = map[divergenceKey]findings.Values{}
	if err := b.readFile(path); err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return b, nil
}

func (b *Baseline) readFile(path string) error {
	advice := "create it with `driftscan report --output json=" + path + "` and this run's other flags"
	file, err := textio.Open(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("it does not exist: " + advice)
	} else if err != nil {
		return err
	}
	defer file.Close()
	content := textio.Decode(file, maxFileSize)
	if _, err := content.Peek(1); errors.Is(err, io.EOF) {
		return errors.New("it is empty: " + advice)
	}
	return b.read(value.NewStream(content))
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
		case "types_read":
			return json.UnmarshalDecode(stream.Decoder, &b.typesRead)
		case "divergences":
			return stream.Items(func() error { return b.readDivergence(stream) })
		default:
			return stream.SkipValue()
		}
	})
	major, current := majorVersion(version), majorVersion(findings.FormatVersion)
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
	r := new(findings.Resource)
	if err := json.UnmarshalDecode(stream.Decoder, r); err != nil {
		return err
	}
	if slices.ContainsFunc(r.Changes, func(c findings.Change) bool { return len(c.Path) == 0 }) {
		return errors.New("a change has no path")
	}
	if r.Status.IsFinding() && b.typeOf(r) != nil {
		b.all = append(b.all, r)
		b.byID[r.Key()] = append(b.byID[r.Key()], r)
	}
	return nil
}

// Predates says which of the types that a scan has read the baseline's own scan had not, or returns "".
func (b *Baseline) Predates(typesRead []string) string {
	unseen := slices.DeleteFunc(slices.Clone(typesRead), func(name string) bool {
		if b.typesRead == nil {
			return !b.types.Find(name).Optional
		}
		return slices.Contains(b.typesRead, name)
	})
	if len(unseen) == 0 {
		return ""
	}
	return "the baseline is from before these types were read, so all their findings are new: " +
		terminal.SomeOf(unseen) + ". Read those findings once, and write the baseline again"
}

// typeOf returns nil for a type that this scan cannot have a finding of.
func (b *Baseline) typeOf(r *findings.Resource) *catalog.Type {
	t := b.types.Find(r.Type)
	if t == nil && r.ReadBy == drift.ByInventory {
		return catalog.Undefined(r.Type)
	}
	return t
}

// earlier returns a resource's finding in the baseline, or nil.
func (b *Baseline) earlier(now *findings.Resource) *findings.Resource {
	candidates := b.byID[now.Key()]
	for _, candidate := range candidates {
		if candidate.Status == now.Status {
			return candidate
		}
	}
	return cmp.Or(candidates...)
}

// rate says of a finding, and of each of its changes, whether it is known.
func (b *Baseline) rate(now *findings.Resource) {
	earlier := cmp.Or(b.earlier(now), new(findings.Resource))
	switch {
	case earlier.Status != now.Status:
		now.Baseline = findings.New
	case now.Risk != "" && now.Risk != earlier.Risk:
		now.Baseline = findings.Altered
	default:
		now.Baseline = findings.Known
	}
	known := map[string]findings.Values{}
	for _, change := range slices.Backward(earlier.Changes) { // of two at one path, the first counts
		known[change.Path.String()] = change.Values
	}
	for i := range now.Changes {
		change := &now.Changes[i]
		was, found := known[change.Path.String()]
		switch {
		case !found:
			change.Baseline = findings.New
		case value.Equal(was.State, change.State) && sameLive(was, change.Values, earlier, now.Updated):
			change.Baseline = findings.Known
		default:
			change.Baseline = findings.Altered
		}
		if change.Baseline != findings.Known && now.Baseline == findings.Known {
			now.Baseline = findings.Altered
		}
	}
}

// sameLive trusts a masked value only if its resource has not been updated. A hash of the value
// would let anyone with the report test guesses.
func sameLive(was, is findings.Values, earlier *findings.Resource, updated string) bool {
	notUpdated := earlier.Updated != "" && earlier.Updated == updated
	areShown := !was.Masked() && !is.Masked()
	canBeTrusted := notUpdated || areShown
	return value.Equal(was.Live, is.Live) && canBeTrusted
}
