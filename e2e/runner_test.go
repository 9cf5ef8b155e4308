//go:build e2e

package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"driftscan/internal/testing/toolchain"
)

type actionFile struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []actionStep }
}

type actionStep struct {
	ID, If, Uses, Run string
	Folder            string `yaml:"working-directory"`
	With, Env         map[string]string
}

// job runs the steps of action.yml as a runner would, against a fake cloud and a stand-in for GitHub.
type job struct {
	*world
	github *fakeGitHub
	// cache has the content of a file by its key.
	cache map[string]string
	// saved has its keys, oldest first.
	saved []string
	// context has the values of expressions.
	context map[string]string
	matrix  string

	// outputs, used and log are the latest run's. used names the other actions that it ran.
	outputs map[string]string
	used    []string
	log     string
}

// newJob returns a job for a scheduled run, in which the state matches the cloud.
func newJob(t *testing.T) *job {
	j := &job{world: newWorld(t, everydayCloud), github: startGitHub(t), cache: map[string]string{}, matrix: "null"}
	j.write("a state.tfstate", readFile(savedState))
	j.write("empty.tfstate", `{"version": 4, "resources": []}`)
	j.write("event.json", `{"schedule": "17 3 * * *"}`)
	check(os.WriteFile(j.path("crashes"), []byte("#!/bin/sh\nexit 2\n"), 0o700))
	// This curl records its command line.
	spy := "#!/bin/sh\necho \"$@\" >>'" + j.path("curl.log") + "'\nexec " + must(exec.LookPath("curl")) + " \"$@\"\n"
	programs := t.TempDir()
	check(os.WriteFile(filepath.Join(programs, "curl"), []byte(spy), 0o700))
	j.write("curl.log", "")
	j.env = append(j.env,
		"PATH="+programs+":"+filepath.Dir(program("jq=1.8.2", "jq"))+":"+os.Getenv("PATH"),
		"GITHUB_ACTION_PATH="+must(filepath.Abs("..")), "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
		"GITHUB_OUTPUT="+j.path("output"), "GITHUB_STEP_SUMMARY="+j.path("summary"),
		"GITHUB_EVENT_PATH="+j.path("event.json"), "GITHUB_API_URL="+j.github.URL+apiRoot,
		"GITHUB_SERVER_URL=https://git.example.com", "GITHUB_REPOSITORY=shop/infra", "GITHUB_RUN_ID=77",
		"GITHUB_WORKFLOW=checks", "GITHUB_JOB=drift")
	return j
}

// use runs the Action on a fresh runner, with inputs given as NAME=VALUE.
func (j *job) use(wantPass bool, inputs ...string) {
	j.Helper()
	var action actionFile
	check(yaml.Unmarshal([]byte(readFile("../action.yml")), &action))
	j.context = map[string]string{"github.token": githubToken, "toJSON(matrix)": j.matrix}
	for name, input := range action.Inputs {
		j.context["inputs."+name] = input.Default
	}
	for _, input := range append([]string{"binary=" + binary, "state=\n  a state.tfstate\n"}, inputs...) {
		name, text, _ := strings.Cut(input, "=")
		j.context["inputs."+name] = text
	}
	j.outputs, j.used, j.log = map[string]string{}, nil, ""
	j.write("summary", "")
	temporary, passes := j.TempDir(), true
	for _, step := range action.Runs.Steps {
		switch {
		case !j.holds(step.If) || !passes && !strings.Contains(step.If, "!cancelled()"):
		case step.Uses != "":
			j.standIn(step)
		default:
			passes = j.shell(step, temporary) && passes
		}
	}
	for name, output := range action.Outputs {
		j.outputs[name] = j.expand(output.Value)
	}
	if passes != wantPass {
		j.Fatalf("with %q, want the step's passing to be %v:\n%s", inputs, wantPass, j.log)
	}
	if strings.Contains(j.log+j.read("curl.log"), githubToken) {
		j.Fatal("the token is in the log or on a command line")
	}
}

func (j *job) shell(step actionStep, temporary string) (passes bool) {
	j.write("output", "")
	command := exec.Command("bash", "-eo", "pipefail", "-c", step.Run)
	command.Dir = j.path(j.expand(step.Folder))
	command.Env = slices.Concat(toolchain.CleanEnv(), j.env, []string{"RUNNER_TEMP=" + temporary})
	for name, text := range step.Env {
		command.Env = append(command.Env, name+"="+j.expand(text))
	}
	log, err := command.CombinedOutput()
	j.log += string(log)
	for line := range strings.Lines(j.read("output")) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), "=")
		j.context["steps."+step.ID+".outputs."+name] = text
	}
	return err == nil
}

// standIn plays another action.
func (j *job) standIn(step actionStep) {
	name, _, _ := strings.Cut(step.Uses, "@")
	j.used = append(j.used, name)
	key, path := j.expand(step.With["key"]), j.expand(step.With["path"])
	if prefix := j.expand(step.With["restore-keys"]); prefix != "" && j.cache[key] == "" {
		for _, earlier := range j.saved {
			if strings.HasPrefix(earlier, prefix) {
				key = earlier
			}
		}
	}
	switch {
	case name == "actions/cache/save" && j.cache[key] == "": // an entry never changes
		j.cache[key], j.saved = readFile(path), append(j.saved, key)
	case name == "actions/cache/restore" && j.cache[key] != "":
		check(os.WriteFile(path, []byte(j.cache[key]), 0o700))
		j.context["steps."+step.ID+".outputs.cache-hit"] = "true"
	}
}

var (
	expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)
	comparison = regexp.MustCompile(`^(\S+) ([=!])= '(.*)'$`)
)

func (j *job) expand(text string) string {
	return expression.ReplaceAllStringFunc(text, func(whole string) string {
		first, second, _ := strings.Cut(expression.FindStringSubmatch(whole)[1], " || ")
		return cmp.Or(j.context[first], j.context[second])
	})
}

// holds evaluates a step's condition, in a run that nobody has cancelled.
func (j *job) holds(condition string) bool {
	for term := range strings.SplitSeq(expression.ReplaceAllString(condition, "$1"), " && ") {
		parts := comparison.FindStringSubmatch(term)
		switch {
		case term == "" || term == "!cancelled()":
		case parts == nil:
			j.Fatalf("this runner cannot evaluate %s", term)
		case (j.context[parts[1]] == parts[3]) != (parts[2] == "="):
			return false
		}
	}
	return true
}
