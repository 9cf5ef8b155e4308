package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"driftscan/internal/base/textio"
)

// Accept writes acceptances into a settings file, each in the place of an earlier one of its key.
// It creates the file if need be, and otherwise keeps every other line as it is.
func Accept(path string, acceptances ...Acceptance) error {
	before, err := os.ReadFile(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return err
	}
	after := string(before)
	for _, a := range acceptances {
		if after, err = withAcceptance(path, after, a); err != nil {
			return err
		}
	}
	if isNew {
		file := textio.File{Name: filepath.Base(path), Content: []byte(after), Mode: 0o644}
		return textio.CreateAll(filepath.Dir(path), []textio.File{file})
	}
	return textio.ReplaceAll([]textio.Replacement{{Path: path, Before: before, After: []byte(after)}})
}

// withAcceptance edits the text, since the library would lay all of it out anew. Reading the result back proves it.
func withAcceptance(path, text string, a Acceptance) (string, error) {
	want, err := parse(path, []byte(text))
	if err != nil {
		return "", err
	}
	place := slices.IndexFunc(want.Accepted, func(earlier Acceptance) bool { return earlier.Key == a.Key })
	top, _ := parseYAML([]byte(text)) // it has just been read
	edited := newDocument(text).with(top, place, a)

	got, err := parse(path, []byte(edited))
	if place < 0 {
		want.Accepted = append(want.Accepted, a)
	} else {
		want.Accepted[place] = a
	}
	if err != nil || !reflect.DeepEqual(got.meaning(), want.meaning()) {
		const problem = "%s is laid out in a way that driftscan cannot add to: put this under `accepted:` yourself:\n%s"
		return "", fmt.Errorf(problem, path, strings.Join(a.lines("  "), "\n"))
	}
	return edited, nil
}

// meaning leaves out the lines that things stand on.
func (s *Settings) meaning() *Settings {
	for i := range s.Flags {
		s.Flags[i].Origin = ""
	}
	for i := range s.Ignore {
		s.Ignore[i].Origin = ""
	}
	for i, a := range s.Accepted {
		s.Accepted[i].Reason = strings.TrimSpace(a.Reason)
		s.Accepted[i].Until, _ = time.Parse(time.DateOnly, a.Until.Format(time.DateOnly))
	}
	return s
}

func (a Acceptance) lines(indent string) []string {
	return []string{
		indent + "- key: " + scalar(a.Key),
		indent + "  resource: " + scalar(a.Resource),
		indent + "  reason: " + scalar(strings.TrimSpace(a.Reason)),
		indent + "  until: " + a.Until.Format(time.DateOnly),
		indent + "  fingerprint: " + scalar(a.Fingerprint),
	}
}

// scalar spells text on one line. YAML reads Go's quoted strings.
func scalar(text string) string {
	spelled, err := yaml.Marshal(text)
	line := strings.TrimSuffix(string(spelled), "\n")
	if err != nil || strings.Contains(line, "\n") {
		return strconv.Quote(text)
	}
	return line
}

// document has a file's lines, each with its ending.
type document struct {
	lines  []string
	ending string
}

func newDocument(text string) document {
	d := document{lines: slices.Collect(strings.Lines(text)), ending: "\n"}
	if strings.Contains(text, "\r") {
		d.ending = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		d.lines[len(d.lines)-1] += d.ending
	}
	return d
}

var emptyValue = regexp.MustCompile(`: +(\[ *\]|null|~)`)

// with puts an acceptance at a place in the list, or after the last if that is negative.
func (d document) with(top *yaml.Node, place int, a Acceptance) string {
	key, list := acceptedIn(top)
	end := len(d.lines)
	switch {
	case key == nil:
		indent := ""
		if top != nil {
			indent = strings.Repeat(" ", top.Column-1)
		}
		return d.replaced(end, end, append([]string{indent + acceptedKey + ":"}, a.lines(indent+"  ")...))
	case len(list.Content) == 0 && key.Line <= end:
		d.lines[key.Line-1] = emptyValue.ReplaceAllString(d.lines[key.Line-1], ":")
		return d.replaced(key.Line, key.Line, a.lines(strings.Repeat(" ", key.Column+1)))
	case list.Kind != yaml.SequenceNode || key.Line > end:
		return ""
	}
	indent := strings.Repeat(" ", list.Column-1)
	if place < 0 {
		_, end = d.extent(list.Content[len(list.Content)-1], indent)
		return d.replaced(end, end, a.lines(indent))
	}
	start, end := d.extent(list.Content[place], indent)
	return d.replaced(start, end, a.lines(indent))
}

func acceptedIn(top *yaml.Node) (key, list *yaml.Node) {
	if top == nil {
		return nil, nil
	}
	for pair := range slices.Chunk(top.Content, 2) {
		if pair[0].Value == acceptedKey {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

// extent returns the lines of a list's item: its first, and those after it that are indented past the dash.
func (d document) extent(item *yaml.Node, indent string) (start, end int) {
	end = min(item.Line, len(d.lines))
	start = end - 1
	for i := end; i < len(d.lines); i++ {
		text := strings.TrimSpace(d.lines[i])
		if text == "" || strings.HasPrefix(text, "#") {
			continue
		}
		if !strings.HasPrefix(d.lines[i], indent+" ") {
			break
		}
		end = i + 1
	}
	return start, end
}

func (d document) replaced(start, end int, lines []string) string {
	before, after := strings.Join(d.lines[:start], ""), strings.Join(d.lines[end:], "")
	return before + strings.Join(lines, d.ending) + d.ending + after
}
