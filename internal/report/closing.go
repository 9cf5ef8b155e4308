package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// What follows the findings, in the formats that people read.

// list is a titled list that follows the findings.
type list struct {
	Title string
	Items []string
}

// closingLists leaves out those with nothing in them.
func closingLists(r *findings.Report) []list {
	lists := []list{resolvedList(r)}
	b := r.Baseline
	if b != nil {
		const absorbed = "Absorbed into state: the state took the live value, and the cloud is as it was"
		lists = append(lists,
			list{"Mended since the baseline", vanished(b.Mended)}, list{absorbed, vanished(b.Absorbed)})
	}
	lists = append(lists,
		list{"Stacks", pairings(r)},
		list{"Rules that suppressed a difference", reasonsOfRules(r)},
		list{"Not checked", uncheckedDetails(r)},
		list{"Unchecked, and failing the run", failingUnchecked(r)},
	)
	return slices.DeleteFunc(lists, func(l list) bool { return len(l.Items) == 0 })
}

// pairings has a line for each stack, with --explain.
func pairings(r *findings.Report) []string {
	var lines []string
	for _, stack := range r.Stacks {
		if stack.Why != "" {
			parts := strings.Join(append([]string{stack.State}, stack.VarFiles...), ", ")
			lines = append(lines, stack.Name+": "+parts+" ("+stack.Why+")")
		}
	}
	return lines
}

// reasonsOfRules gives each once, with --explain.
func reasonsOfRules(r *findings.Report) []string {
	lines := map[string]bool{}
	for i := range r.Resources {
		for _, hidden := range r.Resources[i].Suppressed {
			if hidden.Why != "" {
				lines[hidden.Rule+": "+hidden.Why] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(lines))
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
	lines = append(lines, hiddenChanges(r)...)
	var needAll, unsupported countList
	for _, name := range slices.Sorted(maps.Keys(r.Unsupported)) {
		if slices.Contains(r.TypesWithAll, name) {
			needAll = append(needAll, count{r.Unsupported[name], name})
		} else {
			unsupported = append(unsupported, count{r.Unsupported[name], name})
		}
	}
	if len(needAll) > 0 {
		lines = append(lines, "types that need --all: "+needAll.String())
	}
	if len(unsupported) > 0 {
		lines = append(lines, "types that driftscan does not support: "+unsupported.String())
	}
	for _, entry := range r.Unchecked {
		isListed := entry.Kind == findings.UncheckedStack || isSkippedType(r, entry)
		if isListed && r.Summary.FailingUnchecked == 0 {
			lines = append(lines, uncheckedLine(r, entry))
		}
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

// isSkippedType leaves out a type that the source lacks, since those have a line of their own.
func isSkippedType(r *findings.Report, entry findings.Unchecked) bool {
	return entry.Kind == findings.UncheckedType && !slices.Contains(r.NotCovered, entry.What)
}

// failingUnchecked names the first few. JSON has them all.
func failingUnchecked(r *findings.Report) []string {
	const mostListed = 20
	var lines []string
	for i, entry := range r.Unchecked[:r.Summary.FailingUnchecked] {
		if i == mostListed {
			return append(lines, fmt.Sprintf("and %d more, which --format=json lists", len(r.Unchecked)-mostListed))
		}
		lines = append(lines, uncheckedLine(r, entry))
	}
	return lines
}

func uncheckedLine(r *findings.Report, entry findings.Unchecked) string {
	holder := cmp.Or(entry.Stack, entry.State)
	if len(r.States) > 1 && holder != "" && holder != entry.What {
		return entry.What + " in " + holder + ": " + entry.Why
	}
	return entry.What + ": " + entry.Why
}

// statesWithoutCode is empty if no code was compared at all, which the verdict says.
func statesWithoutCode(r *findings.Report) []string {
	if r.Code == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.States), func(state string) bool {
		_, hasCode := slices.BinarySearch(r.Code.States, state)
		return hasCode
	})
}

var projectHeader = []string{"Project", "In sync", "Changed", "Missing", "Unmanaged", "Unknown", "Managed"}

// managedMeaning says what the last column is a share of.
const managedMeaning = "Managed is the share of live resources that a state has, among the types that were searched."

var containerHeader = append([]string{"Folder or organization"}, projectHeader[1:]...)

func totalsRow(name string, p findings.Totals) []string {
	row := []string{name}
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

// totalsTable has a row for each project, or for each folder and organization.
type totalsTable struct {
	title  string
	header []string
	rows   [][]string
	// quietOnes counts those with nothing to report, if there are too many to list.
	quietOnes string
}

// totalsToShow has no table for a project that is all that was scanned.
func totalsToShow(r *findings.Report) []totalsTable {
	if len(r.Projects)+len(r.Containers) < 2 {
		return nil
	}
	projects := totalsTable{title: "Projects", header: projectHeader}
	projects.fill(len(r.Projects), func(i int) (string, findings.Totals) {
		return r.Projects[i].Project, r.Projects[i].Totals
	})
	containers := totalsTable{title: "Folders and organizations", header: containerHeader}
	containers.fill(len(r.Containers), func(i int) (string, findings.Totals) {
		return r.Containers[i].Container, r.Containers[i].Totals
	})
	isEmpty := func(t totalsTable) bool { return len(t.rows) == 0 && t.quietOnes == "" }
	return slices.DeleteFunc([]totalsTable{projects, containers}, isEmpty)
}

func (t *totalsTable) fill(count int, at func(i int) (name string, totals findings.Totals)) {
	const mostListedWhole = 20
	for i := range count {
		name, p := at(i)
		isQuiet := p.Complete && p.Changed+p.Missing+p.Unmanaged == 0
		if !isQuiet || count <= mostListedWhole {
			t.rows = append(t.rows, totalsRow(name, p))
		}
	}
	if len(t.rows) < count {
		t.quietOnes = fmt.Sprintf("%s with nothing changed, missing or unmanaged: %d.", t.title, count-len(t.rows))
	}
}
