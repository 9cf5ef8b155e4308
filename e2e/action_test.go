//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"driftscan/internal/types/schema"
)

func TestTheActionsScan(t *testing.T) {
	j := newJob(t)
	step := func(passes bool, outputs, summary string, inputs ...string) {
		t.Helper()
		j.use(passes, inputs...)
		for output := range strings.FieldsSeq(outputs) {
			name, want, _ := strings.Cut(output, "=")
			if j.outputs[name] != want || !strings.Contains(j.read("summary"), summary) {
				t.Errorf("want %s and %q in:\n%v\n%s", output, summary, j.outputs, j.read("summary"))
			}
		}
	}
	step(true, "result=clean in-sync=10 changed=0", "No drift")
	j.cloud.Update(slowGallery(5))
	step(false, "result=drift changed=1 failing=1", "timeout_sec")
	step(false, "result=drift changed=1", "timeout_sec", "all=true")
	step(true, "result=drift", "timeout_sec", "fail-on-drift=false")
	step(true, "result=clean changed=1 failing=0", "timeout_sec", "args=--fail-on\nmissing")
	j.cloud.Update(unreachable("us-central1"))
	step(false, "result=error", "Incomplete scan", "fail-on-drift=false")
	step(false, "result=error", "No report", "binary="+j.path("crashes"))
	if len(j.used) > 0 || len(j.github.requests) > 0 {
		t.Errorf("unasked, it used %v and called %v", j.used, j.github.requests)
	}
}

func TestTheActionKeepsAHistory(t *testing.T) {
	j := newJob(t)
	night := func(passes bool, fresh, resolved, heading string, inputs ...string) {
		t.Helper()
		j.use(passes, append(inputs, "history=true", "issue=true")...)
		slack := readFile(filepath.Join(j.outputs["reports"], "slack.json"))
		isTold := strings.Contains(j.read("summary"), heading) && strings.Contains(slack, heading)
		if j.outputs["new"] != fresh || j.outputs["resolved"] != resolved || !isTold {
			t.Errorf("want %s new, %s resolved and %q in:\n%v\n%s", fresh, resolved, heading, j.outputs, slack)
		}
	}
	night(true, "0", "0", "No drift")
	j.cloud.Update(slowGallery(5))
	night(false, "1", "0", "not there in the last scan")
	night(false, "0", "0", "first seen within the hour")
	j.cloud.Update(slowGallery(45))
	night(true, "0", "0", "No drift", "key=another scan")
	night(true, "0", "1", "Resolved since the last scan")
}

func TestTheNightlyExamplePostsToAWebhook(t *testing.T) {
	posted := make(chan string, 1)
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		posted <- r.Header.Get("Content-Type") + " " + string(must(io.ReadAll(r.Body)))
	}))
	defer webhook.Close()
	var workflow struct {
		Jobs map[string]struct{ Steps []actionStep }
	}
	check(yaml.Unmarshal([]byte(readFile("../examples/nightly.yml")), &workflow))
	steps := workflow.Jobs["drift"].Steps

	j := newJob(t)
	j.cloud.Update(slowGallery(5))
	j.use(false)
	j.context["secrets.SLACK_WEBHOOK_URL"] = webhook.URL
	if !j.shell(steps[len(steps)-1], t.TempDir()) {
		t.Fatal(j.log)
	}
	j.wantText(<-posted, "application/json {", `"blocks"`, "gallery")
}

func TestTheActionTakesABinaryThatLacksTheSlackFormat(t *testing.T) {
	j := newJob(t)
	older := "#!/bin/sh\ncase $* in *slack*) exit 1 ;; *--help*) exit 0 ;; esac\nexec '" + binary + "' \"$@\"\n"
	check(os.WriteFile(j.path("older"), []byte(older), 0o700))
	j.use(true, "binary="+j.path("older"))
}

func TestTheActionBuildsOnceThoughDriftFailsIt(t *testing.T) {
	j := newJob(t)
	j.cloud.Update(slowGallery(5))
	for _, want := range []string{
		"actions/cache/restore actions/setup-go actions/cache/save",
		"actions/cache/restore",
	} {
		j.use(false, "binary=")
		got := strings.Join(j.used, " ")
		if got != want || j.outputs["result"] != "drift" {
			t.Errorf("it used %s, want %s; outputs %v", got, want, j.outputs)
		}
	}
}

func TestTheCacheKeyFollowsTheSourceAndTheRunner(t *testing.T) {
	w := newWorld(t, everydayCloud)
	sources := []string{"action.yml", "go.mod", "go.sum", "cmd/main.go", "internal/a page.css"}
	for _, name := range sources {
		w.write("one/"+name, name)
		w.write("two/"+name, name)
	}
	w.env = append(w.env, "GITHUB_OUTPUT="+w.path("output"), "RUNNER_TEMP=temp", "RUNNER_OS=Linux", "RUNNER_ARCH=X64")
	seen := map[string]bool{}
	expect := func(isNew bool, after string, env ...string) {
		t.Helper()
		w.write("output", "")
		w.env = append(w.env, env...)
		w.run(0, "bash", must(filepath.Abs("../scripts/cache-key.sh")))
		if seen[w.read("output")] == isNew {
			t.Errorf("after %s, want a new key to be %v", after, isNew)
		}
		seen[w.read("output")] = true
	}
	expect(true, "the start", "GITHUB_ACTION_PATH=one")
	expect(false, "a move", "GITHUB_ACTION_PATH=two")
	for _, name := range []string{"README.md", "cmd/main_test.go", "internal/testdata/a.json"} {
		w.write("two/"+name, "edited")
		expect(false, name)
	}
	for _, name := range sources {
		w.write("two/"+name, "edited")
		expect(true, name)
	}
	expect(true, "another system", "RUNNER_OS=macOS")
	expect(true, "another architecture", "RUNNER_ARCH=ARM64")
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
		w.write(to, readFile(from))
	}
	shellcheck := program("shellcheck=0.11.0", "shellcheck")
	lint := []string{"-shellcheck=" + shellcheck}
	w.run(0, program("actionlint=1.7.12", "actionlint"), lint...)
	root := must(filepath.Abs(".."))
	scripts := must(filepath.Glob(filepath.Join(root, "scripts", "*.sh")))
	w.run(0, shellcheck, append([]string{"--external-sources", "--source-path=" + root}, scripts...)...)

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
	w.write("main.tf", readFile("../examples/iam/main.tf"))
	terraform := w.terraform("terraform", schema.Releases[0])
	terraform("init")
	terraform("fmt", "-check")
	terraform("validate")
}
