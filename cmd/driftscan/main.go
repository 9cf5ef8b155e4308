// Command driftscan finds drift between Terraform states and Google Cloud, and writes code for what no state has.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"driftscan/internal/base/terminal"
)

// The exit codes, as with `terraform plan -detailed-exitcode`.
const (
	exitClean   = 0
	exitFailure = 1
	exitDrift   = 2
)

// Outcomes of a command that has already said all there is to say.
var (
	errDrift      = errors.New("drift")
	errIncomplete = errors.New("incomplete")
)

func main() {
	// Go exits with 2 on what cannot be recovered from, such as running out of memory. This makes it abort instead.
	debug.SetTraceback("crash")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv}
	os.Exit(exitCode(a.stderr, func() error { return a.run(ctx, os.Args[1:]) }))
}

// exitCode runs a command, and turns its outcome or its panic into the process's.
func exitCode(stderr io.Writer, command func() error) (code int) {
	defer func() {
		cause := recover()
		if cause != nil {
			fmt.Fprintf(stderr,
				"driftscan: internal error, which is a bug in driftscan and says nothing about drift: %v\n%s", cause,
				debug.Stack())
			code = exitFailure
		}
	}()
	err := command()
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errDrift):
		return exitDrift
	case !errors.Is(err, errIncomplete):
		for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
			fmt.Fprintln(stderr, terminal.Inert("driftscan: "+line))
		}
	}
	return exitFailure
}
