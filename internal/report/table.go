package report

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

var statusStyles = map[drift.Status]terminal.Style{
	drift.Changed: terminal.Yellow, drift.Missing: terminal.Red, drift.Unmanaged: terminal.Cyan,
	drift.Unknown: terminal.Red, diverged: terminal.Yellow,
}

// tableWriter writes the report that someone on call reads. The verdict comes last, next to the prompt.
type tableWriter struct {
	out *bufio.Writer
	terminal.Screen
	steps tableSteps
}

func writeTable(out *bufio.Writer, r *findings.Report, options Options) error {
	o := outlineOf(r)
	w := &tableWriter{out: out, Screen: options.Screen, steps: tableStepsOf(o, options.AllSteps)}
	for _, g := range o.groups {
		w.group(g)
	}
	if len(o.known) > 0 {
		w.line(0, terminal.Dim, upperTitle(o.knownLine()))
		w.blank()
	}
	w.list(o.knownRisks(), terminal.Red)
	w.afterSteps(r)
	w.group(o.notes())
	for _, l := range closingLists(r) {
		w.list(l, terminal.Bold)
	}
	w.projects(r)
	w.list(list{"Errors", errorMessages(r)}, terminal.Red)
	if text := origin(r); text != "" {
		w.line(0, terminal.Dim, text)
	}
	w.line(0, terminal.Plain, compared(r))
	w.line(0, moodStyles[moodOf(r, o)], verdict(r, o)+" "+notChecked(r))
	return nil
}

var moodStyles = map[mood]terminal.Style{calm: terminal.Green, drifted: terminal.Yellow, failed: terminal.Red}

func (w *tableWriter) group(g group) {
	if len(g.resources) == 0 {
		return
	}
	title := strings.TrimSpace(strings.ToUpper(g.Title) + " " + g.State)
	style := cmp.Or(statusStyles[g.Status], terminal.Bold)
	if g.heading == riskyHeading {
		style = terminal.Red
	}
	explanation := g.explanation()
	if g.Status == drift.Changed || g.Status == diverged {
		explanation += " (" + direction(g.Status) + ")"
	}
	w.line(0, style, fmt.Sprintf("%s (%d): %s", title, len(g.resources), explanation))
	shown, folded := foldByType(g)
	for i, r := range shown {
		if i == 0 || w.steps.areShown || len(shown[i-1].Changes)+len(r.Changes) > 0 {
			w.blank()
		}
		w.resource(g, r)
	}
	for _, name := range slices.Sorted(maps.Keys(folded)) {
		w.line(2, terminal.Dim, fmt.Sprintf("and %d more of %s, which --format=json lists", folded[name], name))
	}
	w.blank()
}

// foldByType keeps one type's many unmanaged resources from burying the others. It counts those that it leaves out.
func foldByType(g group) (shown []*findings.Resource, folded map[string]int) {
	const mostListedWhole, samples = 10, 3
	totals, seen, folded := map[string]int{}, map[string]int{}, map[string]int{}
	for _, r := range g.resources {
		totals[r.Type]++
	}
	for _, r := range g.resources {
		seen[r.Type]++
		if g.Status == drift.Unmanaged && totals[r.Type] > mostListedWhole && seen[r.Type] > samples {
			folded[r.Type]++
		} else {
			shown = append(shown, r)
		}
	}
	return shown, folded
}

// direction says which side of a change's arrow is which.
func direction(status drift.Status) string { return heldAgainst(status) + " -> live" }

func (w *tableWriter) resource(g group, r *findings.Resource) {
	beside := resourceMarks(r)
	if g.Status == "" {
		status := statusWord(r)
		if r.Status == diverged && len(r.Changes) > 0 {
			status += ": " + direction(r.Status)
		}
		beside = slices.Insert(beside, 0, mark{Text: status})
	}
	w.line(2, terminal.Bold, withMarks(r.Name(), beside))
	if g.heading != notesHeading {
		w.line(4, terminal.Dim, withMarks(whereabouts(r, g.spansStates), trackingMarks(r)))
	}
	for _, risk := range riskMarks(r) {
		w.line(4, terminal.Red, risk.Text)
	}
	changes, knownOnes := changesToShow(r)
	for _, change := range changes {
		beside := append(changeMarks(r, change), markOfPlace(change.Code)...)
		w.change(change.Path.String(), differenceOf(r, change.Values), beside)
	}
	if knownOnes != "" {
		w.line(4, terminal.Dim, knownOnes)
	}
	for _, hidden := range r.Suppressed {
		w.change(hidden.Path.String(), differenceOf(r, hidden.Values), markOfSuppression(hidden))
	}
	for _, line := range remarks(r) {
		w.line(4, terminal.Plain, line.String())
	}
	if w.steps.areShown && g.heading != notesHeading {
		w.nextSteps(r.NextSteps)
	}
}

// change takes one line if that fits, and otherwise has each value on a line of its own.
func (w *tableWriter) change(path string, d difference, beside []mark) {
	const indent = 4
	if w.lineWithMarks(indent, path+": "+d.String(), beside) {
		return
	}
	if !w.lineWithMarks(indent, path+":", beside) {
		w.line(indent, terminal.Plain, path+":")
		if w.lineWithMarks(indent+hang, d.String(), beside) {
			return
		}
		for _, m := range beside {
			w.line(indent+hang, m.style(), m.Text)
		}
	}
	for _, line := range d.lines() {
		w.paragraph(indent+hang, terminal.Plain, line)
	}
}

func (w *tableWriter) projects(r *findings.Report) {
	for i, totals := range totalsToShow(r) {
		if len(totals.rows) > 0 {
			w.grid(totals.header, totals.rows)
		}
		if i == 0 && len(totals.rows) > 0 {
			w.line(0, terminal.Dim, managedMeaning)
		}
		if totals.quietOnes != "" {
			w.line(0, terminal.Dim, totals.quietOnes)
		}
		w.blank()
	}
}

func (w *tableWriter) grid(header []string, rows [][]string) {
	titles := make([]string, len(header))
	for i, title := range header {
		titles[i] = strings.ToUpper(title)
	}
	style := terminal.Dim
	for _, line := range terminal.Grid(append([][]string{titles}, rows...)) {
		w.line(0, style, line)
		style = terminal.Plain
	}
}

func (w *tableWriter) list(l list, style terminal.Style) {
	if len(l.Items) == 0 {
		return
	}
	w.line(0, style, upperTitle(l.Title))
	for _, item := range l.Items {
		w.line(2, terminal.Plain, "- "+item)
	}
	w.blank()
}

// upperTitle capitalizes what stands before a colon.
func upperTitle(title string) string {
	name, _, _ := strings.Cut(title, ":")
	return strings.ToUpper(name) + title[len(name):]
}
