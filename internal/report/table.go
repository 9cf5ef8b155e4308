package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/olekukonko/tablewriter"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/terminal"
)

var statusStyles = map[drift.Status]terminal.Style{
	drift.Changed: terminal.Yellow, drift.Missing: terminal.Red, drift.Unmanaged: terminal.Cyan,
	drift.Unknown: terminal.Red, diverged: terminal.Yellow,
}

// riskyMark says which of several changes a risk is about.
const riskyMark = "! risky"

// tableWriter writes the report that someone on call reads. What matters most comes last, next to the prompt.
type tableWriter struct {
	out *bufio.Writer
	terminal.Screen
	grid     *tablewriter.Table
	rendered strings.Builder
	err      error
}

func writeTable(out *bufio.Writer, r *findings.Report, options Options) error {
	w := &tableWriter{out: out, Screen: options.Screen}
	for _, s := range sections {
		resources := riskyFirst(r, s.Status)
		if len(resources) > 0 {
			w.line(0, statusStyles[s.Status],
				fmt.Sprintf("%s (%d): %s", strings.ToUpper(s.Title), len(resources), s.Meaning))
			w.resources(resources)
		}
	}
	w.nextSteps(r, options.AllSteps)
	if noted := remarkable(r); len(noted) > 0 {
		w.line(0, terminal.Bold, fmt.Sprintf("NOTES (%d): in sync, but worth knowing", len(noted)))
		w.resources(noted)
	}
	for _, l := range closingLists(r) {
		w.list(l, terminal.Bold)
	}
	w.projects(r)
	w.list(riskList(r), terminal.Red)
	w.list(list{"Errors", errorMessages(r)}, terminal.Red)
	if text := origin(r); text != "" {
		w.line(0, terminal.Dim, text)
	}
	style, s := terminal.Green, r.Summary
	if !r.Complete {
		style = terminal.Red
	} else if s.Failing+s.Diverged > 0 || s.Compared() == 0 || len(riskList(r).Items) > 0 {
		style = terminal.Yellow
	}
	w.line(0, style, verdict(r)+" "+unchecked(r))
	return w.err
}

func (w *tableWriter) resources(resources []*findings.Resource) {
	for i, r := range resources {
		if i == 0 || len(resources[i-1].Changes) > 0 {
			w.blank()
		}
		w.resource(r)
	}
	w.blank()
}

func (w *tableWriter) resource(r *findings.Resource) {
	w.line(2, terminal.Bold, withMarks(r.Name(), standingMarks(r)))
	if r.Status != drift.InSync {
		w.line(4, terminal.Dim, whereabouts(r))
	}
	// A risk has a line of its own, since a column for it would squeeze the values.
	for _, risk := range riskMarks(risksOf(r)...) {
		w.line(4, terminal.Red, risk.Text)
	}
	var rows [][]string
	for _, change := range r.Changes {
		state, live := briefSides(change.Values)
		beside := marks(change.Standing, change.ForcesReplacement)
		if change.Risk != "" && len(r.Changes) > 1 {
			beside = slices.Insert(beside, 0, mark{Text: riskyMark})
		}
		if change.Code != nil {
			beside = append(beside, mark{Text: strings.Replace(change.Code.String(), r.Code.File+":", "line ", 1)})
		}
		rows = append(rows, []string{change.Path.String(), state, live, joinMarks(beside)})
	}
	w.table(4, []string{"ATTRIBUTE", strings.ToUpper(heldAgainst(r)), "LIVE", ""}, rows)
	rows = nil
	for _, hidden := range r.Suppressed {
		state, live := sides(hidden.Values)
		rows = append(rows, []string{hidden.Path.String(), state, live, hidden.Rule})
	}
	w.table(4, []string{"SUPPRESSED", "STATE", "LIVE", "RULE"}, rows)
	for _, line := range remarks(r) {
		w.line(4, terminal.Plain, line.String())
	}
}

// nextSteps has a section of its own, so that the findings read at a glance. On a terminal, many
// steps would push those off the screen.
func (w *tableWriter) nextSteps(r *findings.Report, all bool) {
	const fitOnAScreen = 2
	var advised []*findings.Resource
	for _, s := range sections {
		advised = append(advised, slices.DeleteFunc(with(r, s.Status), func(r *findings.Resource) bool {
			return len(r.NextSteps) == 0
		})...)
	}
	switch {
	case len(advised) == 0:
		return
	case len(advised) > fitOnAScreen && w.Width > 0 && !all:
		w.line(0, terminal.Dim, "For the code and commands that keep or undo each of these, add --next-steps=always.")
	default:
		w.line(0, terminal.Bold, "WHAT TO DO")
		for _, resource := range advised {
			w.blank()
			w.line(2, terminal.Bold, resource.Name())
			for _, step := range resource.NextSteps {
				w.step(step)
			}
		}
		for _, undo := range r.Undo {
			w.blank()
			w.line(2, terminal.Bold, undo.State)
			w.step(undo.Step)
		}
		if slices.ContainsFunc(advised, func(r *findings.Resource) bool { return needsTargetCaveat(r.NextSteps) }) {
			w.blank()
			w.line(2, terminal.Dim, targetCaveat)
		}
	}
	w.blank()
}

// step folds code only where it stays fit to paste.
func (w *tableWriter) step(step findings.Step) {
	const indent = 6
	style := terminal.Plain
	if step.Destructive {
		style = terminal.Red
	}
	code := step.HCL + step.Command
	if code == "" {
		w.line(4, style, step.Text)
		return
	}
	oneLine := step.Text + " " + code
	if !strings.Contains(code, "\n") && (w.Width == 0 || runewidth.StringWidth(oneLine) <= w.Width-indent) {
		w.line(4, style, oneLine)
		return
	}
	w.line(4, style, step.Text)
	if step.Command != "" && w.Width > 0 && !strings.Contains(code, "'") {
		code = strings.Join(foldWords(code, w.Width-indent-len("   \\")), " \\\n  ")
	}
	for line := range strings.SplitSeq(code, "\n") {
		fmt.Fprintf(w.out, "%*s%s\n", indent*min(len(line), 1), "", w.Paint(terminal.Cyan, terminal.Inert(line)))
	}
}

func foldWords(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func (w *tableWriter) projects(r *findings.Report) {
	if len(r.Projects) < 2 {
		return
	}
	var rows [][]string
	for _, p := range r.Projects {
		rows = append(rows, projectRow(p))
	}
	w.table(0, upper(projectHeader), rows)
	w.blank()
}

func upper(texts []string) []string {
	return strings.Split(strings.ToUpper(strings.Join(texts, "\n")), "\n")
}

func (w *tableWriter) list(l list, style terminal.Style) {
	if len(l.Items) == 0 {
		return
	}
	name, _, _ := strings.Cut(l.Title, ":")
	w.line(0, style, strings.ToUpper(name)+l.Title[len(name):])
	for _, item := range l.Items {
		w.line(2, terminal.Plain, "- "+item)
	}
	w.blank()
}
