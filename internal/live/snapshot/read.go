package snapshot

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
)

// MaxSize is the largest snapshot or export that is read, in bytes.
const MaxSize = 4 << 30

const (
	exportAdvice = "make one with `driftscan snapshot`, " +
		"or with `gcloud asset list --content-type=resource --format=json`"
	retakeAdvice = "take it again with `driftscan snapshot`"
)

// file is the reading of one snapshot or export into a Store.
type file struct {
	store   *Store
	name    string
	records int
	// own is set for a snapshot of ours, and ended once its closing line has been read.
	own, ended bool

	// entries counts all that stands for an asset, assets those with a type, and bodies those with data.
	entries, assets, bodies int
}

// Load adds a snapshot or an export to the store. The caller names it in errors, and calls Check
// after the last.
func (s *Store) Load(name string, r io.Reader) error {
	return (&file{store: s, name: name}).read(textio.Decode(r, MaxSize))
}

func (f *file) read(text *bufio.Reader) error {
	var err error
	// In a file of one asset to a line, a bad line costs only itself.
	start, _ := text.Peek(text.Size())
	if startsWithLine(start) {
		err = f.readLines(text)
	} else {
		err = f.readDocuments(text)
	}
	switch {
	case err != nil:
		return err
	case f.own && !f.ended:
		return errors.New("it was cut short, since its closing line is missing: " + retakeAdvice)
	case !f.own && f.assets == 0:
		return errors.New("it holds no assets: " + exportAdvice)
	case !f.own && f.bodies == 0:
		return errors.New("it has assets' names but no resource bodies: export again with `--content-type=resource`")
	default:
		return nil
	}
}

// startsWithLine looks past the first line, which may be the bad one.
func startsWithLine(start []byte) bool {
	lines := bytes.SplitN(bytes.TrimSpace(start), []byte("\n"), 4)
	if !bytes.HasPrefix(lines[0], []byte(`{"`)) || bytes.HasPrefix(lines[0], []byte(`{"assets"`)) {
		return false
	}
	return slices.ContainsFunc(lines[:min(len(lines), 3)], func(line []byte) bool {
		return bytes.HasPrefix(line, []byte("{")) && jsontext.Value(line).IsValid(value.Lenient...)
	})
}

func (f *file) readLines(text io.Reader) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, value.MaxChunk)
	for number := 1; lines.Scan() && lines.Err() == nil; number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) > 0 {
			if err := f.record(line, fmt.Sprintf("line %d", number)); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("one line is larger than the limit of %d MiB", value.MaxChunk>>20)
	}
	return lines.Err()
}

// readDocuments reads a list of assets, or assets one after another, however they are indented.
func (f *file) readDocuments(text io.Reader) error {
	stream := value.NewStream(text)
	one := func() error {
		raw, err := stream.ReadValue()
		if err != nil {
			return err
		}
		return f.record(raw, fmt.Sprintf("asset %d", f.records+1))
	}
	for stream.PeekKind() != 0 || !stream.AtEnd() {
		var err error
		switch stream.PeekKind() {
		case '[':
			err = stream.Items(one)
		case '{':
			err = one()
		default:
			if _, err := stream.ReadToken(); errors.As(err, new(textio.TooLarge)) {
				return value.Explain(err)
			}
			return errors.New("it is not a snapshot or an asset export in JSON: " + exportAdvice)
		}
		if errors.As(err, new(*jsontext.SyntacticError)) {
			return fmt.Errorf("%w: %s", value.Explain(err), exportAdvice)
		}
		if err != nil {
			return value.Explain(err)
		}
	}
	return nil
}

func (f *file) record(raw []byte, within string) error {
	f.records++
	line, err := value.Parse(raw)
	switch {
	case f.ended:
		return errors.New("more follows its closing line: take one snapshot of all projects")
	case err != nil && f.own:
		return fmt.Errorf("%s is damaged or cut short: %s", within, retakeAdvice)
	case err != nil:
		f.store.malformed(place{f.name, within}, "", value.Explain(err).Error()+": export it again")
	case f.own && line.Get("driftscan_found").Exists():
		if f.isNew() {
			f.store.kept.add(line.Get("driftscan_found"))
		}
	case isOwnRecord(line):
		return f.ownRecord(raw, line)
	case line.Get("terraform_version").Exists() || line.Get("lineage").Exists():
		return errors.New("it is a Terraform state, which goes to --state: " + exportAdvice)
	case line.Get("assets").Kind() == value.List: // a page of the REST API
		read := timeIn(line, "read_time", "readTime")
		for i, asset := range line.Get("assets").Items() {
			f.asset(asset, fmt.Sprintf("%s, item %d", within, i+1), read)
		}
		if !line.Get("nextPageToken").IsEmpty() {
			return errors.New("it is one page of a longer list: " + exportAdvice)
		}
	default:
		f.asset(line, within, time.Time{})
	}
	return nil
}

func (f *file) asset(asset value.Value, within string, read time.Time) {
	if typeOf(asset) != "" {
		f.assets++
	}
	hasPolicy := f.store.holdsPolicy(typeOf(asset)) && policyIn(asset).Exists()
	if asset.At("resource.data").IsSet() || hasPolicy {
		f.bodies++
	}
	if !f.isNew() {
		return
	}
	f.store.add(asset, place{f.name, within}, read)
	if !f.own {
		f.store.kept.hasExport = true
		f.store.kept.add(asset)
	}
}

// isNew counts an entry, and reports whether no earlier attempt at the file has taken it.
func (f *file) isNew() bool {
	f.entries++
	isNew := f.entries > f.store.loaded[f.name]
	if isNew {
		f.store.loaded[f.name] = f.entries
	}
	return isNew
}

// isOwnRecord tells a snapshot's header, coverage and closing line from an asset.
func isOwnRecord(line value.Value) bool {
	return line.Get("driftscan_snapshot").Exists() ||
		line.Get("driftscan_coverage").Exists() ||
		line.Get("driftscan_searched").Exists() ||
		line.Get("driftscan_end").Exists()
}

func (f *file) ownRecord(raw []byte, line value.Value) error {
	version := line.At("driftscan_snapshot.format_version").Float()
	if version > FormatVersion {
		const tooNew = "it has format %.0f, and this driftscan reads up to %d: upgrade driftscan"
		return fmt.Errorf(tooNew, version, FormatVersion)
	}
	var r record
	err := json.Unmarshal(raw, &r, value.Lenient...)
	switch {
	case err == nil && r.Header != nil && f.records == 1:
		f.own = true
		taken, _ := time.Parse(time.RFC3339, r.Header.Taken) // a time that is not known is zero
		f.store.oldestHeader = earlier(f.store.oldestHeader, taken)
		f.store.Taken = r.Header.Taken
	case err == nil && r.Coverage != nil && f.own:
		return f.store.addCoverage(r.Coverage, f.name)
	case err == nil && r.Searched != nil && f.own:
		f.store.kept.searched[r.Searched.Project] = *r.Searched
	case err == nil && r.End != nil && f.own && r.End.Lines == f.records-1:
		f.ended = true
	default:
		return errors.New("lines were removed, added or moved, so what it covers is not known: " + retakeAdvice)
	}
	return nil
}
