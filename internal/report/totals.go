package report

import (
	"fmt"
	"slices"
	"strconv"

	"driftscan/internal/review/findings"
)

// The tables of projects, and of folders and organizations.

var projectHeader = []string{"Project", "In sync", "Changed", "Missing", "Unmanaged", "Unknown", "Managed"}

// managedMeaning says what the last column is a share of.
const managedMeaning = "Managed is the share of live resources that a state has, among the types that were searched."

var containerHeader = append([]string{"Folder or organization"}, projectHeader[1:]...)

func totalsRow(name string, p findings.Totals) []string {
	row := []string{name}
	for _, count := range []int{p.InSync, p.Changed, p.Missing, p.Unmanaged, p.Unknown} {
		row = append(row, strconv.Itoa(count))
	}
	return append(row, managedShare(p))
}

func managedShare(p findings.Totals) string {
	switch {
	case !p.Complete:
		return "not read"
	case p.ManagedPercent == nil:
		return "-"
	default:
		return fmt.Sprintf("%d%%", *p.ManagedPercent)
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
