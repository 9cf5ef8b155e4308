package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"

	"driftscan/internal/base/terminal"
	"driftscan/internal/command/decide"
	"driftscan/internal/command/run"
	"driftscan/internal/command/settings"
)

func (a *app) checkTerminal() error {
	file, isFile := a.stdin.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || terminal.ScreenOf(a.stdout, a.getenv).Width == 0 {
		return errors.New("--interactive needs a terminal: in a script, choose with --only, --adopt and --drop-missing")
	}
	return nil
}

// fixInteractively writes nothing until the last answer.
func (a *app) fixInteractively(ctx context.Context, fixer *run.Fixer, f *fixFlags) error {
	asker := &prompter{a, bufio.NewReader(a.stdin), terminal.ScreenOf(a.stdout, a.getenv)}
	decided, err := decide.Run(ctx, fixer, asker)
	a.say("")
	if err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	if err := a.writeToTheEnd(ctx, decided.Files); err != nil {
		return err
	}
	if len(decided.Files)+len(decided.Left) > 0 {
		a.explainFix(decided.Fixed, f)
	}
	if len(decided.Accepted) > 0 {
		file := f.scope.settings.path()
		if err := settings.Accept(file, decided.Accepted...); err != nil {
			return err
		}
		a.tell("Accepted %s in %s.", terminal.Plural(len(decided.Accepted), "finding"), file)
	}
	if len(decided.Undo) > 0 {
		a.tell("To undo the rest, run:")
	}
	for _, step := range decided.Undo {
		a.tell("  %s", cmp.Or(step.Command, step.Text))
	}
	if decided.Skipped > 0 {
		a.tell("Skipped %s.", terminal.Plural(decided.Skipped, "finding"))
	}
	if decided.Skipped+len(decided.Left)+len(decided.Undo) > 0 {
		return errDrift
	}
	a.tell("Nothing is left to decide.")
	return nil
}
