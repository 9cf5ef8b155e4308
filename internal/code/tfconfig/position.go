package tfconfig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Position is a line of code.
type Position struct {
	// File is named from the working folder where it can be, which is what code hosts need.
	File string
	Line int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

var workingFolder = sync.OnceValue(func() string {
	folder, _ := os.Getwd() // without it, a path stays absolute
	return folder
})

// PositionOf returns where a range starts.
func PositionOf(where hcl.Range) Position {
	file := where.Filename
	if filepath.IsAbs(file) {
		if relative, err := filepath.Rel(workingFolder(), file); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return Position{File: filepath.ToSlash(file), Line: where.Start.Line}
}

// InFileOrder orders blocks by their files' names, and then as they stand there.
func InFileOrder(a, b *hclsyntax.Block) int {
	first, second := a.DefRange(), b.DefRange()
	return cmp.Or(cmp.Compare(first.Filename, second.Filename), first.Start.Byte-second.Start.Byte)
}
