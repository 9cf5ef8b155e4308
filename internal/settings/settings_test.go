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

func TestAliasesAndDocumentMarkersAreRead(t *testing.T) {
	loaded, err := load(t, "---\nprojects: &all [a, b]\ninclude_projects: *all\n---\n")
	if err != nil || len(loaded.Flags) != 4 {
		t.Errorf("got %v, %v", loaded, err)
	}
}
