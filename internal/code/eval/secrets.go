package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/secret"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/types/secrecy"
)

// CollectSecrets adds the values that the code marks or names as sensitive, and those that they are made of.
// A mark travels only forwards, so where such a value is written it has none.
func (e *Evaluation) CollectSecrets(into *secrecy.Texts) {
	e.lock.Lock()
	defer e.lock.Unlock()
	c := collector{into: into, followed: map[string]bool{}}
	c.module(e.root)
	for i := 0; i < len(e.unitFiles); i++ { // evaluating may open more
		c.unitFile(e.unitFiles[i])
	}
}

type collector struct {
	into *secrecy.Texts
	// followed has the addresses of the variables and local values that have been taken.
	followed map[string]bool
}

func (c collector) module(m *module) {
	for name, declared := range m.declared.Variables {
		if m.isHidden(declared) {
			c.variable(m, name)
		}
	}
	for _, local := range m.declared.Locals {
		c.marksIn(m.top, local.Expr)
	}
	for _, output := range m.declared.Outputs {
		c.body(m.top, output.Body, func(name string) bool { return name == "value" && m.isHidden(output) })
	}
	for _, block := range m.declared.Providers {
		c.body(m.top, block.Body, secret.IsArgument)
	}
	for name, block := range m.declared.Resources {
		c.resource(m, name, block)
	}
	for name, block := range m.declared.Calls {
		code := m.code.Call(name)
		c.body(m.top, block.Body, func(input string) bool {
			if code == nil {
				return secret.IsArgument(input)
			}
			return m.isSecretInput(input, code.Declarations().Variables[input])
		})
		for _, child := range m.call(name).modules {
			c.module(child)
		}
	}
}

// unitFile takes the inputs of hidden variables, even if they are overridden or the module is not there.
func (c collector) unitFile(f *unitFile) {
	c.body(f.top, f.body, secret.IsArgument)
	inputs := f.body.Attributes["inputs"]
	if inputs == nil {
		return
	}
	for name, declared := range f.root.declared.Variables {
		if input := f.ownInput(name); input != cty.NilVal && f.root.isHidden(declared) {
			c.into.AddWithKeys(toValue(input))
		}
	}
	for _, part := range append([]hclsyntax.Expression{inputs.Expr}, mergedMaps(inputs.Expr)...) {
		object, isObject := part.(*hclsyntax.ObjectConsExpr)
		if !isObject {
			continue
		}
		for name, written := range f.top.entriesOf(object) {
			if f.root.isSecretInput(name, f.root.declared.Variables[name]) {
				c.expression(f.top, written)
			}
		}
	}
}

// isSecretInput goes by the name where the variable is not declared.
func (m *module) isSecretInput(name string, declared *hclsyntax.Block) bool {
	if declared == nil {
		return secret.IsArgument(name)
	}
	return m.isHidden(declared)
}

func (m *module) isHidden(block *hclsyntax.Block) bool {
	return m.flag(block, "sensitive").True() || m.flag(block, "ephemeral").True()
}

// resource has no schema of another provider's type, but a state marks what that calls sensitive.
func (c collector) resource(m *module, name string, block *hclsyntax.Block) {
	isSecret := func(path string) bool { return secret.IsArgument(block.Labels[0] + "." + path) }
	repeats := m.expandResource(name).repeats
	if len(repeats) == 0 {
		c.body(m.top, block.Body, isSecret)
	}
	for _, repeat := range repeats {
		stored := m.Objects[m.storedAs(m.prefix+name, repeat.suffix)]
		c.body(repeat.scope, block.Body, func(path string) bool {
			isMarked := stored != nil && slices.Contains(stored.Sensitive, path)
			return isMarked || isSecret(path)
		})
	}
}

