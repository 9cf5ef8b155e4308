package eval

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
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

// Distinction returns a condition that holds in this stack's root module, and in none of the others'.
// It is "" if no variable or workspace tells them apart.
func (e *Evaluation) Distinction(others []*Evaluation) string {
	sharesWorkspace := func(other *Evaluation) bool {
		return cmp.Or(other.Workspace, tfconfig.DefaultWorkspace) == e.Workspace
	}
	isNamed := e.Workspace != "" && e.Workspace != tfconfig.DefaultWorkspace
	if isNamed && !slices.ContainsFunc(others, sharesWorkspace) {
		return "terraform.workspace == " + value.NewString(e.Workspace).String()
	}
	names := slices.Sorted(maps.Keys(e.root.declared.Variables))
	slices.SortStableFunc(names, func(a, b string) int { return tellsEnvironment(b) - tellsEnvironment(a) })
	for _, name := range names {
		own := e.plainVariable(name)
		mayBeSame := func(other *Evaluation) bool { return cmp.Or(other.plainVariable(name), own) == own }
		if own != "" && !strings.ContainsAny(own, "$%\n") && !slices.ContainsFunc(others, mayBeSame) {
			return "var." + name + " == " + value.NewString(own).String()
		}
	}
	return ""
}

// tellsEnvironment ranks a variable by how likely it is to keep its value, and to differ in environments to come.
func tellsEnvironment(name string) int {
	words := []string{"name", "project", "stage", "env"}
	for i, word := range slices.Backward(words) {
		if strings.Contains(name, word) {
			return i + 1
		}
	}
	return 0
}

// plainVariable returns a root variable's text, or "" if it is no known string or may be a secret.
func (e *Evaluation) plainVariable(name string) string {
	defer e.supposing()()
	found := e.root.variable(name)
	if found.IsMarked() || !isSet(found) || found.Type() != cty.String || isSecretByName(value.Member{
		Name: name, Value: toValue(found),
	}) {
		return ""
	}
	return found.AsString()
}

// Root returns the origin of what would be added to a file of the root module.
func (e *Evaluation) Root(block *hclsyntax.Block) Origin {
	return (&Block{Body: block.Body, scope: e.root.top}).AsHolder()
}

// Spelling returns how the root module's blocks write an argument that has a text, without each or count.
// It is "" if none does so with a reference.
func (e *Evaluation) Spelling(text string, arguments ...string) string {
	defer e.supposing()()
	d := e.root.declared
	for _, blocks := range []map[string]*hclsyntax.Block{d.Resources, d.Calls, d.Providers} {
		for _, name := range slices.Sorted(maps.Keys(blocks)) {
			for _, argument := range arguments {
				written := blocks[name].Body.Attributes[argument]
				if written == nil {
					continue
				}
				reference := addressIn(written.Expr)
				isOfModule := strings.HasPrefix(reference, "var.") || strings.HasPrefix(reference, "local.")
				if found, _ := e.root.top.attempt(written.Expr); isOfModule && textOf(found) == text {
					return reference
				}
			}
		}
	}
	return ""
}

// DefaultProvider returns the arguments of the root module's provider "google" block.
func (e *Evaluation) DefaultProvider() value.Value {
	defer e.supposing()()
	return e.root.providerOf("google")
}

// Constant returns an expression's value, which is unknown if that refers to anything.
func Constant(expression hclsyntax.Expression) value.Value {
	result, problems := expression.Value(nil)
	if problems.HasErrors() {
		return Unevaluated
	}
	return toValue(result)
}
