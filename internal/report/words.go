package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/terminal"
)

// The wording that all formats share.

// section is one status that a reader must look at.
type section struct {
	Status         drift.Status
	Title, Meaning string
}

var sections = []section{
	{drift.Changed, "Changed", "the cloud differs from the state"},
	{drift.Missing, "Missing", "in a state, but gone from the cloud"},
	{drift.Unmanaged, "Unmanaged", "in the cloud, but in no state"},
	{diverged, "Diverged", "the code differs from both the state and the cloud"},
	{drift.Unknown, "Unknown", "could not be read, so may have drifted"},
}

const replacementMark = "! forces replacement"

// remark is a line about a resource, besides its changes.
type remark struct{ Label, Text string }

func (r remark) String() string { return r.Label + ": " + r.Text }

func remarks(r *findings.Resource) []remark {
	var lines []remark
	if r.Condition != "" && r.Status != drift.InSync {
		lines = append(lines, remark{"condition", r.Condition})
	}
	if r.Reason != "" {
		lines = append(lines, remark{"reason", r.Reason})
	}
	if r.LatestChange != nil {
		lines = append(lines, remark{"latest change to this resource", latestChange(r.LatestChange)})
	}
	for _, note := range r.Notes {
		lines = append(lines, remark{"note", note})
	}
	return lines
}

func latestChange(c *findings.LatestChange) string {
	text := c.Who
	if c.ImpersonatedBy != "" {
		text = c.ImpersonatedBy + " as " + c.Who
	}
	if c.Through != "" {
		text += " through " + c.Through
	}
	when := c.When
	if at, err := time.Parse(time.RFC3339, when); err == nil {
		when = at.UTC().Format("2006-01-02 15:04 UTC")
	}
	return fmt.Sprintf("%s, %s (%s)", text, when, c.Method)
}

// mark is a few words that go beside a finding.
type mark struct {
	Text string
	// Warns makes it stand out, in the formats that have colour.
	Warns bool `json:",omitzero"`
}

func marks(standing findings.Standing, replaces bool) []mark {
	var all []mark
	if replaces {
		all = append(all, mark{Text: replacementMark, Warns: true})
	}
	switch standing.Baseline {
	case findings.Known:
		all = append(all, mark{Text: "known"})
	case findings.New, findings.Altered:
		all = append(all, mark{Text: string(standing.Baseline) + " since the baseline"})
	}
	if standing.ResolvedByPlan != "" {
		all = append(all, mark{Text: "resolved: the plan " + standing.ResolvedByPlan})
	}
	if standing.KeptByCode {
		all = append(all, mark{Text: "kept by the code"})
	}
	return all
}

func changeMarks(c findings.Change) []mark {
	return append(riskMarks(c.Risk), marks(c.Standing, c.ForcesReplacement)...)
}

// standingMarks leaves those of a resource with changes to them.
func standingMarks(r *findings.Resource) []mark {
	if len(r.Changes) > 0 {
		return nil
	}
	return marks(r.Standing, false)
}

func resourceMarks(r *findings.Resource) []mark {
	return append(riskMarks(r.Risk), standingMarks(r)...)
}

func joinMarks(marks []mark) string {
	texts := make([]string, len(marks))
	for i, m := range marks {
		texts[i] = m.Text
	}
	return strings.Join(texts, "; ")
}

func withMarks(text string, marks []mark) string {
	if len(marks) == 0 {
		return text
	}
	return text + " (" + joinMarks(marks) + ")"
}

// whereabouts says which resource an address stands for, and where it is written down.
func whereabouts(r *findings.Resource) string {
	switch {
	case r.Address == "":
		return r.Type
	case r.ID == "" && r.Code != nil:
		return "at " + r.Code.String() + ", for " + r.State
	case r.Code != nil:
		return r.ID + " at " + r.Code.String()
	default:
		return r.ID + " in " + r.State
	}
}

func changeSentence(r *findings.Resource, c findings.Change) string {
	state, live := briefSides(c.Values)
	text := fmt.Sprintf("%s is %s in the %s and %s live", c.Path, state, heldAgainst(r), live)
	if c.Origin != nil {
		text += ", from " + c.Origin.String()
	}
	return withMarks(text, changeMarks(c))
}

