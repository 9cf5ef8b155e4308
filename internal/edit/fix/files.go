package fix

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/rogpeppe/go-internal/diff"

	"driftscan/internal/base/textio"
	"driftscan/internal/code/tfconfig"
)

// File is a file's bytes before and after the edits.
type File = textio.Replacement

// files puts back the byte-order mark that reading took off.
func (p *planner) files(now *world) ([]File, error) {
	var files []File
	for _, path := range slices.Sorted(maps.Keys(now.edited)) {
		read, err := p.stacks[0].Inputs.Config.Files.Text(path)
		if err != nil {
			return nil, err
		}
		saved, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		mark, isAsRead := bytes.CutSuffix(saved, read)
		if !isAsRead || len(mark) > 0 && string(mark) != "\ufeff" {
			return nil, fmt.Errorf("%s has changed since it was read, or is not UTF-8: run fix again on UTF-8", path)
		}
		if !bytes.Equal(read, now.edited[path]) {
			files = append(files, File{Path: path, Before: saved, After: slices.Concat(mark, now.edited[path])})
		}
	}
	return files, nil
}

// Patch returns the edits as a unified diff, with the files named from the working folder.
func Patch(files []File) string {
	var patch strings.Builder
	for _, file := range files {
		name := tfconfig.PlaceOf(hcl.Range{Filename: file.Path}).File
		_, hunks, _ := bytes.Cut(diff.Diff("a/"+name, file.Before, "b/"+name, file.After), []byte("\n"))
		patch.Write(hunks)
	}
	return patch.String()
}
