//go:build unix

package textio_test

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"driftscan/internal/base/textio"
)

func replacing(t *testing.T, name string, mode os.FileMode) textio.Replacement {
	t.Helper()
	if err := os.WriteFile(name, []byte("old and long"), mode); err != nil {
		t.Fatal(err)
	}
	return textio.Replacement{Path: name, Before: []byte("old and long"), After: []byte("new")}
}

func TestAReplacedFileKeepsItsOwnerModeAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	files := []textio.Replacement{replacing(t, "linked", 0o640), replacing(t, "plain", 0o640)}
	owner := os.Getuid()
	if owner == 0 {
		owner = 1000
	}
	err := errors.Join(os.Link("linked", "twin"), os.Chown("linked", owner, -1), os.Chown("plain", owner, -1))
	if err = errors.Join(err, textio.ReplaceAll(files)); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		content, _ := os.ReadFile(entry.Name())
		info, _ := entry.Info()
		if string(content) != "new" || info.Mode() != 0o640 || int(info.Sys().(*syscall.Stat_t).Uid) != owner {
			t.Errorf("%s has %q, with %+v", entry.Name(), content, info.Sys())
		}
	}
}

func TestAReadOnlyFileStopsAll(t *testing.T) {
	t.Chdir(t.TempDir())
	err := textio.ReplaceAll([]textio.Replacement{replacing(t, "open", 0o644), replacing(t, "shut", 0o444)})
	content, _ := os.ReadFile("open")
	entries, _ := os.ReadDir(".")
	if err == nil || !strings.Contains(err.Error(), "shut: it is read-only") ||
		string(content) == "new" || len(entries) != 2 {
		t.Errorf("got %v, %q and %v", err, content, entries)
	}
}
