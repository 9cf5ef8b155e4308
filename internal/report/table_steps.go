package report

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/review/findings"
)

// tableSteps is how much the table says of what to do, and what it has said so far.
type tableSteps struct {
	// areShown and areWithheld are both false if no finding has a step.
	areShown, areWithheld bool
	areMany               bool
	needCaveat            bool
	// explained has the texts that have a brief form, and were given in full.
	explained []string
}

func tableStepsOf(o outline, all bool) tableSteps {
	const fitOnAScreen = 2
	advised := slices.DeleteFunc(o.shown(), func(r *findings.Resource) bool { return len(r.NextSteps) == 0 })
	areMany := len(advised) > fitOnAScreen
	areWithheld := areMany && !all
	return tableSteps{areShown: len(advised) > 0 && !areWithheld, areWithheld: areWithheld, areMany: areMany}
}

// nextSteps stands under a finding. Among many, it leaves out a block of code that the next command would write.
func (w *tableWriter) nextSteps(steps []findings.Step) {
	w.steps.needCaveat = w.steps.needCaveat || needsTargetCaveat(steps)
	for i, step := range steps {
		if w.steps.areMany && i+1 < len(steps) && writesBlockOf(steps[i+1], step) {
			step.Text, step.HCL = "To keep it, write the live values into the code.", ""
		}
		step.Text = w.steps.wording(step)
		w.step(step)
	}
}

// wording is a step's brief form, if an earlier step has said all that it says.
func (s *tableSteps) wording(step findings.Step) string {
	if step.Brief == "" {
		return step.Text
	}
	saysAsMuch := func(earlier string) bool { return strings.HasPrefix(earlier, strings.TrimSuffix(step.Text, ":")) }
	if slices.ContainsFunc(s.explained, saysAsMuch) {
		return step.Brief
	}
	s.explained = append(s.explained, step.Text)
	return step.Text
}

// writesBlockOf is false for code with a comment, which says what only a person can do.
func writesBlockOf(command, edit findings.Step) bool {
	isPlainBlock := strings.Contains(edit.HCL, "\n") && !strings.Contains(edit.HCL, "#")
	return isPlainBlock && command.Action == edit.Action && command.Command != ""
}

// afterSteps says what holds for several findings, or else how to see their steps.
func (w *tableWriter) afterSteps(r *findings.Report) {
	if w.steps.areWithheld {
		w.line(0, terminal.Dim, "For the code and commands that keep or undo each of these, add --next-steps=always.")
		if r.Code != nil && r.Summary.Changed+r.Summary.Diverged > 0 {
			w.line(0, terminal.Dim, "driftscan fix can write the live values into the code.")
		}
		w.blank()
	}
	if !w.steps.areShown {
		return
	}
	for _, undo := range r.Undo {
		w.line(0, terminal.Bold, "TOGETHER IN "+cmp.Or(strings.TrimSuffix(undo.Stack, "."), undo.State))
		w.step(undo.Step)
		w.blank()
	}
	if w.steps.needCaveat {
		w.line(0, terminal.Dim, targetCaveat)
		w.blank()
	}
}

// step folds a command only on a terminal, and so that it stays fit to paste.
func (w *tableWriter) step(step findings.Step) {
	const indent, codeIndent, longestLabel = 4, 6, 40
	style := terminal.Plain
	if step.Destructive {
		style = terminal.Red
	}
	text, code := "> "+step.Text, step.HCL+step.Command
	oneLine := strings.TrimSpace(text + " " + code)
	isOneLine := !strings.Contains(code, "\n")
	switch {
	case code == "", isOneLine && fits(terminal.Inert(oneLine), w.room()-indent):
		w.paragraph(indent, style, oneLine)
		return
	case isOneLine && w.Width == 0 && len(text) <= longestLabel:
		w.line(indent, style, oneLine)
		return
	}
	w.paragraph(indent, style, text)
	if step.Command != "" && w.Width > 0 && isOneLine {
		code = foldCommand(code, w.room()-codeIndent)
	}
	for line := range strings.SplitSeq(code, "\n") {
		w.print(codeIndent, terminal.Cyan, terminal.Inert(line))
	}
}
