package proof_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/textio"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/edit/proof"
)

// presence is the goal that an instance is there, or is gone. It proposes replacements of text in one file.
type presence struct {
	address  string
	isWanted bool
	file     string
	// replacements are pairs of old and new text.
	replacements []string
}

func (presence) Stack() int        { return 0 }
func (g presence) Address() string { return g.address }

func (g presence) Remaining(v *proof.Version) int {
	if (v.Stack(0).At(g.address) != nil) == g.isWanted {
		return 0
	}
	return 1
}

func (g presence) Propose(v *proof.Version) []proof.Proposal {
	var proposals []proof.Proposal
	path := v.RealPath(g.file)
	text, _ := v.Text(path)
	for pair := range slices.Chunk(g.replacements, 2) {
		start := strings.Index(string(text), pair[0])
		edit := proof.Edit{{Path: path, Start: start, End: start + len(pair[0]), Text: pair[1]}}
		proposals = append(proposals, proof.Proposal{Edit: edit})
	}
	return append(proposals, proof.Proposal{Refusal: "none"})
}

func onlyWhatIsAskedFor(trial proof.Trial) proof.Objection {
	for _, change := range trial.Changes {
		if !slices.ContainsFunc(trial.Goals, func(g proof.Goal) bool { return g.Address() == change.Address() }) {
			return trial.After.Shared(change, 0)
		}
	}
	return proof.Objection{}
}

// prove writes model-written code into a repository, and works in its folder prod.
func prove(t *testing.T, files map[string]string, mostEvaluated int, goals ...proof.Goal) proved {
	t.Helper()
	t.Chdir(t.TempDir())
	files[".git/HEAD"] = ""
	for name, text := range files {
		err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir("prod")
	config, err := tfconfig.NewFiles().Load(".", "")
	if err != nil {
		t.Fatal(err)
	}
	stacks := []eval.Inputs{{Config: config, Getenv: func(string) string { return "" }}}
	task := proof.Task{Unedited: proof.Unedited(stacks), Goals: goals, Review: onlyWhatIsAskedFor}
	task.MostEvaluated = mostEvaluated
	result, err := proof.Prove(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	written, top, err := result.Files(nil)
	if err != nil {
		t.Fatal(err)
	}
	return proved{result.Outcomes, written, top}
}

type proved struct {
	Outcomes []proof.Outcome
	Files    []textio.Replacement
	Top      string
}

const topics = "resource \"a_b\" \"c\" {\n  for_each = toset([\"old\", \"kept\"])\n  id = uuid()\n}\n"

func adding(file, key string, guesses ...string) presence {
	goal := presence{address: fmt.Sprintf("a_b.c[%q]", key), isWanted: true, file: file}
	for _, guess := range append(guesses, fmt.Sprintf(", %q", key)) {
		goal.replacements = append(goal.replacements, "])", guess+"])")
	}
	return goal
}

func TestInstancesComeAndGoAsTheGoalsSay(t *testing.T) {
	result := prove(t, map[string]string{"prod/main.tf": topics}, 0,
		adding("main.tf", "new", ",,", `, "other"`, `, "new", "extra"`),
		presence{`a_b.c["old"]`, false, "main.tf", []string{`"old", `, ""}},
		presence{`a_b.c["kept"]`, false, "main.tf", []string{`"kept"`, `"renamed"`}})
	want := strings.Replace(topics, `"old", "kept"`, `"kept", "new"`, 1)
	if len(result.Files) != 1 || string(result.Files[0].After) != want {
		t.Errorf("the files are %+v", result.Files)
	}
	const created = `the value also decides which resources there are: a_b.c["renamed"] would be created`
	for i, why := range []string{"", "", created} {
		if result.Outcomes[i].Why != why {
			t.Errorf("goal %d: %q, want %q", i, result.Outcomes[i].Why, why)
		}
	}
}

func TestAFileAboveTheWorkingFolderIsNamedFromTheRepositorysRoot(t *testing.T) {
	const call = `module "m" { source = "../modules/m" }`
	files := map[string]string{"prod/main.tf": call, "modules/m/main.tf": topics}
	goal := adding("../modules/m/main.tf", "new")
	goal.address = "module.m." + goal.address
	result := prove(t, files, 0, goal)
	if result.Top != ".." || result.Files[0].Name != "modules/m/main.tf" {
		t.Errorf("it is %s from %s", result.Files[0].Name, result.Top)
	}
	if got := result.Outcomes[0].Position.String(); got != "../modules/m/main.tf:2" {
		t.Error(got)
	}

	files["staging/main.tf"] = call
	const why = `the value is shared with staging, where module.m.a_b.c["new"] would be created`
	if result := prove(t, files, 0, goal); result.Outcomes[0].Why != why || len(result.Files) > 0 {
		t.Errorf("%+v", result)
	}
}

func TestWorkPastTheBoundIsLeftAndSaysSo(t *testing.T) {
	result := prove(t, map[string]string{"prod/main.tf": topics}, 1, adding("main.tf", "new", `, "other"`))
	if result.Outcomes[0].Why != proof.TooMany || len(result.Files) > 0 {
		t.Errorf("%+v", result)
	}
}

// pair takes two edits, of which only the first can be made.
type pair struct{ first, second presence }

func (pair) Stack() int        { return 0 }
func (g pair) Address() string { return g.first.address }

func (g pair) Remaining(v *proof.Version) int { return g.first.Remaining(v) + g.second.Remaining(v) }

func (g pair) Propose(v *proof.Version) []proof.Proposal {
	if g.first.Remaining(v) > 0 {
		return g.first.Propose(v)
	}
	return g.second.Propose(v)
}

func TestHalfAnEditIsTakenBack(t *testing.T) {
	impossible := presence{address: "a_b.never", isWanted: true, file: "main.tf"}
	result := prove(t, map[string]string{"prod/main.tf": topics}, 0,
		pair{adding("main.tf", "half"), impossible}, adding("main.tf", "whole"))
	if string(result.Files[0].After) != strings.Replace(topics, "])", `, "whole"])`, 1) ||
		result.Outcomes[0].Why == "" {
		t.Errorf("%s", result.Files[0].After)
	}
}
