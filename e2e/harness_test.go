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
