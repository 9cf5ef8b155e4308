package tfconfig

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// LockFile is where a root module records the providers that it has chosen.
const LockFile = ".terraform.lock.hcl"

// Lock is a provider's entry in a lock file.
type Lock struct {
	// Source is HOST/hashicorp/NAME.
	Source, Version string
	Hashes          []string
}

// Locked returns a folder's entry for one of HashiCorp's providers, from whichever registry.
func Locked(folder, name string) (Lock, bool) {
	body, err := newFiles().body(filepath.Join(folder, LockFile))
	if err != nil {
		return Lock{}, false
	}
	header := hcl.BlockHeaderSchema{Type: "provider", LabelNames: []string{"source"}}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header}})
	for _, block := range content.Blocks {
		if source := block.Labels[0]; strings.HasSuffix(source, "/hashicorp/"+name) {
			return Lock{Source: source, Version: literalArgument(block, "version"), Hashes: hashesIn(block)}, true
		}
	}
	return Lock{}, false
}

// hashesIn leaves out what is malformed, which vouches for nothing.
func hashesIn(block *hcl.Block) []string {
	arguments, _ := block.Body.JustAttributes()
	if arguments["hashes"] == nil {
		return nil
	}
	var hashes []string
	items, _ := hcl.ExprList(arguments["hashes"].Expr)
	for _, item := range items {
		hash, problems := item.Value(nil)
		if !problems.HasErrors() && hash.Type() == cty.String && !hash.IsNull() {
			hashes = append(hashes, hash.AsString())
		}
	}
	return hashes
}
