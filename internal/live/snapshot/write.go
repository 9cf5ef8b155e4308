// Package snapshot writes and reads live data as a file: driftscan's own snapshots, and Cloud
// Asset Inventory's exports and listings.
//
// A snapshot is an export, one asset to a line, between a header and a closing line, with a line
// per project that says what the read covered.
package snapshot

import (
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"driftscan/internal/base/value"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// FormatVersion is that of the snapshots that Writer writes.
const FormatVersion = 1

// record is one line.
type record struct {
	Header   *header    `json:"driftscan_snapshot,omitempty"`
	Coverage *coverage  `json:"driftscan_coverage,omitempty"`
	End      *end       `json:"driftscan_end,omitempty"`
	Searched *Searched  `json:"driftscan_searched,omitempty"`
	Found    *foundLine `json:"driftscan_found,omitempty"`

	Name      string      `json:"name,omitempty"`
	AssetType string      `json:"asset_type,omitempty"`
	Resource  *body       `json:"resource,omitempty"`
	Policy    value.Value `json:"iam_policy,omitzero"`
}

type header struct {
	FormatVersion int    `json:"format_version"`
	Taken         string `json:"taken"`
}

type coverage struct {
	Project        string              `json:"project"`
	Number         string              `json:"number,omitempty"`
	Searched       map[string][]string `json:"searched"`
	Gaps           []readers.Gap       `json:"gaps,omitempty"`
	DependencyGaps []readers.Gap       `json:"size_gaps,omitempty"`
}

// end counts the lines before it, so that a file that has lost any shows it.
type end struct {
	Lines int `json:"lines"`
}

// foundLine is an asset of a search, in a snapshot. It stands apart from the readers' copy of the same asset.
type foundLine struct {
	record
	Ancestors []string `json:"ancestors,omitempty"`
}

type body struct {
	Data value.Value `json:"data"`
}

// Writer writes a snapshot. Its first error sticks, and Close returns it.
type Writer struct {
	out   io.Writer
	lines int
	err   error
}

// NewWriter starts a snapshot.
func NewWriter(out io.Writer, taken time.Time) *Writer {
	w := &Writer{out: out}
	w.write(record{Header: &header{FormatVersion, taken.UTC().Format(time.RFC3339)}})
	return w
}

// Add writes one project. Its number may be "".
func (w *Writer) Add(inventory *readers.Inventory, number string) {
	w.write(record{Coverage: &coverage{
		Project:        inventory.Project,
		Number:         number,
		Searched:       inventory.Searched,
		Gaps:           inventory.Gaps,
		DependencyGaps: inventory.DependencyGaps,
	}})
	for _, asset := range inventory.Assets {
		service, _, _ := strings.Cut(asset.Type, "/")
		w.write(assetRecord("//"+service+"/"+asset.Name, asset))
	}
}

// AddFound writes an asset of a search.
func (w *Writer) AddFound(found Found) {
	w.write(record{Found: &foundLine{assetRecord(found.Name, found.Asset), found.Ancestors}})
}

// AddSearched writes how the search of a project went.
func (w *Writer) AddSearched(searched Searched) { w.write(record{Searched: &searched}) }

func assetRecord(name string, asset catalog.Asset) record {
	line := record{Name: name, AssetType: asset.Type, Policy: asset.Policy}
	if asset.Data.Exists() {
		line.Resource = &body{asset.Data}
	}
	return line
}

// Close writes the closing line.
func (w *Writer) Close() error {
	w.write(record{End: &end{w.lines}})
	return w.err
}

var encoding = json.JoinOptions(json.Deterministic(true), json.JoinOptions(value.Lenient...))

func (w *Writer) write(line record) {
	if w.err == nil {
		w.err = json.MarshalWrite(w.out, line, encoding)
	}
	w.lines++
	if w.err == nil {
		_, w.err = io.WriteString(w.out, "\n")
	}
}
