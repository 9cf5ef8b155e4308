package fix

import (
	"bytes"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"driftscan/internal/base/textio"
)

// File is a file's bytes before and after the edits.
type File = textio.Replacement

// Patch returns the edits as a unified diff.
func Patch(files []File) string {
	var patch strings.Builder
	for _, file := range files {
		before, after := "a/"+file.Name, "b/"+file.Name
		if file.IsNew {
			before = "/dev/null"
		}
		if file.IsGone {
			after = "/dev/null"
		}
		_, hunks, _ := bytes.Cut(diff.Diff(before, file.Before, after, file.After), []byte("\n"))
		patch.Write(hunks)
	}
	return patch.String()
}
