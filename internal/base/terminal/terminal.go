// Package terminal owns the standard streams, and keeps outside text from acting on whatever shows them.
package terminal

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Screen describes where output goes. Its zero value is a pipe or a file.
type Screen struct {
	// Width is 0 off a terminal, where nothing is wrapped or shortened.
	Width int
	Color bool
}

// ScreenOf looks at what out is connected to.
func ScreenOf(out io.Writer, getenv func(string) string) Screen {
	file, ok := out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return Screen{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width <= 0 {
		width = 80
	}
	return Screen{Width: width, Color: getenv("NO_COLOR") == "" && getenv("TERM") != "dumb"}
}

// Style is an ANSI graphic rendition.
type Style string

// The styles in use.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
	Cyan   Style = "1;36"
)

// Paint styles text if the screen has colour.
func (s Screen) Paint(style Style, text string) string {
	if !s.Color || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// CI runners take "::" at the start of a line, and "##name[" anywhere, for commands.
var runnerCommand = regexp.MustCompile(`##\w*\[|^[\s\pZ]*::`)

// Inert spells out control and zero-width characters, direction overrides and CI runners' commands as \uXXXX,
// so that text from the cloud or a state stays text, on one line. Valid JSON strings stay valid.
func Inert(text string) string {
	if strings.ContainsFunc(text, invisible) {
		var spelled strings.Builder
		for _, r := range text {
			switch {
			case r == '\n':
				spelled.WriteString(`\n`)
			case invisible(r):
				fmt.Fprintf(&spelled, `\u%04x`, r)
			default:
				spelled.WriteRune(r)
			}
		}
		text = spelled.String()
	}
	if !strings.Contains(text, "##") && !strings.Contains(text, "::") {
		return text
	}
	return runnerCommand.ReplaceAllStringFunc(text, func(command string) string {
		return strings.NewReplacer("##", `#\u0023`, "::", `:\u003a`).Replace(command)
	})
}

func invisible(r rune) bool {
	switch {
	case r <= '~':
		return r < ' '
	case r >= unicode.ReplacementChar:
		return r <= '\uffff'
	default:
		const zeroWidthAndSeparators = "\u200b\u2060\ufeff\u2028\u2029"
		return unicode.In(r, unicode.Cc, unicode.Bidi_Control) || strings.ContainsRune(zeroWidthAndSeparators, r)
	}
}