// details returns all that there is to say of a resource, but for its changes, as plain lines.
func details(r *findings.Resource) []string {
	lines := []string{whereabouts(r)}
	for _, line := range remarks(r) {
		lines = append(lines, line.String())
	}
	for _, step := range r.NextSteps {
		lines = append(lines, step.Text)
		if code := step.HCL + step.Command; code != "" {
			lines = append(lines, strings.Split(code, "\n")...)
		}
	}
	if needsTargetCaveat(r.NextSteps) {
		lines = append(lines, targetCaveat)
	}
	return lines
}

func meaning(status drift.Status) string {
	if i := slices.IndexFunc(sections, func(s section) bool { return s.Status == status }); i >= 0 {
		return sections[i].Meaning
	}
	return strings.ReplaceAll(string(status), "_", " ")
}

// list is a titled list that follows the findings.
type list struct {
	Title string
	Items []string
}

// closingLists leaves out those with nothing in them.
func closingLists(r *findings.Report) []list {
	var lists []list
	b := r.Baseline
	if b != nil {
		const absorbed = "Absorbed into state: the state took the live value, and the cloud is as it was"
		lists = []list{{"Mended since the baseline", vanished(b.Mended)}, {absorbed, vanished(b.Absorbed)}}
	}
	lists = append(lists, list{"Not checked", uncheckedDetails(r)})
	return slices.DeleteFunc(lists, func(l list) bool { return len(l.Items) == 0 })
}

func vanished(entries []findings.Vanished) []string {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = cmp.Or(entry.Address, entry.ID) + ": " + cmp.Or(entry.Path.String(), "was "+string(entry.Was))
	}
	return lines
}

func errorMessages(r *findings.Report) []string {
	messages := make([]string, len(r.Errors))
	for i, e := range r.Errors {
		messages[i] = e.Message
	}
	return messages
}

// remarkable returns the resources that are in sync but have something to say.
func remarkable(r *findings.Report) []*findings.Resource {
	return slices.DeleteFunc(r.With(drift.InSync), func(resource *findings.Resource) bool {
		return len(resource.Notes)+len(resource.Suppressed) == 0
	})
}

// verdict is the first half of the closing line: what was found.
func verdict(r *findings.Report) string {
	text := statusVerdict(r)
	shared, risky := failingInSync(r), len(riskList(r).Items)
	if shared > 0 {
		text += fmt.Sprintf(" Failing the run: %d that several states manage.", shared)
	}
	if risky > 0 {
		text += fmt.Sprintf(" Risky: %d.", risky)
	}
	return text
}

// failingInSync counts what only --fail-on shared can fail.
func failingInSync(r *findings.Report) int {
	passes := func(resource *findings.Resource) bool { return !resource.Failing }
	return len(slices.DeleteFunc(r.With(drift.InSync), passes))
}

func statusVerdict(r *findings.Report) string {
	s := r.Summary
	found := tally{
		{s.Changed, "changed"}, {s.Missing, "missing"}, {s.Unmanaged, "unmanaged"}, {s.Diverged, "diverged"},
	}.String()
	inSync := fmt.Sprintf("%d in sync", s.InSync)
	total, failing := s.Changed+s.Missing+s.Unmanaged+s.Diverged, s.Failing-failingInSync(r)
	switch {
	case !r.Complete:
		counts := strings.TrimPrefix(found+", "+inSync, ", ")
		return "Incomplete scan: " + counts + "; " + terminal.Plural(len(r.Errors), "error") + "."
	case total == 0 && s.InSync == 0:
		return "Nothing was compared."
	case total == 0:
		return "No drift: " + inSync + "."
	case failing < total:
		return fmt.Sprintf("Drift: %s (%d failing the run); %s.", found, failing, inSync)
	default:
		return "Drift: " + found + "; " + inSync + "."
	}
}

