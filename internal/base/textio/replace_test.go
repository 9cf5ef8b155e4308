package textio_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftscan/internal/base/textio"
)

func TestReplaceAllChangesAllFilesOrNone(t *testing.T) {
	folder := t.TempDir()
	var files []textio.Replacement
	for _, name := range []string{"a.tf", "b.tf"} {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		files = append(files, textio.Replacement{Path: path, Before: []byte("old"), After: []byte("new")})
	}
	check := func(want string) {
		t.Helper()
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
			if string(content) != want || len(entries) != len(files) {
				t.Errorf("%s, of %d files, has %q, want %q", entry.Name(), len(entries), content, want)
			}
		}
	}
	stale := []textio.Replacement{files[0], {Path: files[1].Path, Before: []byte("older"), After: []byte("new")}}
	if err := textio.ReplaceAll(stale); err == nil || !strings.Contains(err.Error(), "changed since it was read") {
		t.Errorf("got %v", err)
	}
	check("old")
	if err := textio.ReplaceAll(files); err != nil {
		t.Fatal(err)
	}
	check("new")
}
