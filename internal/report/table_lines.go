package report

import (
	"cmp"
	"fmt"

	"driftscan/internal/base/terminal"
)

// How the table fits its text to the screen.

const (
	// pipedWidth is what changes and next steps are fitted to off a terminal.
	pipedWidth = 120
	// hang is how much further a folded line's rest is indented.
	hang = 2
)

func (w *tableWriter) room() int { return cmp.Or(w.Width, pipedWidth) }

func (w *tableWriter) blank() { _ = w.out.WriteByte('\n') }

// line folds text on a terminal. Elsewhere it stays one line, for grep.
func (w *tableWriter) line(indent int, style terminal.Style, text string) {
	if w.Width == 0 {
		w.print(indent, style, terminal.Inert(text))
	} else {
		w.paragraph(indent, style, text)
	}
}

// paragraph folds text everywhere, but off a terminal only at spaces.
func (w *tableWriter) paragraph(indent int, style terminal.Style, text string) {
	splitters := anyBreak
	if w.Width == 0 {
		splitters = anyBreak[:1]
	}
	width := w.room() - indent
	if !fits(terminal.Inert(text), width) {
		width -= hang
	}
	for i, part := range fold(text, width, splitters...) {
		w.print(indent+hang*min(i, 1), style, part)
	}
}

// lineWithMarks writes one line, or nothing if that would be too wide.
func (w *tableWriter) lineWithMarks(indent int, text string, beside []mark) bool {
	plain := terminal.Inert(text)
	painted := plain
	for _, m := range beside {
		plain += "  " + terminal.Inert(m.Text)
		painted += "  " + w.Paint(m.style(), terminal.Inert(m.Text))
	}
	if !fits(plain, w.room()-indent) {
		return false
	}
	w.print(indent, terminal.Plain, painted)
	return true
}

func (m mark) style() terminal.Style {
	if m.Warns {
		return terminal.Red
	}
	return terminal.Dim
}

// print takes text that is already inert.
func (w *tableWriter) print(indent int, style terminal.Style, text string) {
	if text == "" {
		indent = 0
	}
	fmt.Fprintf(w.out, "%*s%s\n", indent, "", w.Paint(style, text))
}
