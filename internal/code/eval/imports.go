package eval

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/code/tfconfig"
)

// ImportsFile has the import blocks that `driftscan fix` writes, and takes away again.
const ImportsFile = "driftscan_imports.tf"

// IsOwnImport reports whether an import block is in that file.
func IsOwnImport(block *hclsyntax.Block) bool {
	return filepath.Base(block.DefRange().Filename) == ImportsFile
}

// importScopes has one scope for each import that a block makes in this stack.
func (e *Evaluation) importScopes(block *hclsyntax.Block) []*scope {
	forEach := block.Body.Attributes["for_each"]
	switch {
	case block.Body.Attributes["to"] == nil:
		return nil
	case forEach == nil:
		return []*scope{e.root.top}
	}
	var scopes []*scope
	elements, _ := elementsOf(unmarked(e.root.top.evaluate(forEach.Expr)))
	for _, element := range elements {
		scopes = append(scopes, e.root.top.bindPair("each", forEach.Expr, element, nil))
	}
	return scopes
}

func (s *scope) targetOf(block *hclsyntax.Block) string {
	return s.address(tfconfig.Unquoted(block.Body.Attributes["to"].Expr))
}

func (e *Evaluation) targetsOf(block *hclsyntax.Block) []string {
	var targets []string
	for _, s := range e.importScopes(block) {
		targets = append(targets, s.targetOf(block))
	}
	return targets
}

// Imported returns the addresses that one of the root module's import blocks is for in this stack.
func (e *Evaluation) Imported(block *hclsyntax.Block) []string {
	defer e.supposing()()
	return e.targetsOf(block)
}

func (e *Evaluation) markImports() {
	for _, block := range e.root.declared.Imports {
		for _, s := range e.importScopes(block) {
			instance, id := e.byAddress[s.targetOf(block)], block.Body.Attributes["id"]
			if instance == nil {
				continue
			}
			instance.IsImported = true
			if id != nil {
				found, _ := s.attempt(id.Expr)
				instance.ImportID = textOf(found)
			}
		}
	}
}
