// Package ignore decides which resources and attributes a team has chosen not to hear about.
package ignore

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"driftscan/internal/resource"
	"driftscan/internal/textio"
	"driftscan/internal/value"
)

// DefaultFile is read from the working folder, if it is there.
const DefaultFile = ".driftignore"

// Rule is a line of .driftignore, or an entry of the settings file.
type Rule struct {
	// Pattern is a glob over TYPE.ID or TYPE.ID.FIELD. With a leading "!", it takes back what earlier rules matched.
	Pattern string
	// Labels must all be on the resource. Their values are globs.
	Labels map[string]string
	Reason string
	// Expires is the last day on which the rule holds.
	Expires time.Time
	// Origin is its file and line.
	Origin string
}

type compiled struct {
	Rule
	order   int
	negated bool
	glob    *regexp.Regexp
	labels  map[string]*regexp.Regexp
	matched atomic.Bool
}

// Rules are applied in order, and the last that matches wins. The zero value ignores nothing.
type Rules struct {
	rules []*compiled
	// Generated files have a line for each resource, so rules without a wildcard are looked up and not tried.
	literal             map[string][]*compiled
	globs               []*compiled
	negates, usesLabels bool
	expired             []string
}

// Add appends a rule, unless it had expired by today.
func (r *Rules) Add(rule Rule, today time.Time) {
	if !rule.Expires.IsZero() && today.Format(time.DateOnly) > rule.Expires.Format(time.DateOnly) {
		r.expired = append(r.expired, fmt.Sprintf("%s: the ignore rule expired on %s, and no longer applies", rule.Origin, rule.Expires.Format(time.DateOnly)))
		return
	}
	pattern, negated := strings.CutPrefix(rule.Pattern, "!")
	c := &compiled{Rule: rule, order: len(r.rules), negated: negated, labels: map[string]*regexp.Regexp{}}
	for key, pattern := range rule.Labels {
		c.labels[key] = compile(pattern)
	}
	r.rules, r.negates, r.usesLabels = append(r.rules, c), r.negates || negated, r.usesLabels || len(rule.Labels) > 0
	if strings.ContainsAny(pattern, "*?") {
		c.glob, r.globs = compile(pattern), append(r.globs, c)
		return
	}
	if r.literal == nil {
		r.literal = map[string][]*compiled{}
	}
	name := escape.ReplaceAllString(strings.ReplaceAll(pattern, "[0]", ""), "$1")
	r.literal[name] = append(r.literal[name], c)
}

var escape = regexp.MustCompile(`\\(.?)`)

// Negates reports whether any rule takes back what another matched.
func (r *Rules) Negates() bool { return r.negates }

// UsesLabels reports whether any rule needs a resource's labels.
func (r *Rules) UsesLabels() bool { return r.usesLabels }

// compile makes * match anything, dots and slashes too, and ? any one character. A backslash takes the next as it is.
func compile(glob string) *regexp.Regexp {
	var pattern strings.Builder
	escaped := false
	for _, c := range strings.ReplaceAll(glob, "[0]", "") {
		switch {
		case !escaped && c == '\\':
			escaped = true
			continue
		case !escaped && c == '*':
			pattern.WriteString(".*")
		case !escaped && c == '?':
			pattern.WriteString(".")
		default:
			pattern.WriteString(regexp.QuoteMeta(string(c)))
		}
		escaped = false
	}
	return regexp.MustCompile("^(?s:" + pattern.String() + ")$")
}

const (
	maxFileSize   = 16 << 20
	maxRuleLength = 4096
)

// AddFile appends the rules of a file in driftctl's syntax.
func (r *Rules) AddFile(path string) error {
	content, err := textio.ReadFile(path, maxFileSize)
	if err == nil {
		err = r.addLines(path, string(content))
	}
	if err != nil {
		return fmt.Errorf("ignore file %s: %w", path, err)
	}
	return nil
}

var (
	lineEnd         = regexp.MustCompile(`\r\n?|\n`)
	trailingComment = regexp.MustCompile(`(^|\s)#.*`)
)

func (r *Rules) addLines(path, content string) error {
	for i, line := range lineEnd.Split(content, -1) {
		if len(line) > maxRuleLength || strings.ContainsRune(line, 0) {
			return errors.New("it is not text with one TYPE.ID or TYPE.ID.FIELD glob to a line")
		}
		if pattern := strings.TrimSpace(trailingComment.ReplaceAllString(line, "")); pattern != "" {
			r.Add(Rule{Pattern: pattern, Origin: fmt.Sprintf("%s:%d", path, i+1)}, time.Time{})
		}
	}
	return nil
}

// Match returns where the rule that ignores a resource (path is nil) or one of its attributes
// stands, with its reason. It returns "" if none does.
func (r *Rules) Match(id resource.ID, labels value.Value, path value.Path) string {
	if len(r.rules) == 0 {
		return ""
	}
	names := spellings(id, path)
	var matching []*compiled
	for _, name := range names {
		matching = append(matching, r.literal[name]...)
	}
	for _, rule := range r.globs {
		if slices.ContainsFunc(names, rule.glob.MatchString) {
			matching = append(matching, rule)
		}
	}
	var verdict *compiled
	for _, rule := range matching {
		if rule.hasLabels(labels) {
			if rule.matched.Store(true); verdict == nil || rule.order > verdict.order {
				verdict = rule
			}
		}
	}
	switch {
	case verdict == nil || verdict.negated:
		return ""
	case verdict.Reason != "":
		return verdict.Origin + " (" + verdict.Reason + ")"
	default:
		return verdict.Origin
	}
}

func (c *compiled) hasLabels(labels value.Value) bool {
	for key, glob := range c.labels {
		if label := labels.Get(key); !label.Exists() || !glob.MatchString(label.Text()) {
			return false
		}
	}
	return true
}

// spellings returns every name under which a rule may mean the resource, or the attribute or a block above it.
// A key may be written in brackets, after a dot as driftctl has it, or left out.
func spellings(id resource.ID, path value.Path) []string {
	whole := string(id.Type) + "." + id.String()
	names := []string{string(id.Type), whole}
	bare, bracketed, dotted := whole, whole, whole
	for _, step := range path {
		bare, bracketed, dotted = bare+"."+step.Name, bracketed+"."+step.Name, dotted+"."+step.Name
		names = append(names, bare, bracketed, dotted)
		if step.Key.Kind() == value.String {
			dotted += "." + step.Key.Text()
		}
		if step.Key.Kind() == value.String || step.Key.Float() > 0 {
			bracketed += "[" + step.Key.String() + "]"
			names = append(names, bracketed, dotted)
		}
	}
	return names
}

// Warnings names the rules that have expired, and those that nothing has matched.
func (r *Rules) Warnings() []string {
	warnings := slices.Clone(r.expired)
	for _, rule := range r.rules {
		if !rule.matched.Load() {
			warnings = append(warnings, fmt.Sprintf("%s: the ignore rule %s matches nothing in this scan", rule.Origin, rule.Pattern))
		}
	}
	return warnings
}
