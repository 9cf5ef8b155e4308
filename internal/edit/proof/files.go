package proof

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/textio"
	"driftscan/internal/code/tfconfig"
)

// Files returns what is to be written, sorted by path. beside has the text of more files by their real paths,
// and nil for one that is to go.
//
// Their names start at top, which is the working folder if all are below it, and else the repository's root, as seen
// from there.
func (r *Result) Files(beside map[string][]byte) (files []textio.Replacement, top string, _ error) {
	texts := maps.Clone(r.Edited.edited)
	maps.Copy(texts, beside)
	paths, working := slices.Sorted(maps.Keys(texts)), tfconfig.Resolved(".")
	top = working
	for _, path := range paths {
		if !tfconfig.IsInside(path, top) {
			top = tfconfig.Repository(top)
		}
		for !tfconfig.IsInside(path, top) && filepath.Dir(top) != top {
			top = filepath.Dir(top)
		}
	}
	for _, path := range paths {
		file, err := r.replacement(path, texts[path])
		if err != nil {
			return nil, "", err
		}
		name, _ := filepath.Rel(top, path)
		if file.Name = filepath.ToSlash(name); !bytes.Equal(file.Before, file.After) {
			files = append(files, file)
		}
	}
	return files, fromWorkingFolder(top), nil
}

func fromWorkingFolder(path string) string {
	relative, _ := filepath.Rel(tfconfig.Resolved("."), path) // both are absolute
	return relative
}

// replacement aligns a file that `terraform fmt` had aligned, and puts back the byte-order mark that reading took off.
func (r *Result) replacement(realPath string, edited []byte) (textio.Replacement, error) {
	path := fromWorkingFolder(realPath)
	_, wasRead := r.Edited.edited[realPath]
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !wasRead {
		return textio.Replacement{Path: path, After: edited, IsNew: true}, nil
	}
	read, readErr := r.Edited.users.files.Text(realPath)
	if err = errors.Join(err, readErr); err != nil {
		return textio.Replacement{}, err
	}
	start, isAsRead := bytes.CutSuffix(saved, read)
	isAtMostAMark := len(start) == 0 || string(start) == "\ufeff"
	if !isAsRead || !isAtMostAMark {
		const problem = "%s has changed since it was read, or is not UTF-8: run fix again on UTF-8"
		return textio.Replacement{}, fmt.Errorf(problem, path)
	}
	if edited == nil && !wasRead {
		return textio.Replacement{Path: path, Before: saved, IsGone: true}, nil
	}
	if r.isHCL[realPath] && bytes.Equal(hclwrite.Format(read), read) {
		edited = hclwrite.Format(edited)
	}
	return textio.Replacement{Path: path, Before: saved, After: slices.Concat(start, edited)}, nil
}
