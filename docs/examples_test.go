package docs

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/textio"
	"driftscan/internal/command/demo"
	"driftscan/internal/testing/fakegcp"
)

// An example is a console block after "<!-- example -->". Its "$ " lines run in the folder that `demo --out` writes,
// and its other lines are what they print. "<!-- example: PATTERN -->" keeps only an excerpt of that.
// A "$ cd FOLDER" holds for the rest of its block.
var exampleBlock = regexp.MustCompile("(?ms)^(<!-- example(?:: ([^\n]+))? -->\n```console\n)(.*?)^```$")

// Whether the demo's snapshot gets this warning depends on the clock.
var ageWarning = regexp.MustCompile(`(?m)^.*is older than a day.*\n`)

func TestExamplesShowRealOutput(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are written for sh")
	}
	environment := exampleEnvironment(t)
	pages, _ := filepath.Glob("*.md")
	for _, page := range append(pages, "../README.md") {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		current := exampleBlock.ReplaceAllStringFunc(string(content), func(block string) string {
			parts := exampleBlock.FindStringSubmatch(block)
			opening, pattern, shown := parts[1], parts[2], parts[3]
			printed := runExample(t, environment, shown, pattern)
			if printed != shown && !*update {
				t.Errorf("an example in %s is out of date: run make docs. It prints:\n%s", page, printed)
			}
			return opening + printed + "```"
		})
		if *update && current != string(content) {
			if err := os.WriteFile(page, []byte(current), 0o600); err != nil {
				t.Error(err)
			}
		}
	}
}

// exampleEnvironment builds driftscan. An example that forgets --snapshot meets an empty stand-in, never Google.
func exampleEnvironment(t *testing.T) []string {
	const source = "../cmd/driftscan"
	if _, err := os.ReadDir(source); err != nil { // so that an edit there ends the test's cached result
		t.Fatal(err)
	}
	bin := t.TempDir()
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, source).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	server := fakegcp.Start(fakegcp.Cloud{})
	t.Cleanup(server.Close)
	return append(server.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "HOME="+t.TempDir())
}

// runExample returns the commands of a console block, each with what it prints.
func runExample(t *testing.T, environment []string, block, pattern string) string {
	folder := t.TempDir()
	if err := textio.CreateAll(folder, demo.Files()); err != nil {
		t.Fatal(err)
	}
	var transcript, lastOutput string
	for line := range strings.Lines(block) {
		script, isCommand := strings.CutPrefix(line, "$ ")
		if below, isMove := strings.CutPrefix(line, "$ cd "); isMove {
			folder = filepath.Join(folder, strings.TrimSpace(below))
			transcript += line
		} else if isCommand {
			lastOutput = excerpt(runCommand(t, environment, folder, script), regexp.MustCompile(pattern))
			transcript += line + lastOutput
		}
	}
	if strings.Trim(lastOutput, leftOut) == "" {
		t.Fatalf("nothing that this example prints matches %q:\n%s", pattern, transcript)
	}
	return transcript
}

func runCommand(t *testing.T, environment []string, folder, script string) string {
	command := exec.CommandContext(t.Context(), "sh", "-c", script)
	command.Dir, command.Env = folder, environment
	output, err := command.CombinedOutput()
	exit, hasRun := errors.AsType[*exec.ExitError](err)
	const drift = 2
	if err != nil && (!hasRun || exit.ExitCode() != drift) {
		t.Fatalf("%s%v: %s", script, err, output)
	}
	return ageWarning.ReplaceAllString(string(output), "")
}

const leftOut = "…\n"

// excerpt keeps each line that matches, with the lines that are indented under it.
func excerpt(output string, pattern *regexp.Regexp) string {
	var kept []string
	const outside = -1
	matchIndent := outside
	for line := range strings.Lines(output) {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		switch {
		case matchIndent != outside && (line == "\n" || indent > matchIndent):
		case pattern.MatchString(line):
			matchIndent = indent
		default:
			matchIndent, line = outside, leftOut
		}
		kept = append(kept, line)
	}
	text := strings.Join(slices.CompactFunc(kept, bothLeftOut), "")
	return strings.ReplaceAll(text, "\n\n"+leftOut, "\n"+leftOut)
}

func bothLeftOut(a, b string) bool { return a == leftOut && b == leftOut }
