package fix

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/code/eval"
	"driftscan/internal/edit/proof"
)

type syntax uint8

const (
	inHCL syntax = iota
	inJSON
	inYAML
)

// source is a file's text, to be changed by byte ranges.
type source struct {
	// path is the real one, and name that by which the code was read.
	path, name string
	text       string
	syntax     syntax
	isData     bool
	// cutsComments is set where the comments in and above what is cut go with it.
	cutsComments bool
}

// newSource goes by how the file was read. As for Terraform, a file of variables is HCL unless its name says JSON.
func newSource(path, text string, at eval.Origin) source {
	s := source{path: path, name: at.Range().Filename, text: text, isData: at.Decoder != ""}
	switch {
	case at.Decoder == "jsondecode" || filepath.Ext(s.name) == ".json":
		s.syntax = inJSON
	case at.Decoder == "yamldecode":
		s.syntax = inYAML
	}
	return s
}

func (s source) withComments() source {
	s.cutsComments = true
	return s
}

// hasPlainLines is false for YAML with line breaks of its own, where only a value on one line can be replaced.
func (s source) hasPlainLines() bool {
	return s.syntax != inYAML || !strings.ContainsAny(strings.ReplaceAll(s.text, "\r\n", ""), "\r\u0085\u2028\u2029")
}

// span is a range of bytes.
type span struct{ start, end int }

func spanOf(where hcl.Range) span { return span{where.Start.Byte, where.End.Byte} }

// splice puts text in the place of a span, with the file's own line ends.
func (s source) splice(at span, text string) proof.Edit {
	if strings.Contains(s.text, "\r\n") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	return proof.Edit{{
		Path: s.path, Start: at.start, End: at.end, Text: text, IsHCL: s.syntax == inHCL, IsData: s.isData,
	}}
}

func (s source) insert(at int, text string) proof.Edit { return s.splice(span{at, at}, text) }

func (s source) lineStart(at int) int { return strings.LastIndexByte(s.text[:at], '\n') + 1 }

// lineEnd returns the position of the line break after a position, or the end of the text.
func (s source) lineEnd(at int) int {
	length := strings.IndexAny(s.text[at:], "\r\n")
	if length < 0 {
		return len(s.text)
	}
	return at + length
}

// nextLine returns the start of the line after that of a position.
func (s source) nextLine(at int) int {
	length := strings.IndexByte(s.text[at:], '\n')
	if length < 0 {
		return len(s.text)
	}
	return at + length + 1
}

// aboveComments returns the start of the comment lines right above the line of a position, or else that line's.
func (s source) aboveComments(at int) int {
	at = s.lineStart(at)
	for at > 0 && isComment(strings.TrimSpace(s.text[s.lineStart(at-1):at])) {
		at = s.lineStart(at - 1)
	}
	return at
}

func (s source) indentAt(at int) string {
	line := s.text[s.lineStart(at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (s source) isOneLine(at span) bool { return !strings.Contains(s.text[at.start:at.end], "\n") }

// addLine puts text on lines of its own after the line of a position, so that a comment there stays where it is.
func (s source) addLine(after int, indent, text string) proof.Edit {
	return s.insert(s.lineEnd(after), indented("\n"+text, indent))
}

// indented indents every line of a text but the first, and those that are empty.
func indented(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		if line != "" {
			lines[i+1] = indent + line
		}
	}
	return strings.Join(lines, "\n")
}

// cut takes a span out, with its lines if nothing else is on them. The comments in it stay, unless cutsComments is set.
func (s source) cut(at span) proof.Edit {
	start, after := s.lineStart(at.start), strings.TrimSpace(s.text[at.end:s.lineEnd(at.end)])
	endsLine := after == "" || isComment(after)
	if !endsLine || strings.TrimSpace(s.text[start:at.start]) != "" {
		leavesSpareSpace := at.start > 0 && strings.ContainsRune(" [", rune(s.text[at.start-1]))
		if leavesSpareSpace && !isComment(after) {
			at.end = len(s.text) - len(strings.TrimLeft(s.text[at.end:], " "))
		}
		return s.splice(at, "")
	}
	lines := span{start, s.nextLine(at.end)}
	var kept strings.Builder
	for _, comment := range s.commentsIn(span{at.start, lines.end}) {
		kept.WriteString(s.indentAt(at.start) + comment + "\n")
	}
	isAboutFile := s.aboveComments(start) == 0 && s.syntax == inYAML
	switch {
	case !s.cutsComments && kept.Len() > 0:
		return s.splice(lines, kept.String())
	case s.cutsComments && !isAboutFile:
		lines.start = s.aboveComments(start)
	}
	lines = s.withSpareBlankLine(lines)
	// With the line break before them and not the one after, a line can be added after them in the same edit.
	for _, lineBreak := range []string{"\r\n", "\n"} {
		if strings.HasSuffix(s.text[:lines.start], lineBreak) && strings.HasSuffix(s.text[:lines.end], lineBreak) {
			return s.splice(span{lines.start - len(lineBreak), lines.end - len(lineBreak)}, "")
		}
	}
	return s.splice(lines, "")
}

// hasComment reports whether one line of a file has a comment. In YAML, two slashes are plain text.
func hasComment(file, line string) bool {
	isYAML := filepath.Ext(file) == ".yaml" || filepath.Ext(file) == ".yml"
	comments := source{text: line}.commentsIn(span{0, len(line)})
	return slices.ContainsFunc(comments, func(comment string) bool { return !isYAML || strings.Contains(comment, "#") })
}

func isComment(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
}

func (s source) commentsIn(at span) []string {
	tokens, _ := hclsyntax.LexConfig([]byte(s.text[at.start:at.end]), s.path, hcl.InitialPos) // YAML's look alike
	var comments []string
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, strings.TrimSpace(string(token.Bytes)))
		}
	}
	return comments
}

// withSpareBlankLine adds the blank line that would be left beside another, or beside a bracket.
func (s source) withSpareBlankLine(lines span) span {
	above := span{s.lineStart(max(lines.start-1, 0)), lines.start}
	below := span{lines.end, s.nextLine(lines.end)}
	before, after := strings.TrimSpace(s.text[above.start:above.end]), strings.TrimSpace(s.text[below.start:below.end])
	isLastOfGroup := after == "" || after[0] == '}' || after[0] == ']'
	switch {
	case lines.start == 0 && after == "":
		lines.end = below.end
	case before == "" && isLastOfGroup:
		lines.start = above.start
	case after == "" && strings.HasSuffix(before, "{"):
		lines.end = below.end
	}
	return lines
}
