package tfconfig

import (
	"fmt"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"driftscan/internal/base/textio"
)

// Files reads and parses each file once, so that all who ask see the same text.
type Files struct {
	lock  sync.Mutex
	known map[string]*file
	// edited stands in for some files, and the others come from unedited. Both are nil for the files on the disk.
	edited   map[string][]byte
	unedited *Files
}

type file struct {
	text func() ([]byte, error)
	body func() (hcl.Body, error)
}

// newFiles returns the files on the disk.
func newFiles() *Files { return &Files{known: map[string]*file{}} }

func (f *Files) with(edited map[string][]byte) *Files {
	return &Files{known: map[string]*file{}, edited: edited, unedited: f}
}

// Text returns a file's text as UTF-8.
func (f *Files) Text(path string) ([]byte, error) { return f.at(path).text() }

// Edited returns the text that stands in for a file, if any does.
func (f *Files) Edited(path string) ([]byte, bool) {
	text, isEdited := f.edited[path]
	if !isEdited && f.unedited != nil {
		return f.unedited.Edited(path)
	}
	return text, isEdited
}

func (f *Files) body(path string) (hcl.Body, error) { return f.at(path).body() }

func (f *Files) at(path string) *file {
	edited, isEdited := f.edited[path]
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
	body, err := newFiles().body(path)
	if err != nil {
		return nil
	}
	header := hcl.BlockHeaderSchema{Type: blockType, LabelNames: []string{"label"}}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header}})
	return content.Blocks
}
