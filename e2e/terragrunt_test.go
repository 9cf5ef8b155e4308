//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/testing/toolchain"
)

func noVariables(string) string { return "" }

// inRepository runs a program in a folder, and returns what it printed.
func inRepository(t *testing.T, folder, program string, args ...string) []byte {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = folder, t.Output()
	terraform := filepath.Join(must(toolchain.Install("terraform=1.15.5")), "bin", "terraform")
	command.Env = append(os.Environ(), "TG_TF_PATH="+terraform, "TG_NON_INTERACTIVE=true", "CHECKPOINT_DISABLE=1")
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s %v in %s: %v", program, args, folder, err)
	}
	return out
}

func terragrunt() string {
	return filepath.Join(must(toolchain.Install("terragrunt=1.0.6")), "bin", "terragrunt")
}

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
		rendered := value.MustParse(string(inRepository(t, unit.Folder, terragrunt(), "render", "--json")))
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
