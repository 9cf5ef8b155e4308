package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/terminal"
	"driftscan/internal/base/textio"
	"driftscan/internal/command/run"
	"driftscan/internal/edit/fix"
	"driftscan/internal/review/advice"
	"driftscan/internal/review/findings"
)

type fixFlags struct {
	scope     scopeFlags
	inputs    inputFlags
	variables variableFlags
	fix.Options

	configs            []string
	write, interactive bool
}

func (a *app) fixCommand() *cobra.Command {
	f := new(fixFlags)
	command := &cobra.Command{
		Use:   "fix",
		Short: "Write live values into the code, where that can be proved right",
		Long: `Print the patch that makes the code say what is live, for changed and diverged attributes.
--adopt also writes unmanaged resources into the code, and --drop-missing takes deleted ones out.
Each edit is proved: the edited code has the live value, and no other value changes.
Files change only with --write.

Exit codes: 0 the edits keep every change, 2 some are left to a person, 1 an error or an
incomplete scan.`,
		Example: `  driftscan fix --all
  driftscan fix --all --adopt --drop-missing --write
  driftscan fix --all --var-file env/prod.tfvars --write
  driftscan fix --config infra --only 'module.shop.google_pubsub_topic.this["orders"]' | git apply`,
		Args: cobra.NoArgs,
		RunE: f.scope.timed(func(ctx context.Context) error { return a.fix(ctx, f) }),
	}
	f.inputs.register(command)
	f.inputs.registerStacks(command)
	f.scope.register(command)
	f.scope.registerPlugin(command)
	f.variables.register(command)
	flags := command.Flags()
	flags.StringArrayVar(&f.configs, "config", []string{"."},
		"`folder` or glob of root modules, whose code is edited; FOLDER=GLOB names their states; repeats")
	flags.StringArrayVar(&f.Only, "only", nil,
		"edit only for this resource's or module's `address`, STACK:ADDRESS, or unmanaged id; repeats")
	flags.BoolVar(&f.Adopt, "adopt", false, "write unmanaged resources and grants into the code, with import blocks")
	flags.BoolVar(&f.DropMissing, "drop-missing", false, "take resources that were deleted out of the code")
	flags.BoolVar(&f.KeepRisky, "keep-risky", false, "also keep changes that let someone in, or take a protection off")
	flags.BoolVar(&f.interactive, "interactive", false, "ask about each finding on the terminal, and write at the end")
	flags.BoolVar(&f.write, "write", false, "change the files, all of them or none")
	return command
}

