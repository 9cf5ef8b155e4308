package stack_test

import (
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/code/stack"
	"driftscan/internal/state/backend"
	"driftscan/internal/testing/servicestest"
)

type files = map[string]string

const (
	router = `
variable "name" {}
resource "google_compute_router" "r" {
  name = var.name
}
`
	partial = "terraform {\n  backend \"local\" {}\n}\n" + router
)

func stateOf(name string) string {
	return fmt.Sprintf(`{"version": 4, "resources": [{"mode": "managed", "type": "google_compute_router", "name": "r",
		"instances": [{"attributes": {"project": "p", "region": "r", "name": %q}}]}]}`, name)
}

// find returns the stacks of a repository.
func find(t *testing.T, repository files, chosen ...string) (stack.Set, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	repository[".git/HEAD"] = ""
	for name, content := range repository {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	noEnv, noWarning := func(string) string { return "" }, func(string) {}
	modules, err := stack.Load(stack.Options{Configs: []string{"."}, Chosen: chosen, Getenv: noEnv, Warn: noWarning})
	if err != nil {
		t.Fatal(err)
	}
	states, err := modules.ReadStates(t.Context(), &backend.Loader{
		Catalog: servicestest.Catalog, KeepsAll: true, Env: noEnv, Warn: noWarning, Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	set, err := modules.Pair(states)
	if err == nil {
		_, err = set.Evaluate(t.Context())
	}
	return set, err
}

// described has each stack's name and files of variables, and a "?" if it has a gap.
func described(stacks ...[]*stack.Stack) string {
	var lines []string
	for _, s := range slices.Concat(stacks...) {
		words := append([]string{s.Name}, s.VarFiles()...)
		if s.Gap != "" {
			words = append(words, "?")
		}
		lines = append(lines, filepath.ToSlash(strings.Join(words, " ")))
	}
	return strings.Join(slices.Sorted(slices.Values(lines)), "; ")
}

func twoEnvironments(changes files) files {
	all := files{
		"app/main.tf":        partial,
		"app/dev.tfbackend":  `path = "../states/dev.json"`,
		"app/prod.tfbackend": `path = "../states/prod.json"`,
		"app/dev.tfvars":     `name = "dev"`,
		"app/prod.tfvars":    `name = "prod"`,
		"states/dev.json":    stateOf("dev"),
		"states/prod.json":   stateOf("prod"),
	}
	maps.Copy(all, changes)
	return all
}

func TestStacksAreFoundAndPaired(t *testing.T) {
	const both, onlyDev = "app:dev app/dev.tfvars; app:prod app/prod.tfvars", "app:dev app/dev.tfvars; app:prod ?"
	for name, c := range map[string]struct {
		repository files
		want       string
	}{
		"backend files":          {twoEnvironments(nil), both},
		"a broken backend file":  {twoEnvironments(files{"app/prod.tfbackend": `path = "../sta`}), onlyDev},
		"a backend has no state": {twoEnvironments(files{"app/prod.tfbackend": `path = "absent"`}), onlyDev},
		"another tool's file":    {twoEnvironments(files{"app/nginx.conf": "listen 80;"}), both},
		"an example":             {twoEnvironments(files{"examples/a/main.tf": partial}), both},
		"broken code":            {twoEnvironments(files{"web/main.tf": "resource {{"}), both + "; web ?"},
		"workspaces and shared variables": {files{
			"app/main.tf": router, "app/terraform.tfstate.d/prod/terraform.tfstate": stateOf("a"),
			"app/env/common.tfvars": `name = "b"`, "app/env/prod.tfvars": `name = "a"`,
		}, "app app/env/common.tfvars app/env/prod.tfvars"},
		"variables that fit the state": {files{
			"app/main.tf": router, "app/terraform.tfstate": stateOf("b"),
			"app/one.tfvars": `name = "a"`, "app/two.tfvars": `name = "b"`,
		}, "app app/two.tfvars"},
		"a tie": {files{
			"app/main.tf": router, "app/terraform.tfstate": stateOf("b"),
			"app/one.tfvars": `name = "b"`, "app/two.tfvars": `name = "b"`,
		}, "app ?"},
	} {
		t.Run(name, func(t *testing.T) {
			set, err := find(t, c.repository)
			if got := described(set.Stacks, set.Stateless); err != nil || got != c.want {
				t.Errorf("got %q, %v, want %q", got, err, c.want)
			}
		})
	}
}

func TestOneStackIsChosen(t *testing.T) {
	set, err := find(t, twoEnvironments(nil), "app:prod")
	chosen, others := described(set.Stacks), described(set.Others)
	if err != nil || chosen != "app:prod app/prod.tfvars" || others != "app:dev app/dev.tfvars" {
		t.Errorf("chose %q and left %q: %v", chosen, others, err)
	}
	_, err = find(t, twoEnvironments(nil), "app:test")
	if !strings.Contains(fmt.Sprint(err), "give one of app:dev, app:prod") {
		t.Errorf("an unknown name gave %v", err)
	}
	_, err = find(t, twoEnvironments(files{"app/prod.tfbackend": "path ="}), "app:prod")
	if !strings.Contains(fmt.Sprint(err), "app/prod.tfbackend is left out") {
		t.Errorf("a broken one gave %v", err)
	}
}
