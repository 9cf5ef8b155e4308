package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var packageRow = regexp.MustCompile("(?m)^\\|[^|`]*\\| `([a-z0-9/]+)` \\|")

func TestTheArchitectureListsEachPackage(t *testing.T) {
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, match := range packageRow.FindAllStringSubmatch(string(page), -1) {
		listed = append(listed, match[1])
	}
	var present []string
	err = fs.WalkDir(os.DirFS("../internal"), ".", func(file string, _ fs.DirEntry, err error) error {
		folder := path.Dir(file)
		isOfAService := strings.HasPrefix(folder, "types/services/") // one row stands for them all
		if path.Ext(file) == ".go" && !isOfAService {
			present = append(present, without([]string{folder}, present)...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range without(present, listed) {
		t.Errorf("architecture.md has no row for internal/%s", name)
	}
	for _, name := range without(listed, present) {
		t.Errorf("architecture.md has a row for internal/%s, which is gone", name)
	}
}
