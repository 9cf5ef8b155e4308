package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/review/findings"
)

const (
	// markdownLimit is in bytes, and so within GitHub's 65,536 characters with room for the closing lines.
	markdownLimit = 64_000
	longestValue  = 400
	mostListItems = 50
	mostRows      = 40
	mostCellLines = 10
)

// markdownWriter writes what matters most first, and leaves out what no longer fits.
type markdownWriter struct {
	text      strings.Builder
	omitted   int
	shortened bool
}

func writeMarkdown(out *bufio.Writer, r *findings.Report, _ Options) error {
	o := outlineOf(r)
	// Next steps go first when room is short, before any finding does.
	withSteps := len(o.shown()) <= mostListItems
	w := newMarkdown(r, o, withSteps)
	if w.full() && withSteps {
		w = newMarkdown(r, o, false)
	}
	_, err := out.WriteString(w.text.String())
	return err
}

func newMarkdown(r *findings.Report, o outline, withSteps bool) *markdownWriter {
	w := new(markdownWriter)
	w.add("## driftscan\n\n**" + verdict(r, o) + "**\n\n" + coverage(r) + "\n\n")
	if text := origin(r); text != "" {
		w.add(w.prose(text) + "\n\n")
	}
	w.list(list{"Errors", errorMessages(r)})
	for _, g := range o.groups {
		w.group(g, withSteps)
	}
	if len(o.known) > 0 {
		w.add(o.knownLine() + ".\n\n")
	}
	w.list(o.knownRisks())
	w.patch(r)
	for _, undo := range r.Undo {
		if steps := w.steps([]findings.Step{undo.Step}); len(steps) < markdownLimit/10 {
			w.add("### Undo in " + w.code(cmp.Or(undo.Stack, undo.State)) + "\n\n" + steps)
		} else {
			w.shortened = true
		}
	}
	for _, l := range closingLists(r) {
		w.list(l)
	}
	w.projects(r)
	w.group(o.notes(), false)
	w.list(list{"Warnings", r.Warnings})
	const elsewhere = "The JSON and HTML reports have everything."
	switch {
	case w.omitted > 0:
		fmt.Fprintf(&w.text, "_Shortened to fit a comment: %d more entries are left out. %s_\n", w.omitted, elsewhere)
	case w.shortened:
		w.text.WriteString("_Shortened to fit a comment. " + elsewhere + "_\n")
	}
	return w
}

func (w *markdownWriter) full() bool { return w.omitted > 0 }

// add takes a part whole or not at all, and nothing after the first that does not fit.
func (w *markdownWriter) add(part string) {
	if w.full() || w.text.Len()+len(part) > markdownLimit {
		w.omitted++
		return
	}
	w.text.WriteString(part)
}

func (w *markdownWriter) group(g group, withSteps bool) {
	title := g.Title
	if g.State != "" {
		title += " " + w.code(g.State)
	}
	heading := fmt.Sprintf("### %s (%d): %s\n\n", title, len(g.resources), g.explanation())
	for _, r := range g.resources {
		if w.full() {
			w.omitted++
			continue
		}
		w.add(heading + w.resource(g.heading, r, withSteps))
		heading = ""
	}
}

func (w *markdownWriter) resource(h heading, r *findings.Resource, withSteps bool) string {
	var text strings.Builder
	beside := append(riskMarks(r), resourceMarks(r)...)
	if h.Status == "" {
		beside = slices.Insert(beside, 0, mark{Text: statusWord(r)})
	}
	name := withMarks("**"+w.code(r.Name())+"**", beside)
	where := w.code(whereabouts(r, h.State == ""))
	if r.ShortKey != "" {
		where += w.prose(withMarks("", trackingMarks(r)))
	}
	text.WriteString(name + "  \n" + where + "\n\n" + w.changes(r))
	lines := remarks(r)
	for _, hidden := range r.Suppressed {
		lines = append(lines, remark{"suppressed", hidden.Path.String() + ", by " + hidden.Rule})
	}
	for _, line := range first(w, lines, mostRows) {
		text.WriteString("- " + w.prose(line.String()) + "\n")
	}
	if len(lines) > 0 {
		text.WriteString("\n")
	}
	if steps := w.nextSteps(r); withSteps && len(steps) < markdownLimit/10 {
		text.WriteString(steps)
	} else if steps != "" {
		w.shortened = true
	}
	return text.String()
}

func (w *markdownWriter) changes(r *findings.Resource) string {
	changes, knownOnes := changesToShow(r)
	var text strings.Builder
	if len(changes) > 0 {
		side := "State"
		if r.Status == diverged {
			side = "Code"
		}
		text.WriteString("| Attribute | " + side + " | Live |\n|---|---|---|\n")
		for _, change := range first(w, changes, mostRows) {
			before, after := differenceOf(r, change.Values).sides()
			attribute := withMarks(w.cell(change.Path.String()), changeMarks(r, change))
			if change.Code != nil {
				attribute += " at " + w.cell(change.Code.String())
			}
			fmt.Fprintf(&text, "| %s | %s | %s |\n", attribute, w.cellOf(before), w.cellOf(after))
		}
		text.WriteString("\n")
	}
	if knownOnes != "" {
		text.WriteString("_" + knownOnes + "_\n\n")
	}
	return text.String()
}

func (w *markdownWriter) nextSteps(r *findings.Resource) string {
	if len(r.NextSteps) == 0 {
		return ""
	}
	return "<details><summary>What to do</summary>\n\n" + w.steps(r.NextSteps) + "</details>\n\n"
}

func (w *markdownWriter) steps(steps []findings.Step) string {
	var text strings.Builder
	for _, step := range withTargetCaveat(steps) {
		text.WriteString(w.prose(step.Text) + "\n\n")
		code, language := cmp.Or(step.HCL, step.Command), "hcl"
		if step.HCL == "" {
			language = "sh"
		}
		if code != "" {
			text.WriteString(fenced(language, code))
		}
	}
	return text.String()
}

func (w *markdownWriter) patch(r *findings.Report) {
	if !hasPatch(r) {
		return
	}
	const room = markdownLimit / 4
	patch, caveat := shownPatch(r, room)
	w.shortened = w.shortened || len(r.Patch) > room
	if patch != "" {
		patch = fenced("diff", patch)
	}
	w.add("### " + patchTitle + "\n\n" + w.prose(caveat) + "\n\n" + patch)
}

func (w *markdownWriter) list(l list) {
	heading := "### " + l.Title + "\n\n"
	for _, item := range first(w, l.Items, mostListItems) {
		w.add(heading + "- " + w.prose(item) + "\n")
		heading = ""
	}
	if heading == "" && !w.full() {
		w.add("\n")
	}
}

func (w *markdownWriter) projects(r *findings.Report) {
	for _, totals := range totalsToShow(r) {
		if len(totals.rows) > 0 {
			table := "### " + totals.title + "\n\n| " + strings.Join(totals.header, " | ") + " |\n|---" +
				strings.Repeat("|--:", len(totals.header)-1) + "|\n"
			for _, row := range first(w, totals.rows, 2*mostListItems) {
				table += "| " + w.cell(row[0]) + " | " + strings.Join(row[1:], " | ") + " |\n"
			}
			w.add(table + "\n" + managedMeaning + "\n\n")
		}
		if totals.quietOnes != "" {
			w.add(totals.quietOnes + "\n\n")
		}
	}
}

func first[T any](w *markdownWriter, items []T, most int) []T {
	w.shortened = w.shortened || len(items) > most
	return items[:min(len(items), most)]
}
