//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// The evaluator's own tests hold it against the same file.
func TestTheRecordedCallsAreTerraforms(t *testing.T) {
	w := newWorld(t, everydayCloud)
	check(os.CopyFS(w.folder, os.DirFS("../testdata/calls")))
	var calls, results []string
	for line := range strings.Lines(w.read("calls.txt")) {
		call, result, _ := strings.Cut(strings.TrimSpace(line), " ==> ")
		calls, results = append(calls, "try(jsonencode("+call+`), "fails")`), append(results, result)
	}
	w.write("main.tf", "output \"all\" {\n  value = ["+strings.Join(calls, ",\n")+"]\n}\n")
	terraform := w.terraform("terraform", schema.Releases[0])
	terraform("init")
	terraform("apply", "-auto-approve")
	got := value.MustParse(string(terraform("output", "-json", "all"))).Texts()
	for i, want := range results {
		if got[i] != want {
			t.Errorf("%s is %s, want %s", calls[i], got[i], want)
		}
	}
}
