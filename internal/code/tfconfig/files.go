package tfconfig

import (
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"driftscan/internal/base/textio"
)

// Files reads and parses each file once, so that all who ask see the same text.
type Files struct {
	lock  sync.Mutex
	known map[string]*file
	// edited stands in for some files, by their real paths. The others come from unedited.
	// Both are nil for the files on the disk.
	edited   map[string][]byte
	unedited *Files

	// readUnit is nil where no folder is taken for a Terragrunt unit. generated has the text that those would write.
	readUnit  UnitReader
	generated sync.Map

	realPaths map[string]string
	// alike has the files that may be hard links to one another.
	alike map[sizeAndTime][]foundFile
}

type file struct {
	text func() ([]byte, error)
	body func() (hcl.Body, error)
}

type sizeAndTime struct{ size, modified int64 }

type foundFile struct {
	realPath string
	info     fs.FileInfo
}

// NewFiles returns the files on the disk.
func NewFiles() *Files {
	return &Files{known: map[string]*file{}, realPaths: map[string]string{}, alike: map[sizeAndTime][]foundFile{}}
}

// With returns the files with other text in the place of some, which are named by their real paths.
// It changes none on the disk.
func (f *Files) With(edited map[string][]byte) *Files {
	return &Files{known: map[string]*file{}, edited: edited, unedited: f}
}

// RealPath returns the one name that a file has, whichever link leads to it.
func (f *Files) RealPath(path string) string {
	if f.unedited != nil {
		return f.unedited.RealPath(path)
	}
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.realPaths[path] == "" {
		f.realPaths[path] = f.firstNameOf(Resolved(path))
	}
	return f.realPaths[path]
}

func (f *Files) firstNameOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path
	}
	key := sizeAndTime{info.Size(), info.ModTime().UnixNano()}
	for _, other := range f.alike[key] {
		if os.SameFile(info, other.info) {
			return other.realPath
		}
	}
	f.alike[key] = append(f.alike[key], foundFile{path, info})
	return path
}

// Text returns a file's text as UTF-8.
func (f *Files) Text(path string) ([]byte, error) { return f.at(path).text() }

// Edited returns the text that stands in for a file, if any does.
func (f *Files) Edited(path string) ([]byte, bool) {
	if len(f.edited) == 0 {
		return nil, false
	}
	text, isEdited := f.edited[f.RealPath(path)]
	return text, isEdited
}

// provide gives a text to a file that is not on the disk.
func (f *Files) provide(path, text string) { f.generated.Store(path, text) }

func (f *Files) body(path string) (hcl.Body, error) { return f.at(path).body() }

func (f *Files) at(path string) *file {
	edited, isEdited := f.Edited(path)
	if f.unedited != nil && !isEdited {
		return f.unedited.at(path)
	}
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.known[path] != nil {
		return f.known[path]
	}
	found := new(file)
	found.text = sync.OnceValues(func() ([]byte, error) {
		if isEdited {
			return edited, nil
		}
		if text, isGenerated := f.generated.Load(path); isGenerated {
			return []byte(text.(string)), nil
		}
		text, err := textio.ReadFile(path, maxFileSize)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return text, nil
	})
	found.body = sync.OnceValues(func() (hcl.Body, error) {
		text, err := found.text()
		if err != nil {
			return nil, err
		}
		return parse(path, text)
	})
	f.known[path] = found
	return found
}

// labelledBlocks returns a file's blocks of a type that takes one label. A file that cannot be read has none.
func labelledBlocks(path, blockType string) hcl.Blocks {
	body, err := NewFiles().body(path)
	if err != nil {
		return nil
	}
	header := hcl.BlockHeaderSchema{Type: blockType, LabelNames: []string{"label"}}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header}})
	return content.Blocks
}
