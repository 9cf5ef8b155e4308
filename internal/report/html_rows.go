package report

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/terminal"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// The page's rows: one for each resource, under the headings of the outline.

type pageGroup struct {
	Title string
	// Meaning is empty for a stack, whose findings the script counts.
	Meaning   string
	Kind      pageGroupKind
	Resources []*pageResource
}

// pageGroupKind tells the script how to show a group at first.
type pageGroupKind string

const (
	newGroup       pageGroupKind = "new"
	riskyGroup     pageGroupKind = "risky"
	findingsGroup  pageGroupKind = "findings"
	knownGroup     pageGroupKind = "known"
	knownRiskGroup pageGroupKind = "known-risk"
	quietGroup     pageGroupKind = "quiet"
)

var leadingKinds = map[heading]pageGroupKind{newHeading: newGroup, riskyHeading: riskyGroup}

type pageResource struct {
	Status                            drift.Status
	Name, Type, Project, State, Where string
	Key                               string          `json:",omitempty"`
	Owners                            []string        `json:",omitempty"`
	Marks                             []mark          `json:",omitempty"`
	Risky, New                        bool            `json:",omitzero"`
	Changes                           []pageChange    `json:",omitempty"`
	Remarks                           []string        `json:",omitempty"`
	Steps                             []findings.Step `json:",omitempty"`
	// Targets are its words in the command that undoes several.
	Targets []string `json:",omitempty"`
}

type pageChange struct {
	Path string
	// Code is left out if the code's value is not known.
	Code, State, Live pageValue `json:",omitzero"`
	Marks             []mark    `json:",omitempty"`
}

type pageValue struct {
	Lines []string
	// Whole is there if Lines leave something out.
	Whole string `json:",omitempty"`
}

// pageRows gathers the rows of a report.
type pageRows struct {
	groups     []pageGroup
	hasHistory bool
	// joined has the targets of the commands that undo several findings.
	joined    map[findings.Managed]bool
	byAddress map[findings.Managed]*pageResource
}

func pageGroups(r *findings.Report, o outline) []pageGroup {
	rows := pageRows{
		hasHistory: followsAScan(r),
		joined:     map[findings.Managed]bool{}, byAddress: map[findings.Managed]*pageResource{},
	}
	for _, undo := range r.Undo {
		for _, target := range undo.Targets {
			rows.joined[findings.Managed{State: undo.State, Address: target}] = true
		}
	}
	for _, g := range o.groups {
		rows.add(cmp.Or(leadingKinds[g.heading], findingsGroup), g)
	}
	inSight := group{heading: heading{Title: o.knownRisks().Title, Meaning: knownHeading.Meaning}}
	folded := group{heading: knownHeading}
	for _, resource := range o.known {
		if hasRisk(resource) {
			inSight.resources = append(inSight.resources, resource)
		} else {
			folded.resources = append(folded.resources, resource)
		}
	}
	rows.add(knownRiskGroup, inSight)
	rows.add(knownGroup, folded)
	rows.add(quietGroup, group{heading: quietHeading, resources: o.quiet})
	return rows.groups
}

func (rows *pageRows) add(kind pageGroupKind, g group) {
	shown := pageGroup{Title: terminal.Inert(g.name()), Meaning: g.Meaning, Kind: kind}
	for _, resource := range g.resources {
		row := newPageResource(resource)
		row.Targets = joinedTargets(resource, rows.joined)
		row.New = resource.IsNew
		if !rows.hasHistory {
			row.New = isNewSinceBaseline(resource)
		}
		twin := rows.byAddress[resource.Managed()]
		if twin != nil && (twin.Status == diverged) != (row.Status == diverged) {
			twin.join(row)
			continue
		}
		if resource.Address != "" {
			rows.byAddress[resource.Managed()] = row
		}
		shown.Resources = append(shown.Resources, row)
	}
	rows.groups = append(rows.groups, shown)
}

func isNewSinceBaseline(r *findings.Resource) bool {
	isNew := func(s findings.Standing) bool { return s.Baseline == findings.New || s.Baseline == findings.Altered }
	isNewChange := func(c findings.Change) bool { return isNew(c.Standing) }
	return isNew(r.Standing) || slices.ContainsFunc(r.Changes, isNewChange)
}

