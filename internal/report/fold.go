package report

import (
	"regexp"
	"strings"

	"github.com/mattn/go-runewidth"

	"driftscan/internal/base/terminal"
)

// A splitter cuts text into pieces, between which a line may break.
var (
	atSpaces    = regexp.MustCompile(`^[-+] [^ ]* *|[^ ]* +|[^ ]+`) // a sign stays with its value
	atPathSteps = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]\.?|\[?[^.\[]+\.?|.`)
	atSlashes   = regexp.MustCompile(`[^/]*/|[^/]+`)
	atMarks     = regexp.MustCompile(`[^-_.,:@]*[-_.,:@]|[^-_.,:@]+`)
	anywhere    = regexp.MustCompile(`.`)

	// A piece is only cut further, by the next splitter, if it is wider than a whole line.
	anyBreak = []*regexp.Regexp{atSpaces, atPathSteps, atSlashes, atMarks, anywhere}
)

// fold makes text inert, and breaks it into lines of at most width columns, as far as the splitters allow.
func fold(text string, width int, splitters ...*regexp.Regexp) []string {
	width = max(width, 2) // the widest character
	var lines []string
	line := ""
	for _, piece := range pieces(terminal.Inert(text), width, splitters) {
		if line != "" && !fits(line+piece, width) {
			lines, line = append(lines, line), ""
		}
		line += piece
	}
	lines = append(lines, line)
	for i := range lines {
		// A break can bring "::" to the start of a line, where a CI runner would obey it.
		lines[i] = terminal.Inert(strings.TrimRight(lines[i], " "))
	}
	return lines
}

func pieces(text string, width int, splitters []*regexp.Regexp) []string {
	if len(splitters) == 0 || fits(text, width) {
		return []string{text}
	}
	var all []string
	for _, piece := range splitters[0].FindAllString(text, -1) {
		all = append(all, pieces(piece, width, splitters[1:])...)
	}
	return all
}

func fits(text string, width int) bool {
	return runewidth.StringWidth(strings.TrimRight(text, " ")) <= width
}

// shellWord is one word of a command that terminal.ShellQuote has quoted.
var shellWord = regexp.MustCompile(`(?:'[^']*'|\\.|[^ ])+`)

// foldCommand breaks a command between its words, so that it stays fit to paste.
func foldCommand(command string, width int) string {
	const continued, indent = " \\", "  "
	var lines []string
	for _, word := range shellWord.FindAllString(command, -1) {
		last := len(lines) - 1
		if last >= 0 && fits(indent+lines[last]+" "+word+continued, width) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, continued+"\n"+indent)
}
