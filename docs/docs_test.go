// Package docs keeps the parts of the manual that come from the code true: `make docs` writes them.
package docs

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/demo"
	"driftscan/internal/flatten"
	"driftscan/internal/normalize"
	"driftscan/internal/report"
	"driftscan/internal/services/servicestest"
	"driftscan/internal/terminal"
)

var update = flag.Bool("update", false, "write the generated parts of the docs")

func TestGeneratedPartsAreCurrent(t *testing.T) {
	for _, part := range []struct{ file, name, want string }{
		{"drift.md", "never-compared", neverCompared()},
		{"drift.md", "rules", rules()},
		{"scanning.md", "attached-regions", strings.Join(slices.Sorted(slices.Values(servicestest.AttachedCluster.Source.Collection.Regions)), ", ") + "\n"},
		{"ci.md", "pull-request", example(t, "pull-request.yml")},
		{"ci.md", "nightly", example(t, "nightly.yml")},
		{"ci.md", "gitlab", example(t, "gitlab-ci.yml")},
		{"ci.md", "cloud-build", example(t, "cloudbuild.yaml")},
		{"../README.md", "demo", demoReport(t)},
	} {
		content, err := os.ReadFile(part.file)
		opening := "<!-- generated: " + part.name + " -->\n"
		before, rest, opened := strings.Cut(string(content), opening)
		got, after, closed := strings.Cut(rest, "<!-- end -->")
		switch {
		case err != nil || !opened || !closed:
			t.Errorf("%s has no place for %s: %v", part.file, part.name, err)
		case *update:
			if err := os.WriteFile(part.file, []byte(before+opening+part.want+"<!-- end -->"+after), 0o600); err != nil {
				t.Error(err)
			}
		case got != part.want:
			t.Errorf("%s in %s is out of date: run make docs", part.name, part.file)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	for _, page := range append(pages, "../README.md") {
		content, _ := os.ReadFile(page)
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[#)]`).FindAllStringSubmatch(string(content), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func example(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join("../examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return "```yaml\n" + string(content) + "```\n"
}

func code(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }

func neverCompared() string {
	table := "| Type | Attributes | Why |\n|---|---|---|\n"
	for _, t := range servicestest.Catalog.Types() {
		byReason := map[string][]string{}
		for path, reason := range flatten.NeverRead(t) {
			byReason[reason] = append(byReason[reason], path)
		}
		name := code([]string{t.Name})
		for _, reason := range slices.Sorted(maps.Keys(byReason)) {
			table += fmt.Sprintf("| %s | %s | %s |\n", name, code(slices.Sorted(slices.Values(byReason[reason]))), strings.ToUpper(reason[:1])+reason[1:])
			name = ""
		}
	}
	return table
}

func rules() string {
	paths := map[string][]string{}
	for _, t := range servicestest.Catalog.Types() {
		for _, rule := range slices.Concat(t.Rules, normalize.Common) {
			paths[rule.Name] = append(paths[rule.Name], rule.Paths...)
		}
	}
	table := "| Rule | Applies to |\n|---|---|\n"
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		where := "Every type"
		if len(paths[name]) > 0 {
			where = code(slices.Compact(slices.Sorted(slices.Values(paths[name]))))
		}
		table += fmt.Sprintf("| `%s` | %s |\n", name, where)
	}
	return table
}

func demoReport(t *testing.T) string {
	result, err := demo.Report(t.Context(), true)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	table, _ := report.FormatNamed("table")
	if err := table.Write(&out, result, report.Options{Screen: terminal.Screen{Width: 124}}); err != nil {
		t.Fatal(err)
	}
	return "```text\n" + out.String() + "```\n"
}
