package report

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/review/findings"
)

// nextSteps has a section of its own, so that the findings read at a glance. Many steps would bury those.
func (w *tableWriter) nextSteps(r *findings.Report, o outline, all bool) {
	const fitOnAScreen = 2
	advised := slices.DeleteFunc(o.shown(), func(r *findings.Resource) bool { return len(r.NextSteps) == 0 })
	if len(advised) == 0 {
		return
	}
	defer w.blank()
	if len(advised) > fitOnAScreen && !all {
		w.line(0, terminal.Dim, "For the code and commands that keep or undo each of these, add --next-steps=always.")
		if r.Code != nil && r.Summary.Changed+r.Summary.Diverged > 0 {
			w.line(0, terminal.Dim, "driftscan fix can write the live values into the code.")
		}
		return
	}
	w.line(0, terminal.Bold, "WHAT TO DO")
	for _, resource := range advised {
		w.steps(resource.Name(), resource.NextSteps...)
	}
	for _, undo := range r.Undo {
		w.steps(cmp.Or(undo.Stack, undo.State), undo.Step)
	}
	if slices.ContainsFunc(advised, func(r *findings.Resource) bool { return needsTargetCaveat(r.NextSteps) }) {
		w.blank()
		w.line(2, terminal.Dim, targetCaveat)
	}
}

func (w *tableWriter) steps(title string, steps ...findings.Step) {
	w.blank()
	w.line(2, terminal.Bold, title)
	for _, step := range steps {
		w.step(step)
	}
}

// step folds a command only on a terminal, and so that it stays fit to paste.
func (w *tableWriter) step(step findings.Step) {
	const indent, codeIndent = 4, 6
	style := terminal.Plain
	if step.Destructive {
		style = terminal.Red
	}
	code := step.HCL + step.Command
	oneLine := strings.TrimSpace(step.Text + " " + code)
	fitsOnOneLine := !strings.Contains(code, "\n") && fits(terminal.Inert(oneLine), w.room()-indent)
	if code == "" || fitsOnOneLine {
		w.paragraph(indent, style, oneLine)
		return
	}
	w.paragraph(indent, style, step.Text)
	if step.Command != "" && w.Width > 0 && !strings.Contains(code, "\n") {
		code = foldCommand(code, w.room()-codeIndent)
	}
	for line := range strings.SplitSeq(code, "\n") {
		w.print(codeIndent, terminal.Cyan, terminal.Inert(line))
	}
}