// unchecked is the second half of the closing line: what the verdict does not cover.
func unchecked(r *findings.Report) string {
	attributes := 0
	for _, paths := range r.NotChecked {
		attributes += len(paths)
	}
	s := r.Summary
	counts := tally{
		{s.Unknown, "unknown"}, {s.Ignored, "ignored"},
		{s.Unsupported - s.OtherProviders, "of other types"}, {s.OtherProviders, "of other providers"},
		{s.IgnoredChanges, "ignored change(s)"}, {attributes, "unfamiliar attribute(s)"},
		{len(r.NotCovered), "type(s) that the source lacks in whole or in part"},
	}.String()
	if len(r.Errors) > 0 {
		counts = strings.TrimPrefix(counts+", and what the errors name", ", and ")
	}
	text := "Not checked: " + cmp.Or(counts, "nothing") + "."
	if s.MoreWithAll > 0 {
		text += fmt.Sprintf(" --all would check %d more.", s.MoreWithAll)
	}
	if checked := r.CrossCheck; checked != nil {
		const outcome = " Cross-check: %d agreed, %d disagreement(s)."
		text += fmt.Sprintf(outcome, checked.Agreed, len(checked.Disagreements))
	}
	return text + " " + codeCoverage(r)
}

type tally []struct {
	count int
	what  string
}

// String joins the counts that are not zero.
func (t tally) String() string {
	var parts []string
	for _, entry := range t {
		switch {
		case entry.count == 1:
			parts = append(parts, "1 "+strings.ReplaceAll(entry.what, "(s)", ""))
		case entry.count > 1:
			parts = append(parts, fmt.Sprintf("%d %s", entry.count, strings.ReplaceAll(entry.what, "(s)", "s")))
		}
	}
	return strings.Join(parts, ", ")
}

// uncheckedDetails itemizes what unchecked counts, other than the unknown resources.
func uncheckedDetails(r *findings.Report) []string {
	var lines []string
	reasons := map[string]int{}
	for _, resource := range r.With(drift.Ignored) {
		reasons[resource.Reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		lines = append(lines, fmt.Sprintf("%d ignored: %s", reasons[reason], reason))
	}
	var needAll, unsupported tally
	for _, name := range slices.Sorted(maps.Keys(r.Unsupported)) {
		if slices.Contains(r.TypesWithAll, name) {
			needAll = append(needAll, tally{{r.Unsupported[name], name}}...)
		} else {
			unsupported = append(unsupported, tally{{r.Unsupported[name], name}}...)
		}
	}
	if len(needAll) > 0 {
		lines = append(lines, "types that need --all: "+needAll.String())
	}
	if len(unsupported) > 0 {
		lines = append(lines, "types that driftscan does not support: "+unsupported.String())
	}
	for _, state := range statesWithoutCode(r) {
		lines = append(lines, "no code was found for "+state)
	}
	if len(r.NotCovered) > 0 {
		lines = append(lines, "not in the source, so unmanaged ones go unseen: "+strings.Join(r.NotCovered, "; "))
	}
	for _, t := range slices.Sorted(maps.Keys(r.NotChecked)) {
		paths := strings.Join(r.NotChecked[t], ", ")
		lines = append(lines, fmt.Sprintf("attributes of %s that driftscan does not know: %s", t, paths))
	}
	return lines
}

// origin says where the live data came from, unless that was the APIs themselves.
func origin(r *findings.Report) string {
	source := r.Source
	switch {
	case source.Kind == findings.FromAssets:
		return "Live data is from Cloud Asset Inventory, which can lag by hours. " +
			"Each finding was confirmed by a live read; recent drift may not show yet."
	case source.Kind == findings.FromSnapshot && source.Time != "":
		return fmt.Sprintf("Live data is from the snapshot %s, taken %s.", source.Name, source.Time)
	case source.Kind == findings.FromSnapshot:
		return fmt.Sprintf("Live data is from the export %s, and is as old as that is.", source.Name)
	default:
		return ""
	}
}

var projectHeader = []string{"Project", "In sync", "Changed", "Missing", "Unmanaged", "Unknown", "Managed"}

func projectRow(p findings.ProjectSummary) []string {
	row := []string{p.Project}
	for _, count := range []int{p.InSync, p.Changed, p.Missing, p.Unmanaged, p.Unknown} {
		row = append(row, strconv.Itoa(count))
	}
	switch {
	case !p.Complete:
		return append(row, "not read")
	case p.ManagedPercent == nil:
		return append(row, "-")
	default:
		return append(row, fmt.Sprintf("%d%%", *p.ManagedPercent))
	}
}
