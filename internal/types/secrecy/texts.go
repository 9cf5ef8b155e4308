package secrecy

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
)

// Texts are secret values, to be looked for in text that has no schema, such as a patch or an error.
// The zero value has none. A search takes as long as the text is, however many there are.
type Texts struct {
	known map[string]bool
	// masker is made for the first search after an Add.
	masker *strings.Replacer
}

const (
	// shortest is the length below which a secret would be found inside any text.
	shortest = 4
	// Telling is the length from which a part of a secret stands for it.
	Telling = 8
)

var (
	// respelled matches what some syntax escapes, or breaks a line at.
	respelled = regexp.MustCompile(`[^!-~]|["'\\$%{}<>&]`)
	word      = regexp.MustCompile(`^([a-z_-]+|[A-Z_]+)$`)
	quoted    = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"`)
	// escaper spells a text as it stands in an HCL template, or between YAML's single quotes.
	escaper = strings.NewReplacer("${", "$${", "%{", "%%{", "'", "''")
	// assigned finds the values that stand by themselves.
	assigned = regexp.MustCompile(`(?m)(?:[=:\[,]|^.\s*-?)[ \t]*["']?([^\s"',\[\]{}]+)`)
)

// Add takes every string and number in a value.
func (t *Texts) Add(v value.Value) {
	for _, item := range v.Items() {
		t.Add(item)
	}
	for _, member := range v.Members() {
		t.Add(member.Value)
	}
	if v.Kind() == value.String || v.Kind() == value.Number {
		t.addText(v.Text())
	}
}

// AddWithKeys takes a map's keys too, unless they are plain words, which name its parts.
func (t *Texts) AddWithKeys(v value.Value) {
	t.Add(v)
	for _, member := range v.Members() {
		if !word.MatchString(member.Name) {
			t.addText(member.Name)
		}
	}
}

func (t *Texts) addText(text string) {
	if t.known == nil {
		t.known = map[string]bool{}
	}
	t.masker = nil
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		t.known[line] = true
		t.known[strings.Trim(value.NewString(line).String(), `"`)] = true
		t.known[escaper.Replace(line)] = true
		for _, part := range respelled.Split(line, -1) {
			if len(part) >= Telling {
				t.known[part] = true
			}
		}
	}
}

// Mask returns a text without them.
func (t *Texts) Mask(text string) string {
	if t.masker == nil {
		longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
		var pairs []string
		for _, known := range slices.SortedFunc(maps.Keys(t.known), longestFirst) {
			if len(known) >= shortest {
				pairs = append(pairs, known, secret.Mask)
			}
		}
		t.masker = strings.NewReplacer(pairs...)
	}
	return t.masker.Replace(text)
}

// InHunksOf returns the test for the hunks of a file's patch: whether one shows any of them, or what the file's
// own text gives away as a secret.
func (t *Texts) InHunksOf(before, after string) func(hunk string) bool {
	lines := secret.Lines(before)
	maps.Copy(lines, secret.Lines(after))
	return func(hunk string) bool {
		_, body, _ := strings.Cut(hunk, "\n")
		for line := range strings.Lines(body) {
			for part := range strings.SplitSeq(line[1:], "\r") { // past the sign
				if lines[strings.TrimSpace(part)] {
					return true
				}
			}
		}
		return t.areIn(body)
	}
}

// areIn finds them in another spelling too.
func (t *Texts) areIn(code string) bool {
	shows := func(text string) bool { return t.Mask(text) != text }
	showsUnquoted := func(literal string) bool {
		text, _ := strconv.Unquote(literal) // one that Go cannot read is empty
		return shows(text)
	}
	isKnown := func(match []string) bool { return t.known[match[1]] }
	return shows(code) || slices.ContainsFunc(quoted.FindAllString(code, -1), showsUnquoted) ||
		slices.ContainsFunc(assigned.FindAllStringSubmatch(code, -1), isKnown)
}
