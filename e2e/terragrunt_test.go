//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
)

func noVariables(string) string { return "" }

// inRepository runs a program in a folder, and returns what it printed.
func inRepository(t *testing.T, folder, command string, args ...string) string {
	t.Helper()
	w := newWorld(t, everydayCloud)
	w.folder = folder
	w.env = append(w.env, "TG_TF_PATH="+program("terraform=1.15.5", "terraform"), "TG_NON_INTERACTIVE=true")
	return w.run(0, command, args...)
}

func terragrunt() string { return program("terragrunt=1.0.6", "terragrunt") }

func TestInputsAreTerragrunts(t *testing.T) {
	root := tfconfig.Resolved(t.TempDir())
	if err := os.CopyFS(root, os.DirFS("../testdata/terragrunt")); err != nil {
		t.Fatal(err)
	}
	inRepository(t, root, "git", "init", "-q")
	units, unreadable := eval.NewFiles(noVariables).RootModules(root)
	if len(units) != 4 || len(unreadable) > 0 {
		t.Fatalf("found %d units, and could not read %v", len(units), unreadable)
	}
	for _, unit := range units {
		rendered := value.MustParse(inRepository(t, unit.Folder, terragrunt(), "render", "--json"))
		code := must(eval.Evaluate(eval.Inputs{Config: unit, Getenv: noVariables}))
		got, want := code.UnitInputs(), rendered.Get("inputs")
		for _, name := range value.Names(got, want) {
			if got.Get(name).String() != want.Get(name).String() || !got.Get(name).IsWhollyKnown() {
				t.Errorf("%s: %s is %s, want %s", unit.Folder, name, got.Get(name), want.Get(name))
			}
		}
		if _, backend := unit.Backend(); !value.Equal(backend, rendered.At("remote_state.config")) {
			t.Errorf("%s: the backend is %s, want %s", unit.Folder, backend, rendered.At("remote_state.config"))
		}
	}
}

// The printed command downloads a remote source, which is then read. A copy of another version is not.
func TestARemoteSourceIsReadFromTerragruntsCopy(t *testing.T) {
	remote, unit := tfconfig.Resolved(t.TempDir()), tfconfig.Resolved(t.TempDir())
	write := func(path, text string) {
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // writing fails too
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(remote, "app", "main.tf"), `resource "terraform_data" "it" {}`)
	for _, args := range [][]string{
		{"init", "-q"}, {"add", "."},
		{"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Add"},
		{"tag", "v1"},
	} {
		inRepository(t, remote, "git", args...)
	}
	lacksSource := func(ref string) bool {
		source := "git::file://" + remote + "//app?ref=" + ref
		write(filepath.Join(unit, tfconfig.UnitFile), "terraform {\n  source = \""+source+"\"\n}\n")
		return must(eval.NewFiles(noVariables).Load(unit, "")).LacksSource
	}
	if !lacksSource("v1") {
		t.Error("it has a source before that is downloaded")
	}
	install := tfconfig.CLI{Terragrunt: true, Folder: unit}.Install()
	inRepository(t, remote, "sh", "-c", filepath.Dir(terragrunt())+"/"+install)
	if lacksSource("v1") || !lacksSource("v2") {
		t.Errorf("it lacks v1: %v, and v2: %v", lacksSource("v1"), lacksSource("v2"))
	}
}
