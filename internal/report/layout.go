package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"driftscan/internal/terminal"
)

// Fitting lines and tables to the terminal.

func (w *tableWriter) blank() { _ = w.out.WriteByte('\n') }

// line writes text, folded with a hanging indent on a terminal.
func (w *tableWriter) line(indent int, style terminal.Style, text string) {
	const hang = 2
	for i, part := range w.fold(text, w.Width-indent-hang) {
		fmt.Fprintf(w.out, "%*s%s\n", indent+hang*min(i, 1), "", w.Paint(style, part))
	}
}

// fold makes text inert and, on a terminal, breaks it after spaces and punctuation where it can.
//
// tablewriter cannot do this for its cells. WrapNormal breaks only at spaces, which links and paths lack.
// WrapBreak cuts anywhere and adds an arrow. Either may start a line with "::", which a CI runner would obey.
func (w *tableWriter) fold(text string, width int) []string {
	var lines []string
	for text = terminal.Inert(text); w.Width > 0 && runewidth.StringWidth(text) > max(width, 2); {
		line := runewidth.Truncate(text, max(width, 2), "")
		space, punctuation := strings.LastIndexByte(line, ' '), strings.LastIndexAny(line, "/.[,")
		if space >= len(line)/2 {
			line = line[:space+1]
		} else if punctuation >= len(line)/2 {
			line = line[:punctuation+1]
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
	if w.grid == nil { // making one costs far more than rendering with it
		w.grid = tablewriter.NewTable(&w.rendered,
			tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
				Borders: tw.BorderNone, Symbols: tw.NewSymbols(tw.StyleNone),
				Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
			})),
			tablewriter.WithRowAutoWrap(tw.WrapNone),
			tablewriter.WithPadding(tw.Padding{Right: strings.Repeat(" ", columnGap), Overwrite: true}))
	}
	w.grid.Reset()
	w.rendered.Reset()
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.Join(w.fold(w.shorten(cell), widths[i]), "\n")
		}
		w.err = cmp.Or(w.err, w.grid.Append(cells))
	}
	w.err = cmp.Or(w.err, w.grid.Render())
	style := terminal.Dim
	for line := range strings.Lines(w.rendered.String()) {
		line = w.Paint(style, strings.TrimRight(line, " \n"))
		for _, warning := range []string{replacementMark, riskyMark} {
			line = strings.ReplaceAll(line, warning, w.Paint(terminal.Red, warning))
		}
		fmt.Fprintf(w.out, "%*s%s\n", indent, "", line)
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
