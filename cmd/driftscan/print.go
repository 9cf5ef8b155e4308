package main

import (
	"fmt"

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
