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
		_, hunks, _ := bytes.Cut(diff.Diff("a/"+file.Name, file.Before, "b/"+file.Name, file.After), []byte("\n"))
		patch.Write(hunks)
	}
	return patch.String()
}
