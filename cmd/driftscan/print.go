package main

import (
	"fmt"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/scan"
)

// say prints a line of a command's result.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stdout, terminal.Inert(fmt.Sprintf(format, args...)))
}

// tell prints a line on standard error, where it stays out of a result that is piped on.
func (a *app) tell(format string, args ...any) {
	fmt.Fprintln(a.stderr, terminal.Inert(fmt.Sprintf(format, args...)))
}

func (a *app) warn(message string) { a.tell("driftscan: warning: %s", message) }

func (a *app) printErrors(errs []scan.Error) {
	for _, e := range errs {
		a.tell("driftscan: %s", e.Message)
	}
}

// printPatch leaves the bytes as they are for git apply, and makes them harmless only for a terminal.
func (a *app) printPatch(patch string) error {
	screen := terminal.ScreenOf(a.stdout, a.getenv)
	styles := map[byte]terminal.Style{'+': terminal.Green, '-': terminal.Red, '@': terminal.Dim}
	var text strings.Builder
	for line := range strings.Lines(patch) {
		if screen.Width > 0 {
			line = screen.Paint(styles[line[0]], terminal.Inert(strings.TrimRight(line, "\r\n"))) + "\n"
		}
		text.WriteString(line)
	}
	_, err := fmt.Fprint(a.stdout, text.String())
	return err
}
