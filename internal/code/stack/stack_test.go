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
	return findHere(t, repository, chosen...)
}

// findHere is find in the working folder.
func findHere(t *testing.T, repository files, chosen ...string) (stack.Set, error) {
	t.Helper()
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
		"a misspelt argument":    {twoEnvironments(files{"app/prod.tfbackend": `pth = "a"`}), onlyDev},
		"an unknown place":       {twoEnvironments(files{"app/prod.tfbackend": `path = var.a`}), onlyDev},
		"no place, by design":    {twoEnvironments(files{"app/ci.tfbackend": `credentials = "a"`}), both},
		"a like name elsewhere":  {twoEnvironments(files{"app/tool.hcl": `patch = "a"`}), both},
		"unreadable variables": {
			twoEnvironments(files{
				"app/main.tf":     strings.Replace(partial, "{}\nresource", "{ default = \"prod\" }\nresource", 1),
				"app/prod.tfvars": `name = "pro`,
			}),
			onlyDev,
		},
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

func TestAFolderThatCannotBeListedHidesNoOtherStack(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("volume", 0); err != nil {
		t.Fatal(err)
	}
	if _, err := os.ReadDir("volume"); err == nil {
		t.Skip("this user can list any folder")
	}
	set, err := findHere(t, files{
		"main.tf": router, "terraform.tfstate": stateOf("a"),
		"web/main.tf": router, "web/terraform.tfstate": stateOf("b"),
	})
	if got := described(set.Stacks, set.Stateless); err != nil || got != ".; volume ?; web" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatIsMissingIsDroppedOnlyIfNoUnusedFileHasIt(t *testing.T) {
	const (
		code = `
			variable "names" { default = ["a"] }
			variable "note" { default = "" }
			resource "google_compute_router" "r" {
			  for_each = toset(var.names)
			  name     = each.key
			}`
		state = `{"version": 4, "resources": [{"type": "google_compute_router", "name": "r", "instances": [
			{"index_key": "a", "attributes": {"project": "p", "region": "r", "name": "a"}},
			{"index_key": "b", "attributes": {"project": "p", "region": "r", "name": "b"}}]}]}`
		both, note = `names = ["a", "b"]`, `note = "x"`
	)
	for name, c := range map[string]struct {
		varFiles  files
		isDropped bool
	}{
		"no file":                  {files{}, true},
		"a file that lacks it too": {files{"app/one.tfvars": note}, true},
		"a file with other keys":   {files{"app/one.tfvars": `names = ["b", "c"]`}, true},
		"another environment's":    {files{"app/default.tfvars": note, "app/one.tfvars": note + "\n" + both}, true},
		"two files that have it":   {files{"app/one.tfvars": both, "app/two.tfvars": both}, false},
		"two beside the folder":    {files{"vars/one.tfvars": both, "vars/two.tfvars": both}, false},
		"a second file":            {files{"app/default.tfvars": note, "app/routers.tfvars": both}, false},
	} {
		t.Run(name, func(t *testing.T) {
			repository := files{"app/main.tf": code, "app/terraform.tfstate": state}
			maps.Copy(repository, c.varFiles)
			set, err := find(t, repository)
			if err != nil {
				t.Fatal(err)
			}
			const missing = `google_compute_router.r["b"]`
			s := set.Stacks[0]
			isLifted := s.Forget([]string{missing})
			if _, err := set.Evaluate(t.Context()); err != nil {
				t.Fatal(err)
			}
			isDropped := s.Code.Find(missing) == nil && !s.Code.MayHave(missing)
			if isLifted != c.isDropped || isDropped != c.isDropped {
				t.Errorf("the doubt is lifted: %v, and it is dropped: %v", isLifted, isDropped)
			}
		})
	}
}
