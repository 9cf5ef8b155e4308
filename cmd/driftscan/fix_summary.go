package main

import (
	"slices"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/terminal"
	"driftscan/internal/command/run"
	"driftscan/internal/edit/fix"
	"driftscan/internal/review/advice"
	"driftscan/internal/review/findings"
)

// What fix tells of its work, beside the patch.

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
	a.tellWhatIsNext(fixed, f)
}

func (a *app) tellWhatIsNext(fixed *run.Fixed, f *fixFlags) {
	files := terminal.Plural(len(fixed.Files), "file")
	switch {
	case len(fixed.Files) == 0 && len(fixed.Left) > 0:
		a.tell("No edit was made.")
	case len(fixed.Files)+len(fixed.Kept) == 0 && f.Adopt:
		a.tell("Nothing to change.")
	case len(fixed.Files) == 0 && !f.Adopt:
		a.tell("Nothing to change. For resources that no state has, add --adopt.")
	case len(fixed.Files) > 0 && !f.write:
		if fixed.Top != "." {
			a.tell("The patch's paths start at %s, so apply it there.", fixed.Top)
		}
		a.tell("No file was changed. To change %s, run this again with --write.", files)
	case len(fixed.NextCommands) == 0:
		a.tell("Changed %s.", files)
	default:
		const next = "Next, check that the plan leaves the kept values alone, and bring the state up to date:"
		a.tell("Changed %s. %s", files, next)
		for _, command := range fixed.NextCommands {
			a.tell("  %s", command)
		}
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
