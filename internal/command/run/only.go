package run

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// selection is what --only names: keys, and patterns as ignore rules have them.
type selection struct {
	keys     []string
	patterns *ignore.Rules
}

func newSelection(only []string) *selection {
	s := &selection{keys: only, patterns: new(ignore.Rules)}
	for _, pattern := range only {
		s.patterns.Add(ignore.Rule{Pattern: pattern, Origin: "--only"}, time.Time{})
	}
	return s
}

// has takes the paths at which the resource differs, since a pattern may name a field.
func (s *selection) has(key string, subject ignore.Subject, paths ...value.Path) bool {
	matches := func(path value.Path) bool { return s.patterns.Match(subject, path) != "" }
	return slices.Contains(s.keys, key) || matches(nil) || slices.ContainsFunc(paths, matches)
}

func (s *selection) lacksResult(r *scan.Result) bool {
	var paths []value.Path
	for _, change := range r.Changes {
		paths = append(paths, change.Path)
	}
	for _, mismatch := range r.Code.Divergences() {
		paths = append(paths, mismatch.Path)
	}
	subject := ignore.Subject{Type: r.ID.Type.Name, ID: r.ID.String(), Address: r.Address(), Stack: r.StackName()}
	return !s.has(findings.KeyOf(r.Result).Short(), subject, paths...)
}

// excerpt returns the outcome with only what is selected. Its errors stay, since they may hide more of that.
func (s *selection) excerpt(whole *scan.Outcome) (*scan.Outcome, error) {
	part := *whole
	part.Results = slices.DeleteFunc(slices.Clone(whole.Results), s.lacksResult)
	part.Unapplied = slices.DeleteFunc(slices.Clone(whole.Unapplied), func(u scan.Unapplied) bool {
		subject := ignore.Subject{Type: u.Type, Address: u.Address, Stack: whole.Stacks.Of(u.State).Name}
		return !s.has(keyOfUnapplied(u), subject)
	})
	if len(part.Results)+len(part.Unapplied)+len(part.Errors) == 0 {
		const problem = "--only %s matches nothing in this scan: give a finding's key, an address or TYPE.ID, " +
			"and the flags of the report that had it"
		return nil, fmt.Errorf(problem, strings.Join(s.keys, ", "))
	}
	return &part, nil
}

// unmatched returns the keys and patterns that select nothing. Among others, such a slip would go unseen.
func (s *selection) unmatched(part *scan.Outcome) []string {
	return slices.DeleteFunc(slices.Clone(s.keys), func(only string) bool {
		_, err := newSelection([]string{only}).excerpt(part)
		return err == nil
	})
}

// trim takes out of the excerpt's report what it says of the rest.
func (s *selection) trim(report *findings.Report) {
	for i := range report.Projects {
		report.Projects[i].ManagedPercent = nil
	}
	for i := range report.Containers {
		report.Containers[i].ManagedPercent = nil
	}
	if b := report.Baseline; b != nil {
		isOther := func(v findings.Vanished) bool {
			subject := ignore.Subject{Type: v.Type, ID: v.ID, Address: v.Address}
			return !s.has(findings.Key{Type: v.Type, ID: v.ID}.Short(), subject)
		}
		b.Mended, b.Absorbed = slices.DeleteFunc(b.Mended, isOther), slices.DeleteFunc(b.Absorbed, isOther)
	}
}

// keepUnchecked drops what went unchecked of other resources and types. A stack or a state may hide any.
func (s *selection) keepUnchecked(report *findings.Report) {
	report.Unsupported, report.TypesWithAll, report.Summary.MoreWithAll = nil, nil, 0
	report.Unchecked = slices.DeleteFunc(report.Unchecked, func(entry findings.Unchecked) bool {
		isOfIt := func(r findings.Resource) bool {
			return entry.What == r.Type || value.Within(entry.What, r.Name())
		}
		isWide := entry.Kind == findings.UncheckedStack || entry.Kind == findings.UncheckedState
		isNamed := s.has("", ignore.Subject{Address: entry.What, Stack: entry.Stack})
		return !isWide && !isNamed && !slices.ContainsFunc(report.Resources, isOfIt)
	})
}
