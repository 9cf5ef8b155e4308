package report

import (
	"bufio"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/findings"
	"driftscan/internal/terminal"
)

const (
	// markdownLimit is in bytes, and so within GitHub's 65,536 characters with room for the closing lines.
	markdownLimit = 64_000
	longestValue  = 400
	mostListItems = 50
	mostRows      = 40
)

// markdownWriter writes what matters most first, and leaves out what no longer fits.
type markdownWriter struct {
	text      strings.Builder
	omitted   int
	shortened bool
}

func writeMarkdown(out *bufio.Writer, r *findings.Report, _ Options) error {
	w := new(markdownWriter)
	w.add("## driftscan\n\n**" + verdict(r) + "** " + unchecked(r) + "\n\n")
	if text := origin(r); text != "" {
		w.add(w.prose(text) + "\n\n")
	}
	w.list(list{"Errors", errorMessages(r)})
	w.list(riskList(r))
	// Next steps go first when room is short, before any finding does.
	withSteps := len(r.Resources)-r.Summary.InSync-r.Summary.Ignored+r.Summary.Diverged <= mostListItems
	for _, excused := range []bool{false, true} {
		for _, s := range sections {
			resources := slices.DeleteFunc(riskyFirst(r, s.Status), func(r *findings.Resource) bool {
				return r.Excused() != excused
			})
			if excused {
				s.Meaning = "known, kept by the code, or resolved by the plan"
			}
			w.section(s, resources, withSteps)
		}
	}
	w.patch(r)
	for _, undo := range r.Undo {
		if steps := w.steps([]findings.Step{undo.Step}); len(steps) < markdownLimit/10 {
			w.add("### Undo in " + w.code(undo.State) + "\n\n" + steps)
		} else {
			w.shortened = true
		}
	}
	for _, l := range closingLists(r) {
		w.list(l)
	}
	w.projects(r)
	w.section(section{Title: "Notes", Meaning: "in sync, but worth knowing"}, remarkable(r), false)
	w.list(list{"Warnings", r.Warnings})
	const elsewhere = "The JSON and HTML reports have everything."
	switch {
	case w.omitted > 0:
		fmt.Fprintf(&w.text, "_Shortened to fit a comment: %d more entries are left out. %s_\n", w.omitted, elsewhere)
	case w.shortened:
		w.text.WriteString("_Shortened to fit a comment. " + elsewhere + "_\n")
	}
	_, err := out.WriteString(w.text.String())
	return err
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

func (w *markdownWriter) section(s section, resources []*findings.Resource, withSteps bool) {
	heading := fmt.Sprintf("### %s (%d): %s\n\n", s.Title, len(resources), s.Meaning)
	for _, r := range resources {
		if w.full() {
			w.omitted++
			continue
		}
		w.add(heading + w.resource(r, withSteps))
		heading = ""
	}
}

func (w *markdownWriter) resource(r *findings.Resource, withSteps bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s  \n%s\n\n", withMarks("**"+w.code(r.Name())+"**", resourceMarks(r)), w.code(whereabouts(r)))
	if len(r.Changes) > 0 {
		side := map[string]string{"state": "State", "code": "Code"}[heldAgainst(r)]
		text.WriteString("| Attribute | " + side + " | Live |\n|---|---|---|\n")
		for _, change := range first(w, r.Changes, mostRows) {
			state, live := briefSides(change.Values)
			attribute := withMarks(w.cell(change.Path.String()), changeMarks(change))
			if change.Code != nil {
				attribute += " at " + w.cell(change.Code.String())
			}
			fmt.Fprintf(&text, "| %s | %s | %s |\n", attribute, w.cell(state), w.cell(live))
		}
		text.WriteString("\n")
	}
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

func (w *markdownWriter) nextSteps(r *findings.Resource) string {
	if len(r.NextSteps) == 0 {
		return ""
	}
	return "<details><summary>What to do</summary>\n\n" + w.steps(r.NextSteps) + "</details>\n\n"
}

func (w *markdownWriter) steps(steps []findings.Step) string {
	var text strings.Builder
	for _, step := range steps {
		text.WriteString(w.prose(step.Text) + "\n\n")
		code, language := cmp.Or(step.HCL, step.Command), "hcl"
		if step.HCL == "" {
			language = "sh"
		}
		if code != "" {
			text.WriteString(fenced(language, code))
		}
	}
	if needsTargetCaveat(steps) {
		text.WriteString(w.prose(targetCaveat) + "\n\n")
	}
	return text.String()
}

func fenced(language, code string) string {
	fence := strings.Repeat("`", max(3, longestBacktickRun(code)+1))
	return fence + language + "\n" + inertLinesOf(strings.Split(code, "\n")) + "\n" + fence + "\n\n"
}

func (w *markdownWriter) patch(r *findings.Report) {
	switch {
	case len(r.Patch) > markdownLimit/4:
		w.shortened = true
	case r.Patch != "":
		w.add("### " + patchTitle + "\n\n" + w.prose(patchCaveat) + "\n\n" + fenced("diff", shownPatch(r)))
	}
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
	if len(r.Projects) < 2 {
		return
	}
	table := "### Projects\n\n| " + strings.Join(projectHeader, " | ") + " |\n|---" +
		strings.Repeat("|--:", len(projectHeader)-1) + "|\n"
	for _, p := range first(w, r.Projects, 2*mostListItems) {
		row := projectRow(p)
		table += "| " + w.cell(row[0]) + " | " + strings.Join(row[1:], " | ") + " |\n"
	}
	w.add(table + "\n")
}

func first[T any](w *markdownWriter, items []T, most int) []T {
	w.shortened = w.shortened || len(items) > most
	return items[:min(len(items), most)]
}

func (w *markdownWriter) clip(text string, longest int) string {
	if len(text) > longest {
		text, w.shortened = strings.ToValidUTF8(text[:longest], "")+"…", true
	}
	return terminal.Inert(text)
}

var backticks = regexp.MustCompile("`+")

func longestBacktickRun(text string) int {
	longest := 0
	for _, run := range backticks.FindAllString(text, -1) {
		longest = max(longest, len(run))
	}
	return longest
}

// code makes a code span, in which nothing is markup, a mention or a link.
func (w *markdownWriter) code(text string) string {
	text = w.clip(text, longestValue)
	fence := strings.Repeat("`", longestBacktickRun(text)+1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Renderers differ on a pipe that follows a backslash, so that one is spelled out.
var pipes = strings.NewReplacer(`\|`, `\\u007c`, "|", `\|`)

func (w *markdownWriter) cell(text string) string { return pipes.Replace(w.code(text)) }

var (
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$!#]|^[-+=]|^\\d+[.)]")
	// A zero-width space keeps GitHub from making these a mention, a reference, a link or an emoji.
	linkStarts = regexp.MustCompile(`[@#]|:[/a-z]|(?i:www|gh)[.-]`)
)

// prose escapes a sentence that has outside text in it.
func (w *markdownWriter) prose(text string) string {
	escaped := markup.ReplaceAllStringFunc(w.clip(text, 3*longestValue), func(found string) string {
		return found[:len(found)-1] + `\` + found[len(found)-1:]
	})
	return linkStarts.ReplaceAllStringFunc(escaped, func(found string) string {
		return found[:1] + "&#8203;" + found[1:]
	})
}
