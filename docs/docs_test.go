// Package docs keeps the parts of the manual that come from the code true: `make docs` writes them.
package docs

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/testing/servicestest"
)

var update = flag.Bool("update", false, "write the generated parts of the docs")

func TestGeneratedPartsAreCurrent(t *testing.T) {
	for _, part := range []struct{ file, name, want string }{
		{"types.md", "default-types", typeIndex(true)},
		{"types.md", "other-types", typeIndex(false)},
		{"types.md", "grants", grantIndex()},
		{"types.md", "never-compared", neverComparedTable()},
		{"types.md", "risks", riskTable()},
		{"discover.md", "discover-coverage", discoverCoverage()},
		{"ci.md", "required-apis", requiredAPIs()},
		{"../examples/iam/main.tf", "permissions", roleLists()},
		{"scanning.md", "attached-regions", attachedRegions()},
	} {
		content, err := os.ReadFile(part.file)
		opening, closing := "<!-- generated: "+part.name+" -->\n", "<!-- end -->"
		if filepath.Ext(part.file) == ".tf" {
			opening, closing = "# generated: "+part.name+"\n", "# end"
		}
		before, rest, opened := strings.Cut(string(content), opening)
		got, after, closed := strings.Cut(rest, closing)
		switch {
		case err != nil || !opened || !closed:
			t.Errorf("%s has no place for %s: %v", part.file, part.name, err)
		case *update:
			if err := os.WriteFile(part.file, []byte(before+opening+part.want+closing+after), 0o600); err != nil {
				t.Error(err)
			}
		case got != part.want:
			t.Errorf("%s in %s is out of date: run make docs", part.name, part.file)
		}
	}
}

func attachedRegions() string {
	regions := servicestest.AttachedCluster.Source.Collection.Regions
	return strings.Join(slices.Sorted(slices.Values(regions)), ", ") + "\n"
}
