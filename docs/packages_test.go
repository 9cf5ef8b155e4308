package docs

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheArchitectureListsEachFolder(t *testing.T) {
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	folders, err := os.ReadDir("../internal")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Folder |")
	table, _, _ = strings.Cut(table, "\n\n")
	for _, folder := range folders {
		if !strings.Contains(table, code(folder.Name())) {
			t.Errorf("architecture.md has no row for internal/%s", folder.Name())
		}
	}
}

// The architecture leaves each package's job to its comment.
func TestEachPackageSaysItsJob(t *testing.T) {
	const uncommented = "{{if and .GoFiles (not .Doc)}}{{.ImportPath}}{{end}}"
	output, err := exec.CommandContext(t.Context(), "go", "list", "-f", uncommented, "../internal/...").Output()
	if err != nil || len(output) > 0 {
		t.Errorf("packages with no comment: %s %v", output, err)
	}
}
