package proof

import (
	"bytes"
	"path/filepath"
	"sort"
	"strings"

	"driftscan/internal/code/tfconfig"
)

// Result has the edits that stand.
type Result struct {
	// Outcomes has one for each goal.
	Outcomes []Outcome
	// Edited is the code with all those edits.
	Edited *Version

	isHCL map[string]bool
}

// Outcome says how a goal was reached, or why not.
type Outcome struct {
	// Why is "" for a goal that is reached.
	Why string
	// Position is the line of its first edit in the edited file. It has no file if another goal's edit reached it.
	Position tfconfig.Position
	// Line is the text of that line, unless the edit only took something away.
	Line string
}

// mark follows a splice through the edits that come after it.
type mark struct {
	path   string
	offset int
	// endsLine marks a removal of the lines after the offset.
	isRemoval, endsLine bool
}

// finish moves the marks to where they are in the text that the round leaves, and adds those of its own edits.
func (r *round) finish() error {
	starts := map[Splice]int{}
	moved := map[string][]int{}
	for path, splices := range r.standing {
		text, err := r.base.Text(path)
		if err != nil {
			return err
		}
		_, moved[path] = spliced(text, splices)
		for i, splice := range splices {
			starts[splice], r.isHCL[path] = moved[path][i], splice.IsHCL
		}
	}
	for _, m := range r.marks {
		splices := r.standing[m.path]
		if i := sort.Search(len(splices), func(i int) bool { return splices[i].Start > m.offset }) - 1; i >= 0 {
			m.offset = moved[m.path][i] + len(splices[i].Text) + max(m.offset-splices[i].End, -len(splices[i].Text))
		}
	}
	for _, c := range r.proved {
		first := c.edit[0]
		skipped := len(first.Text) - len(strings.TrimLeft(first.Text, ", \r\n"))
		m := &mark{path: first.Path, offset: starts[first] + skipped, isRemoval: first.Text == ""}
		text, _ := r.base.Text(first.Path) // it has just been read
		m.endsLine = m.isRemoval && first.Start < first.End && strings.ContainsRune("\r\n", rune(text[first.Start]))
		r.marks = append(r.marks, m)
		for _, g := range c.goals {
			if g.mark == nil {
				g.mark = m
			}
		}
	}
	return nil
}

func (p *prover) result(goals []*pursuit) *Result {
	result := &Result{Edited: p.now, isHCL: p.isHCL}
	for _, g := range goals {
		outcome := Outcome{Why: g.why}
		if g.isReached && g.mark != nil {
			outcome.Position, outcome.Line = p.lineOf(g.mark)
		}
		result.Outcomes = append(result.Outcomes, outcome)
	}
	return result
}

func (p *prover) lineOf(m *mark) (tfconfig.Position, string) {
	text := p.now.edited[m.path]
	position := tfconfig.Position{File: filepath.ToSlash(fromWorkingFolder(m.path))}
	position.Line = 1 + bytes.Count(text[:m.offset], []byte("\n"))
	if m.isRemoval {
		if m.endsLine {
			position.Line++
		}
		return position, ""
	}
	line, _, _ := bytes.Cut(text[bytes.LastIndexByte(text[:m.offset], '\n')+1:], []byte("\n"))
	return position, string(line)
}
