package readers

import (
	"slices"

	"driftscan/internal/types/catalog"
)

// Skipped is an optional type that was not read, or not all of it. That leaves a scan complete.
type Skipped struct {
	Type, Container, Why string
	// Permission is the one that would let it be read, if any would.
	Permission string
}

// Excuses reports whether a gap only leaves a type unchecked.
func (r Request) Excuses(gap Gap, t *catalog.Type) bool {
	isNoFault := gap.Permission != "" || gap.Unavailable
	return isNoFault && t.Optional && !slices.Contains(r.Named, t.Name)
}

// excuse notes the types for which a gap is no failure, and returns the gap of the others.
func (u *unpacking) excuse(gap Gap) Gap {
	others := slices.Clone(gap.Types)
	for _, t := range u.request.Types {
		if !slices.Contains(gap.Types, t.Name) || !u.request.Excuses(gap, t) {
			continue
		}
		others = slices.DeleteFunc(others, func(name string) bool { return name == t.Name })
		own := gap
		own.Types = []string{t.Name}
		skipped := Skipped{Type: t.Name, Container: u.Project, Why: gap.WhySkipped(), Permission: gap.Permission}
		if u.request.Touches(own) && !slices.Contains(u.Skipped, skipped) {
			u.Skipped = append(u.Skipped, skipped)
		}
	}
	gap.Types = others
	return gap
}

// WhySkipped words a gap that a request excuses.
func (g Gap) WhySkipped() string {
	if g.Permission != "" {
		return "the caller lacks " + g.Permission
	}
	return g.Cause
}

// failures returns the gaps that make the read incomplete, and notes the rest as skipped.
func (u *unpacking) failures() []Gap {
	for _, t := range u.request.Types {
		if _, searched := u.Searched[t.Name]; !searched && u.request.canHold(t) {
			u.excuse(Gap{Types: []string{t.Name}, Cause: NotCovered, Unavailable: true})
		}
	}
	var failures []Gap
	for _, gap := range u.Gaps {
		if gap = u.excuse(gap); !gap.Vacant && u.request.Touches(gap) {
			failures = append(failures, gap)
		}
	}
	return failures
}
