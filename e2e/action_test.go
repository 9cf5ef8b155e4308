//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"driftscan/internal/fakegcp"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/toolchain"
	"driftscan/internal/value"
)

func program(spec, name string) string {
	return filepath.Join(must(toolchain.Install(spec)), "bin", name)
}

func TestTheActionsScript(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.write("a state.tfstate", string(must(os.ReadFile(savedState))))
	check(os.WriteFile(w.path("crashes"), []byte("#!/bin/sh\nexit 2\n"), 0o700))
	root := must(filepath.Abs(".."))
	w.env = append(w.env, "GITHUB_ACTION_PATH="+root, "RUNNER_TEMP="+w.TempDir(),
		"INPUT_STATE=\n  a state.tfstate\n",
		"GITHUB_OUTPUT="+w.path("output"), "GITHUB_STEP_SUMMARY="+w.path("summary"),
		"PATH="+filepath.Dir(program("jq=1.8.2", "jq"))+":"+os.Getenv("PATH"))
	step := func(code int, output, summary string, inputs ...string) {
		t.Helper()
		w.write("output", "")
		w.write("summary", "")
		w.env = append(w.env, inputs...)
		w.run(code, "bash", filepath.Join(root, "scripts", "action.sh"))
		for line := range strings.FieldsSeq(output) {
			if !strings.Contains(w.read("output"), line+"\n") || !strings.Contains(w.read("summary"), summary) {
				t.Errorf("want %s and %q in:\n%s%s", line, summary, w.read("output"), w.read("summary"))
			}
		}
	}
	step(0, "result=clean in_sync=10 changed=0", "No drift") // builds its own binary
	w.cloud.Update(func(c *fakegcp.Cloud) { c.Set("backendServices/gallery", "timeoutSec", value.NewInt(5)) })
	step(2, "result=drift changed=1 failing=1", "timeout_sec", "INPUT_BINARY="+binary)
	step(2, "result=drift changed=1", "timeout_sec", "INPUT_ALL=true")
	step(0, "result=drift", "timeout_sec", "INPUT_FAIL_ON_DRIFT=false", "INPUT_ALL=")
	step(0, "result=clean changed=1 failing=0", "timeout_sec", "INPUT_ARGS=--fail-on\nmissing")
	w.cloud.Update(func(c *fakegcp.Cloud) { c.Unreachable = "us-central1" })
	step(1, "result=error", "Incomplete scan")
	step(1, "result=error", "No report", "INPUT_BINARY="+w.path("crashes"))
}

// actionlint reads action.yml through the workflows that use it, and checks their inputs and outputs against it.
func TestTheActionAndItsWorkflowsPassActionlint(t *testing.T) {
	w := newWorld(t, everydayCloud)
	for to, from := range map[string]string{
		".git/HEAD": "../go.mod", ".driftscan/action.yml": "../action.yml",
		".github/workflows/gate.yml":    "../examples/pull-request.yml",
		".github/workflows/keep.yml":    "../examples/keep-drift.yml",
		".github/workflows/nightly.yml": "../examples/nightly.yml",
	} {
		check(os.MkdirAll(filepath.Dir(w.path(to)), 0o750))
		w.write(to, string(must(os.ReadFile(from))))
	}
	shellcheck := program("shellcheck=0.11.0", "shellcheck")
	lint := []string{"-shellcheck=" + shellcheck}
	w.run(0, program("actionlint=1.7.12", "actionlint"), lint...)
	w.run(0, shellcheck, must(filepath.Abs("../scripts/action.sh")))

	w.edit(".driftscan/action.yml", "  reports:", "  renamed:")
	w.run(1, program("actionlint=1.7.12", "actionlint"), lint...)
}

func TestTheOtherRecipesAreYAML(t *testing.T) {
	for _, name := range []string{"gitlab-ci.yml", "cloudbuild.yaml"} {
		if err := yaml.Unmarshal(must(os.ReadFile("../examples/"+name)), new(yaml.Node)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheIAMExampleValidates(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.write("main.tf", string(must(os.ReadFile("../examples/iam/main.tf"))))
	terraform := w.terraform("terraform", schema.Releases[0])
	terraform("init")
	terraform("fmt", "-check")
	terraform("validate")
}
