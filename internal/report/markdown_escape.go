package report

import (
	"regexp"
	"strings"

	"driftscan/internal/base/terminal"
)

// What keeps outside text from being markup, a mention or a link.

func (w *markdownWriter) clip(text string, longest int) string {
	text, wasCut := clip(text, longest)
	w.shortened = w.shortened || wasCut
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

func fenced(language, code string) string {
	fence := strings.Repeat("`", max(3, longestBacktickRun(code)+1))
	return fence + language + "\n" + inertLinesOf(strings.Split(code, "\n")) + "\n" + fence + "\n\n"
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

func (w *markdownWriter) cellOf(lines []string) string {
	var spans []string
	for _, line := range first(w, lines, mostCellLines) {
		spans = append(spans, w.cell(line))
	}
	if len(spans) < len(lines) {
		spans = append(spans, "…")
	}
	return strings.Join(spans, "<br>")
}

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