// body takes the arguments at the dotted paths that are secret, and what the others mark.
func (c collector) body(s *scope, body *hclsyntax.Body, isSecret func(path string) bool) {
	for name, argument := range body.Attributes {
		if isSecret(name) {
			c.expression(s, argument.Expr)
		} else {
			c.marksIn(s, argument.Expr)
		}
	}
	for _, block := range body.Blocks {
		prefix := tfconfig.NameOf(block) + "."
		if block.Type == "content" {
			prefix = ""
		}
		c.body(s, block.Body, func(path string) bool { return isSecret(prefix + path) })
	}
}

func (c collector) marksIn(s *scope, expression hclsyntax.Expression) {
	for _, marked := range markedIn(expression) {
		c.expression(s, marked)
	}
}

// markedIn returns the arguments of the calls of sensitive in an expression.
func markedIn(expression hclsyntax.Expression) []hclsyntax.Expression {
	var marked []hclsyntax.Expression
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "sensitive" {
			marked = append(marked, call.Args...)
		}
		return nil
	})
	return marked
}

// expression takes a value and its parts, since a function or a template may have changed them.
func (c collector) expression(s *scope, expression hclsyntax.Expression) {
	c.value(s, expression)
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		switch part := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			if len(textOf(part.Val)) >= secrecy.Telling { // a shorter one is a separator or a function's setting
				c.into.Add(toValue(part.Val))
			}
		case *hclsyntax.ScopeTraversalExpr:
			c.reference(s, part)
		}
		return nil
	})
}

func (c collector) value(s *scope, expression hclsyntax.Expression) {
	if result, ok := s.attempt(expression); ok && !isHuge(result) {
		c.into.AddWithKeys(toValue(result))
	}
}

// reference follows only a name that is used whole: the rest of a map need not be secret.
func (c collector) reference(s *scope, reference *hclsyntax.ScopeTraversalExpr) {
	m, root := s.module, reference.Traversal.RootName()
	isFollowed := root == "var" || root == "local"
	if !isFollowed || len(reference.Traversal) < 2 {
		return
	}
	step, isNamed := reference.Traversal[1].(hcl.TraverseAttr)
	switch {
	case !isNamed || len(reference.Traversal) > 2:
		c.value(s, reference)
	case root == "var":
		c.variable(m, step.Name)
	case m.declared.Locals[step.Name] != nil && c.isNew(m.prefix+"local."+step.Name):
		c.expression(m.top, m.declared.Locals[step.Name].Expr)
	}
}

// variable takes the values that are overridden too.
func (c collector) variable(m *module, name string) {
	declared := m.declared.Variables[name]
	if declared == nil || !c.isNew(m.prefix+"var."+name) {
		return
	}
	c.into.AddWithKeys(toValue(m.variable(name)))
	take := func(s *scope, argument *hclsyntax.Attribute) {
		if argument != nil {
			c.expression(s, argument.Expr)
		}
	}
	take(m.top, declared.Body.Attributes["default"])
	if m.caller != nil {
		take(m.caller, m.callBlock.Body.Attributes[name])
		return
	}
	for _, s := range m.sources {
		if s.body != nil {
			take(m.top, s.body.Attributes[name])
		}
	}
}

func (c collector) isNew(address string) bool {
	isNew := !c.followed[address]
	c.followed[address] = true
	return isNew
}

// hasSensitiveKey is for a map that is marked as a whole, which it also is when sensitive values are merged into it.
func (s *scope) hasSensitiveKey(expression hclsyntax.Expression, result cty.Value) bool {
	if !result.IsMarked() || !isMapping(result) {
		return false
	}
	var secrets secrecy.Texts
	for m := s.module; m != nil; m = m.callerModule() {
		for _, known := range m.values {
			if known.IsMarked() && !isMapping(known) {
				secrets.Add(toValue(known))
			}
		}
	}
	for _, marked := range markedIn(expression) {
		known, _ := s.attempt(marked)
		secrets.Add(toValue(known))
	}
	for _, entry := range toValue(result).Members() {
		if secrets.Mask(entry.Name) != entry.Name {
			return true
		}
	}
	return false
}

func (m *module) callerModule() *module {
	if m.caller == nil {
		return nil
	}
	return m.caller.module
}
