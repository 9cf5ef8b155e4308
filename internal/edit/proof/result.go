package proof

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/textio"
	"driftscan/internal/code/tfconfig"
)

// Result has the edits that stand.
type Result struct {
	// Outcomes has one for each goal.
	Outcomes []Outcome
	// Files are sorted by path. Their names start at Top.
	Files []textio.Replacement
	// Top is the working folder if all the files are below it, and else the repository's root, as seen from there.
	Top string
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

func (p *prover) result(goals []*pursuit) (*Result, error) {
	result := &Result{}
	for _, g := range goals {
		outcome := Outcome{Why: g.why}
		if g.isReached && g.mark != nil {
			outcome.Position, outcome.Line = p.lineOf(g.mark)
		}
		result.Outcomes = append(result.Outcomes, outcome)
	}
	paths, working := slices.Sorted(maps.Keys(p.now.edited)), tfconfig.Resolved(".")
	top := working
	for _, path := range paths {
		if !tfconfig.IsInside(path, top) {
			top = tfconfig.Repository(top)
		}
		for !tfconfig.IsInside(path, top) && filepath.Dir(top) != top {
			top = filepath.Dir(top)
		}
	}
	result.Top, _ = filepath.Rel(working, top) // both are absolute
	for _, path := range paths {
		file, err := p.replacement(path)
		if err != nil {
			return nil, err
		}
		name, _ := filepath.Rel(top, path)
		if file.Name = filepath.ToSlash(name); !bytes.Equal(file.Before, file.After) {
			result.Files = append(result.Files, file)
		}
	}
	return result, nil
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

func fromWorkingFolder(path string) string {
	relative, _ := filepath.Rel(tfconfig.Resolved("."), path) // both are absolute
	return relative
}

// replacement aligns a file that `terraform fmt` had aligned, and puts back the byte-order mark that reading took off.
func (p *prover) replacement(realPath string) (textio.Replacement, error) {
	path, edited := fromWorkingFolder(realPath), p.now.edited[realPath]
	read, err := p.now.users.files.Text(realPath)
	if err != nil {
		return textio.Replacement{}, err
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return textio.Replacement{}, err
	}
	start, isAsRead := bytes.CutSuffix(saved, read)
	if !isAsRead || len(start) > 0 && string(start) != "\ufeff" {
		const problem = "%s has changed since it was read, or is not UTF-8: run fix again on UTF-8"
		return textio.Replacement{}, fmt.Errorf(problem, path)
	}
	if p.isHCL[realPath] && bytes.Equal(hclwrite.Format(read), read) {
		edited = hclwrite.Format(edited)
	}
	return textio.Replacement{Path: path, Before: saved, After: slices.Concat(start, edited)}, nil
}