func (a *app) fix(ctx context.Context, f *fixFlags) error {
	if err := errors.Join(f.scope.check(), f.scope.checkPluginSource(f.inputs.Snapshot)); err != nil {
		return err
	}
	if f.interactive {
		if err := a.checkTerminal(); err != nil {
			return err
		}
		f.Adopt, f.DropMissing, f.KeepRisky, f.write = true, true, true, true // each is asked about
	}
	var fixer *run.Fixer
	var fixed *run.Fixed
	err := a.withProgress(ctx, f.scope.debug, func(outside run.Outside) (err error) {
		fixer, err = run.ScanToFix(ctx, outside, run.FixOptions{
			Scope: f.scope.scope(), Inputs: f.inputs.Inputs, Options: f.Options,
			Configs: f.configs, Assignments: f.variables.assignments, Accepted: f.scope.accepted,
		})
		if err == nil && fixer.IsComplete && !f.interactive {
			outside.Progress("Proving edits")
			fixed, err = fixer.Plan(ctx, nil)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case !fixer.IsComplete:
		a.printErrors(fixer.Errors)
		return errors.New("the scan is incomplete, so no edit was made: `driftscan report` shows what was not read")
	case f.interactive:
		return a.fixInteractively(ctx, fixer, f)
	}
	if err := a.printPatch(fix.Patch(fixed.Files)); err != nil {
		return err
	}
	if f.write {
		if err := a.writeToTheEnd(ctx, fixed.Files); err != nil {
			return err
		}
	}
	a.explainFix(fixed, f)
	if len(fixed.Left) > 0 {
		return errDrift
	}
	return nil
}

// writeToTheEnd lets no signal stop the run once it has begun to write, so that the exit code is true of the files.
func (a *app) writeToTheEnd(ctx context.Context, files []fix.File) error {
	signal.Notify(make(chan os.Signal, 1),
		os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a.isPastInterrupting = true
	return textio.ReplaceAll(files)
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

var doneTitles = map[fix.Action]string{fix.Keep: "Kept", fix.Adopt: "Adopted", fix.Drop: "Dropped"}

func (a *app) explainFix(fixed *run.Fixed, f *fixFlags) {
	for _, action := range []fix.Action{fix.Keep, fix.Adopt, fix.Drop} {
		done := slices.DeleteFunc(slices.Clone(fixed.Kept), func(v fix.Verdict) bool { return v.Action != action })
		a.listVerdicts(doneTitles[action], done, fixed.HasSeveralStacks)
	}
	a.listVerdicts("Left to you", fixed.Left, fixed.HasSeveralStacks)
	if fixed.AppliedImports > 0 {
		a.tell("Removed %s that had been applied.", terminal.Plural(fixed.AppliedImports, "import block"))
	}
	if fixed.Accepted > 0 {
		a.tell("Left out %s: --only would take one in.", terminal.Plural(fixed.Accepted, "accepted finding"))
	}
	if fixed.SomeAreMissing {
		a.tell("Some resources are missing. `terraform apply` creates them, and `driftscan report` names them.")
	}
	more := fixed.MoreWithAll
	if more > 0 && len(f.Only) == 0 {
		a.tell("--all would check %s more.", terminal.Plural(more, "resource"))
	}
	switch {
	case len(fixed.Files) == 0 && len(fixed.Left) > 0:
		a.tell("No edit was made.")
		return
	case len(fixed.Files)+len(fixed.Kept) == 0 && f.Adopt:
		a.tell("Nothing to change.")
		return
	case len(fixed.Files) == 0 && !f.Adopt:
		a.tell("Nothing to change. For resources that no state has, add --adopt.")
		return
	case len(fixed.Files) > 0 && !f.write:
		if fixed.Top != "." {
			a.tell("The patch's paths start at %s, so apply it there.", fixed.Top)
		}
		files := terminal.Plural(len(fixed.Files), "file")
		a.tell("No file was changed. To change %s, run this again with --write.", files)
		return
	}
	changed := "Changed " + terminal.Plural(len(fixed.Files), "file") + "."
	if len(fixed.NextCommands) > 0 {
		changed += " Next, check that the plan leaves the kept values alone, and bring the state up to date:"
	}
	a.tell("%s", changed)
	for _, command := range fixed.NextCommands {
		a.tell("  %s", command)
	}
}

// listVerdicts names paths but no values: the patch has those that may be shown.
func (a *app) listVerdicts(title string, verdicts []fix.Verdict, namesStacks bool) {
	if len(verdicts) > 0 {
		a.tell("%s (%d):", title, len(verdicts))
	}
	for _, v := range verdicts {
		line := "  " + subjectOf(v, namesStacks)
		if v.Position.File != "" {
			line += ", at " + v.Position.String()
		}
		a.tell("%s", line)
		if v.Why != "" {
			a.tell("    %s", v.Why)
		}
		if removal := advice.Removal(v.Result); v.Why != "" && v.Result.Risk != "" && removal != "" {
			a.tell("    %s", removal)
		}
		if v.HasComment {
			a.tell("    check the comment on that line, which may no longer be true")
		}
	}
}

func subjectOf(v fix.Verdict, namesStacks bool) string {
	name, stack := v.Result.Address(), ""
	switch {
	case !namesStacks:
	case v.Result.Instance != nil:
		stack = " in " + v.Result.Instance.State.Name()
	case v.Result.Adopter != nil && v.Why == "":
		stack = " in " + v.Result.Adopter.State.Name()
	}
	switch {
	case v.Action == fix.Keep:
		return name + stack + ": " + findings.Show(v.Result.Result, v.Difference).Path.String()
	case v.Action == fix.Drop:
		return name + stack
	case v.Why != "":
		return v.Result.ID.Type.Name + " " + secret.Hide(v.Result.ID.String())
	default:
		return secret.Hide(v.Result.ID.String()+" as "+v.Address) + stack
	}
}
