package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"driftscan/internal/drift"
	"driftscan/internal/terminal"
)

var statusStyles = map[drift.Status]terminal.Style{
	drift.Changed: terminal.Yellow, drift.Missing: terminal.Red, drift.Unmanaged: terminal.Cyan, drift.Unknown: terminal.Red,
}

// tableWriter writes the report that someone on call reads. What matters most comes last, next to the prompt.
type tableWriter struct {
	out *bufio.Writer
	terminal.Screen
	err error
}

func writeTable(out *bufio.Writer, r *drift.Report, options Options) error {
	w := &tableWriter{out: out, Screen: options.Screen}
	for _, s := range sections {
		resources := r.With(s.Status)
		if len(resources) > 0 {
			w.line(0, statusStyles[s.Status], fmt.Sprintf("%s (%d): %s", strings.ToUpper(s.Title), len(resources), s.Meaning))
			w.resources(resources)
		}
	}
	remarkable := slices.DeleteFunc(r.With(drift.InSync), func(resource *drift.Resource) bool {
		return len(resource.Notes)+len(resource.Suppressed) == 0
	})
	if len(remarkable) > 0 {
		w.line(0, terminal.Bold, fmt.Sprintf("NOTES (%d): in sync, but worth knowing", len(remarkable)))
		w.resources(remarkable)
	}
	w.list("NOT CHECKED", terminal.Bold, uncheckedDetails(r))
	w.projects(r)
	var errs []string
	for _, e := range r.Errors {
		errs = append(errs, e.Message)
	}
	w.list("ERRORS", terminal.Red, errs)
	if text := origin(r); text != "" {
		w.line(0, terminal.Dim, text)
	}
	style := terminal.Green
	if !r.Complete {
		style = terminal.Red
	} else if r.Summary.Failing > 0 {
		style = terminal.Yellow
	}
	w.line(0, style, verdict(r)+" "+unchecked(r))
	return w.err
}

func (w *tableWriter) resources(resources []*drift.Resource) {
	for i, r := range resources {
		if i == 0 || len(resources[i-1].Changes) > 0 {
			w.blank()
		}
		w.resource(r)
	}
	w.blank()
}

func (w *tableWriter) resource(r *drift.Resource) {
	w.line(2, terminal.Bold, r.Name())
	if r.Address == "" {
		w.line(4, terminal.Dim, string(r.Type))
	} else if r.Status != drift.InSync {
		w.line(4, terminal.Dim, r.ID+" in "+r.State)
	}
	var rows [][]string
	for _, change := range r.Changes {
		state, live := sides(change.Values)
		path := change.Path.String()
		if change.ForcesReplacement {
			path += " (! " + replacementMark + ")"
		}
		rows = append(rows, []string{path, state, live})
	}
	w.table(4, []string{"ATTRIBUTE", "STATE", "LIVE"}, rows)
	rows = nil
	for _, hidden := range r.Suppressed {
		state, live := sides(hidden.Values)
		rows = append(rows, []string{hidden.Path.String(), state, live, hidden.Rule})
	}
	w.table(4, []string{"SUPPRESSED", "STATE", "LIVE", "RULE"}, rows)
	if r.Reason != "" {
		w.line(4, terminal.Plain, "reason: "+r.Reason)
	}
	for _, note := range r.Notes {
		w.line(4, terminal.Plain, "note: "+note)
	}
}

func (w *tableWriter) projects(r *drift.Report) {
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

var projectHeader = []string{"Project", "In sync", "Changed", "Missing", "Unmanaged", "Unknown", "Managed"}

func projectRow(p drift.ProjectSummary) []string {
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

func upper(texts []string) []string {
	return strings.Split(strings.ToUpper(strings.Join(texts, "\n")), "\n")
}

func (w *tableWriter) list(title string, style terminal.Style, items []string) {
	if len(items) == 0 {
		return
	}
	w.line(0, style, title)
	for _, item := range items {
		w.line(2, terminal.Plain, "- "+item)
	}
	w.blank()
}

func (w *tableWriter) blank() { _ = w.out.WriteByte('\n') }

// line writes text, folded with a hanging indent on a terminal.
func (w *tableWriter) line(indent int, style terminal.Style, text string) {
	const hang = 2
	for i, part := range w.fold(text, w.Width-indent-hang) {
		fmt.Fprintf(w.out, "%*s%s\n", indent+hang*min(i, 1), "", w.Paint(style, part))
	}
}

// fold makes text inert and, on a terminal, breaks it after spaces and punctuation where it can.
func (w *tableWriter) fold(text string, width int) []string {
	var lines []string
	for text = terminal.Inert(text); w.Width > 0 && runewidth.StringWidth(text) > max(width, 2); {
		line := runewidth.Truncate(text, max(width, 2), "")
		if space := strings.LastIndexByte(line, ' '); space >= len(line)/2 {
			line = line[:space+1]
		} else if mark := strings.LastIndexAny(line, "/.[,"); mark >= len(line)/2 {
			line = line[:mark+1]
		}
		lines, text = append(lines, strings.TrimRight(line, " ")), text[len(line):]
		if strings.HasPrefix(strings.TrimSpace(text), "::") {
			text = terminal.Inert(text)
		}
	}
	return append(lines, text)
}

const columnGap = 2

func (w *tableWriter) table(indent int, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	rows = append([][]string{header}, rows...)
	widths := w.columnWidths(rows, w.Width-indent)
	var text strings.Builder
	table := tablewriter.NewTable(&text,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Symbols: tw.NewSymbols(tw.StyleNone), Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithPadding(tw.Padding{Right: strings.Repeat(" ", columnGap), Overwrite: true}))
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.Join(w.fold(w.shorten(cell), widths[i]), "\n")
		}
		w.err = cmp.Or(w.err, table.Append(cells))
	}
	w.err = cmp.Or(w.err, table.Render())
	style := terminal.Dim
	for line := range strings.Lines(text.String()) {
		line = w.Paint(style, strings.TrimRight(line, " \n"))
		fmt.Fprintf(w.out, "%*s%s\n", indent, "", strings.ReplaceAll(line, "(! "+replacementMark+")", w.Paint(terminal.Red, "(! "+replacementMark+")")))
		style = terminal.Plain
	}
}

// shorten drops what all Compute links start with, where space is scarce.
func (w *tableWriter) shorten(cell string) string {
	if w.Width == 0 {
		return cell
	}
	return strings.ReplaceAll(cell, "https://www.googleapis.com/compute/v1/", "")
}

// columnWidths narrows the widest columns until the table fits.
func (w *tableWriter) columnWidths(rows [][]string, room int) []int {
	widths := make([]int, len(rows[0]))
	if w.Width == 0 {
		return widths
	}
	total := columnGap * (len(widths) - 1)
	for i := range widths {
		for _, row := range rows {
			widths[i] = max(widths[i], min(runewidth.StringWidth(terminal.Inert(w.shorten(row[i]))), room))
		}
		total += widths[i]
	}
	for ; total > room; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}