// join makes one row of a resource's changes and its divergences. It stays where the more pressing of them was.
func (row *pageResource) join(other *pageResource) {
	status := row.Status
	if status == diverged {
		status = other.Status
	}
	if status == drift.InSync {
		row.Status = diverged
	} else {
		row.Status, other.Marks = status, append(other.Marks, mark{Text: "diverged too"})
	}
	row.Key = cmp.Or(row.Key, other.Key)
	row.Risky, row.New = row.Risky || other.Risky, row.New || other.New
	row.Marks = union(row.Marks, other.Marks)
	row.Remarks = union(row.Remarks, other.Remarks)
	row.Changes = append(row.Changes, other.Changes...)
	row.Targets = append(row.Targets, other.Targets...)
	for _, step := range other.Steps {
		isSame := func(s findings.Step) bool {
			return s.Text == step.Text && s.HCL == step.HCL && s.Command == step.Command
		}
		if !slices.ContainsFunc(row.Steps, isSame) {
			row.Steps = append(slices.Clip(row.Steps), step)
		}
	}
}

func union[T comparable](some, more []T) []T {
	for _, item := range more {
		if !slices.Contains(some, item) {
			some = append(some, item)
		}
	}
	return some
}

func newPageResource(r *findings.Resource) *pageResource {
	shown := &pageResource{
		Status: r.Status, Name: terminal.Inert(r.Name()), Type: r.Type, Project: r.Place(),
		State: terminal.Inert(r.Holder()), Where: terminal.Inert(whereabouts(r, true)),
		Key: r.ShortKey, Owners: r.Owners,
		Marks: append(riskMarks(r), resourceMarks(r)...), Risky: hasRisk(r),
		Steps: withTargetCaveat(r.NextSteps),
	}
	if len(r.Changes) > 0 { // a closed row does not show the changes' own marks
		shown.Marks = slices.Concat(shown.Marks, markOfReplacement(r.Replaces()), marksOfStanding(r.Standing))
	}
	shown.Marks = append(shown.Marks, marksOfAgeAndOwners(r)...) // the key is a link
	for _, change := range r.Changes {
		shown.Changes = append(shown.Changes, newPageChange(r, change))
	}
	for _, hidden := range r.Suppressed {
		change := pageChange{Path: terminal.Inert(hidden.Path.String()), Marks: markOfSuppression(hidden)}
		change.State, change.Live = pageSides(r, hidden.Values)
		shown.Changes = append(shown.Changes, change)
	}
	for _, line := range remarks(r) {
		shown.Remarks = append(shown.Remarks, terminal.Inert(line.String()))
	}
	return shown
}

func newPageChange(r *findings.Resource, change findings.Change) pageChange {
	shown := pageChange{
		Path: terminal.Inert(change.Path.String()), Marks: append(changeMarks(r, change), markOfPlace(change.Code)...),
	}
	shown.State, shown.Live = pageSides(r, change.Values)
	switch {
	case r.Status == diverged:
		shown.Code, shown.State = shown.State, shown.Live
	case !change.Configured.Exists():
	case !change.Configured.IsSet():
		shown.Code.Lines = []string{"(not set)"}
	case value.Equal(change.Configured, change.State):
		shown.Code = shown.State
	case value.Equal(change.Configured, change.Live):
		shown.Code = shown.Live
	default:
		change.State = change.Configured
		shown.Code, _ = pageSides(r, change.Values)
	}
	return shown
}

// pageSides has what two lists share on both sides: a few items whole, and more as a count.
func pageSides(r *findings.Resource, values findings.Values) (before, after pageValue) {
	const mostKeptListed = 4
	d := differenceOf(r, values)
	old, live := d.sides()
	isCounted := false
	if d.isOfItems {
		_, kept := splitItems(shortenLinks(r.ID, values.State, values.Live))
		isCounted = len(kept) > mostKeptListed || strings.Contains(strings.Join(kept, ""), secret.Mask)
		if isCounted {
			kept = d.keptNote
		}
		old, live = slices.Concat(kept, prefixed("- ", d.gone)), slices.Concat(kept, prefixed("+ ", d.came))
	}
	return newPageValue(old, values.State, isCounted), newPageValue(live, values.Live, isCounted)
}

func newPageValue(lines []string, whole value.Value, isCounted bool) pageValue {
	if len(lines) == 0 {
		return pageValue{Lines: []string{noValue}}
	}
	var shown pageValue
	isCut := isCounted
	for _, line := range lines {
		shown.Lines = append(shown.Lines, terminal.Inert(line))
		isCut = isCut || strings.Contains(line, "…")
	}
	if isCut && whole.IsSet() {
		shown.Whole = terminal.Inert(spell(whole))
	}
	return shown
}
