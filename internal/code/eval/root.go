package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// What it takes to write a new block into the root module.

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
	mayBeSecret := found.IsMarked() || secret.IsArgument(name)
	if mayBeSecret || !isSet(found) || found.Type() != cty.String {
		return ""
	}
	return found.AsString()
}

// RootOrigin returns an origin at which code can name what the root module has. It has no place yet.
func (e *Evaluation) RootOrigin() Origin { return Origin{scope: e.root.top} }

// InRoot returns the origin of what would be added beside a block of the root module.
func (e *Evaluation) InRoot(block *hclsyntax.Block) Origin {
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
