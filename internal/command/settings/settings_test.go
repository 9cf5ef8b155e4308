package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func load(t *testing.T, content string) (*Settings, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), DefaultFile)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestEachLimitNamesItsCause(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 5000) }
	for _, test := range []struct{ content, want string }{
		{"who: true\n---\nfail_on: none\n", "a second YAML document starts at line 2"},
		{"ignore: [&r {labels: {" + many("a: b, ") + "}}" + many(", *r") + "]", "aliases repeat more than"},
		{"states: &loop [*loop]", "aliases repeat more than"},
		{"ignore: [{reason: r, match: " + many("x") + "}]", "longer than the limit"},
		{many("unknown: 1\n"), "and 4980 more faults"},
	} {
		if _, err := load(t, test.content); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("got %.200v, want %q", err, test.want)
		}
	}
}

func TestASyntaxErrorSaysWhatToDo(t *testing.T) {
	for _, test := range []struct{ content, want string }{
		{"states:\n\t- a.tfstate\n", "line 2 is indented with a tab, so use spaces"},
		{"ignore:\n  - match: a\n  \treason: b\n", "line 3 is indented with a tab"},
		{"who: true\n# caf\xe9 in cp1252\nall: true\n", "line 2 is not UTF-8: save the file as UTF-8"},
		{"ignore:\n  - match: *.labels\n", "quote any value that starts with *"},
	} {
		_, err := load(t, test.content)
		message := fmt.Sprint(err)
		if !strings.Contains(message, test.want) || !strings.Contains(message, DefaultFile) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestAliasesAndDocumentMarkersAreRead(t *testing.T) {
	loaded, err := load(t, "---\nprojects: &all [a, b]\ninclude_projects: *all\n---\n")
	if err != nil || len(loaded.Flags) != 4 {
		t.Errorf("got %v, %v", loaded, err)
	}
}
