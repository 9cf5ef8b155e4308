package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/terminal"
	"driftscan/internal/command/run"
)

// timeToFinish is how long work may go on after its time is up, to report what it has read and to tidy up.
const timeToFinish = 2 * time.Second

// withinTime runs work, and gives up on it if it outlasts ctx or the timeout by more than timeToFinish.
// So no stage can hold a run up, be it a read from a silent pipe. A timeout of 0 is none.
func withinTime(ctx context.Context, timeout time.Duration, work func(context.Context) error) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout,
			fmt.Errorf("the run took longer than --timeout %s", timeout))
		defer cancel()
	}
	waiting, giveUp := context.WithCancelCause(context.WithoutCancel(ctx))
	defer giveUp(nil)
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(timeToFinish, func() { giveUp(context.Cause(ctx)) })
	})()
	_, err := parallel.Await(waiting, func() (struct{}, error) { return struct{}{}, work(ctx) })
	return err
}

// withProgress runs a pipeline with progress on a terminal. Its warnings are printed when it returns.
func (a *app) withProgress(ctx context.Context, debugging bool, pipeline func(run.Outside) error) error {
	log, screen := slog.New(slog.DiscardHandler), terminal.ScreenOf(a.stderr, a.getenv)
	if debugging { // the log shows progress enough
		log = slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: slog.LevelDebug}))
		screen = terminal.Screen{}
	}
	progress := terminal.StartProgress(a.stderr, screen, time.Second)
	var lock sync.Mutex
	var warnings []string
	warn := func(message string) {
		lock.Lock()
		defer lock.Unlock()
		warnings = append(warnings, message)
	}
	defer func() {
		progress.Stop()
		for _, warning := range warnings {
			a.warn(warning)
		}
	}()
	err := pipeline(run.Outside{
		Getenv: a.getenv, Stdin: a.stdin, Log: log, Version: version(), Progress: progress.Set, Warn: warn,
	})
	if errors.Is(ctx.Err(), context.Canceled) {
		return errInterrupted
	}
	return err
}

// timed returns a command's function, which runs work within --timeout.
func (f *scopeFlags) timed(work func(context.Context) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error { return withinTime(command.Context(), f.timeout, work) }
}
