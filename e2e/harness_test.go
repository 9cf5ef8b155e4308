//go:build e2e

// Package e2e tests the built binary against real Terraform, the real provider, and other real
// programs, all on loopback: `make e2e`.
package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/toolchain"
)

var update = flag.Bool("update", false, "write the states and plans under testdata again")

var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "driftscan-e2e")
	if err == nil {
		binary, err = toolchain.BuildDriftscan(folder)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(folder)
	m.Run()
}

// must ends the test run on an error in setting up.
func must[T any](result T, err error) T {
	check(err)
	return result
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// world is a fake cloud and a working folder.
type world struct {
	*testing.T
	cloud  *fakegcp.Server
	folder string
	env    []string
}

func newWorld(t *testing.T, cloudFile string) *world {
	cloud := fakegcp.Start(fakegcp.Cloud{Assets: must(fakegcp.ParseAssets(must(os.ReadFile(cloudFile))))})
	t.Cleanup(cloud.Close)
	return &world{T: t, cloud: cloud, folder: t.TempDir(), env: cloud.Environ()}
}

func (w *world) path(name string) string { return filepath.Join(w.folder, name) }

func readFile(path string) string { return string(must(os.ReadFile(path))) }

func (w *world) read(name string) string { return readFile(w.path(name)) }

func (w *world) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(w.path(name)), 0o750))
	check(os.WriteFile(w.path(name), []byte(content), 0o600))
}

// driftscan runs the binary, and fails the test on any other exit code.
func (w *world) driftscan(wantCode int, args ...string) string {
	w.Helper()
	return w.run(wantCode, binary, args...)
}

// report runs `driftscan report`, and returns its JSON.
func (w *world) report(wantCode int, flags ...string) value.Value {
	w.Helper()
	return value.MustParse(w.driftscan(wantCode, append([]string{"report", "--format=json"}, flags...)...))
}

func (w *world) run(wantCode int, program string, args ...string) string {
	w.Helper()
	command := exec.Command(program, args...)
	var stderr bytes.Buffer
	command.Dir, command.Env, command.Stderr = w.folder, slices.Concat(toolchain.CleanEnv(), w.env), &stderr
	out, err := command.Output()
	if command.ProcessState.ExitCode() != wantCode {
		w.Fatalf("%s %v: %v, want exit %d\n%s%s", program, args, err, wantCode, out, &stderr)
	}
	return string(out)
}

// terraform returns a function that runs core in the working folder, and fails the test if that fails.
func (w *world) terraform(core, provider string) func(args ...string) []byte {
	terraform := must(toolchain.NewTerraform(core, provider))
	base := terraform.Env
	return func(args ...string) []byte {
		w.Helper()
		terraform.Env = slices.Concat(base, w.env)
		out, err := terraform.Run(w.folder, args...)
		if err != nil {
			w.Fatal(err)
		}
		return out
	}
}

func (w *world) edit(name, old, replacement string) {
	w.Helper()
	if !strings.Contains(w.read(name), old) {
		w.Fatalf("%s has no %q", name, old)
	}
	w.write(name, strings.Replace(w.read(name), old, replacement, 1))
}

// program installs a conda-forge package, and returns the path of one of its programs.
func program(spec, name string) string {
	return filepath.Join(must(toolchain.Install(spec)), "bin", name)
}

func slowGallery(seconds int64) func(*fakegcp.Cloud) {
	return func(c *fakegcp.Cloud) { c.Set("backendServices/gallery", "timeoutSec", value.NewInt(seconds)) }
}

func unreachable(region string) func(*fakegcp.Cloud) {
	return func(c *fakegcp.Cloud) { c.Unreachable = region }
}

// newRepository has the demo's repository as its folder, and serves the resources of its snapshot live.
func newRepository(t *testing.T) *world {
	w := newWorld(t, everydayCloud)
	w.driftscan(0, "demo", "--out=example")
	w.folder = w.path("example/repository")
	var assets []string
	for line := range strings.Lines(w.read("live.jsonl")) {
		if value.MustParse(line).Get("asset_type").Exists() {
			assets = append(assets, line)
		}
	}
	w.cloud.Update(func(c *fakegcp.Cloud) {
		c.Assets = must(fakegcp.ParseAssets([]byte("[" + strings.Join(assets, ",") + "]")))
	})
	w.run(0, "git", "init", "-q")
	return w
}

const savedState = "../testdata/states/provider-7.json"

const (
	everydayCloud = "../testdata/cloud.json"
	awkwardCloud  = "../testdata/awkward.json"
	wiredCloud    = "../testdata/wired.json"
	everydayCount = 10
	wiredCount    = 21
)

func (w *world) wantInSync(flags ...string) {
	w.Helper()
	report := w.report(0, flags...)
	got := report.At("summary.in_sync").Float()
	if int(got) != everydayCount {
		w.Errorf("%v: %v in sync, want %d", flags, got, everydayCount)
	}
}
