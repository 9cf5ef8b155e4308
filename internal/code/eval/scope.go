package eval

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/code/tfconfig"
)

// scope is what an expression can name: its module's values, and the names that are bound around it.
type scope struct {
	module *module
	outer  *scope
	name   string
	value  cty.Value
	// from is where a bound value was drawn from, for tracing.
	from boundElement
}

// boundElement says which element of a collection a name stands for.
type boundElement struct {
	collection hclsyntax.Expression
	in         *scope
	element    Step
	// isPair is set for a name with a key and a value, such as each. isKey is set for a key alone.
	isPair, isKey bool
	// newElement stands for the element while that is one which the collection is yet to gain.
	newElement *newElement
}

func (s *scope) bind(name string, to cty.Value, from boundElement) *scope {
	return &scope{module: s.module, outer: s, name: name, value: to, from: from}
}

// bindPair binds a name such as each to an element of a collection.
func (s *scope) bindPair(name string, collection hclsyntax.Expression, element Step, marks cty.ValueMarks) *scope {
	pair := cty.ObjectVal(map[string]cty.Value{"key": element.Key, "value": element.Value.WithMarks(marks)})
	return s.bind(name, pair, boundElement{collection: collection, in: s, element: element, isPair: true})
}

func (s *scope) binding(name string) *scope {
	for s != nil && s.name != name {
		s = s.outer
	}
	return s
}

// evaluate returns an expression's value. A fault is noted as a problem, and makes the value unknown.
func (s *scope) evaluate(expression hclsyntax.Expression) cty.Value {
	result := s.noting(expression, s.contextFor(expression))
	if !s.module.IsStrict {
		return result
	}
	if isHuge(result) || !result.IsWhollyKnown() {
		s.module.noteOpaque(s.module.subject+", which could not be evaluated", s.unknownsIn(expression))
	}
	return result
}

// constant evaluates an expression that may name nothing, such as a default.
func (s *scope) constant(expression hclsyntax.Expression) cty.Value {
	s.module.provideFunctions(s.module.analyze(expression).calls)
	return s.noting(expression, s.module.context)
}

// bounded is evaluate for a named value. Each of a chain of them may be twice the one before.
func (s *scope) bounded(expression hclsyntax.Expression) cty.Value {
	result := s.evaluate(expression)
	if isHuge(result) {
		s.module.problem(expression.Range(), tooLarge)
		return cty.DynamicVal
	}
	return result
}

func (s *scope) noting(expression hclsyntax.Expression, context *hcl.EvalContext) cty.Value {
	result, problems := s.module.run(expression, context)
	if problems.HasErrors() {
		where := cmp.Or(problems[0].Subject, expression.Range().Ptr())
		s.module.problem(*where, "%s", describe(problems[0], expression))
		result = cty.DynamicVal
	}
	return result
}

// attempt is evaluate without a word on a fault, which it reports as not ok.
// The answer is kept, since many traces pass through one expression.
func (s *scope) attempt(expression hclsyntax.Expression) (result cty.Value, ok bool) {
	m, key := s.module, expressionIn{s, expression}
	found, isKnown := m.attempts[key]
	if !isKnown {
		result, problems := m.run(expression, s.contextFor(expression))
		found = attempted{unmarked(result), !problems.HasErrors()}
		m.attempts[key] = found
	}
	return found.result, found.isValid
}

type expressionIn struct {
	scope      *scope
	expression hclsyntax.Expression
}

type attempted struct {
	result  cty.Value
	isValid bool
}

func (e *Evaluation) run(expression hclsyntax.Expression, context *hcl.EvalContext) (v cty.Value, p hcl.Diagnostics) {
	defer func() {
		if recover() != nil { // cty panics on some values that HCL lets through
			v, p = cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Invalid value"}}
		}
	}()
	e.budget.startExpression()
	result, problems := expression.Value(context)
	if e.budget.isSpent() { // try or can may have swallowed that
		return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: tooLarge}}
	}
	return result, problems
}

// contextFor works out only the values that an expression names.
func (s *scope) contextFor(expression hclsyntax.Expression) *hcl.EvalContext {
	m, found := s.module, s.module.analyze(expression)
	m.provideFunctions(found.calls)
	if len(found.references) == 0 {
		return m.context
	}
	context := m.context.NewChild()
	context.Variables = map[string]cty.Value{}
	for _, root := range found.roots {
		bound := s.binding(root.name)
		switch {
		case bound != nil:
			context.Variables[root.name] = bound.value
		case m.file == nil || slices.Contains(unitRoots, root.name):
			context.Variables[root.name] = m.named(root)
		}
	}
	return context
}

// named returns the object at the root of references, such as var, with the members that they use.
func (m *module) named(root referenceRoot) cty.Value {
	if m.file != nil && root.name == "values" {
		return m.file.stackValues()
	}
	members := map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(root.members)) {
		if name == "" {
			return cty.DynamicVal
		}
		members[name] = m.member(root.name, name, root.members[name])
	}
	return cty.ObjectVal(members)
}

// member returns a value such as var.NAME. below has the names that references go on with.
func (m *module) member(root, name string, below []string) cty.Value {
	if m.file != nil {
		return m.file.member(root, name, below)
	}
	switch root {
	case "var":
		return m.variable(name)
	case "local":
		return m.local(name)
	case "module":
		return m.outputs(name, below)
	case "path":
		return m.path(name)
	case "terraform", "tofu":
		namesWorkspace := name == "workspace" || name == "env"
		if !namesWorkspace || m.Workspace == "" {
			return cty.DynamicVal
		}
		return cty.StringVal(m.Workspace)
	case "data":
		sources := map[string]cty.Value{}
		for _, source := range below {
			sources[source] = m.resource("data." + name + "." + source)
		}
		return cty.ObjectVal(sources)
	default:
		return m.resource(root + "." + name)
	}
}

// rootFolder returns the folder from which path.module starts. A unit has two, its own and its source's,
// and it is the one that the module was called from.
func (m *module) rootFolder() string {
	source := m.Config.Root().Folder
	isInSource := tfconfig.IsInside(m.code.Folder, source) || m.Config.IsInstalled(m.code.Folder)
	if !isInSource && tfconfig.IsInside(m.code.Folder, m.Config.Folder) {
		return m.Config.Folder
	}
	return source
}

// path answers as Terraform does when it runs in the root module's folder.
func (m *module) path(name string) cty.Value {
	switch name {
	case "root":
		return cty.StringVal(".")
	case "module":
		if relative, err := filepath.Rel(m.rootFolder(), m.code.Folder); err == nil {
			return cty.StringVal(filepath.ToSlash(relative))
		}
	case "cwd":
		if absolute, err := filepath.Abs(m.Config.Folder); err == nil && m.unit == nil {
			return cty.StringVal(filepath.ToSlash(absolute))
		}
	}
	return cty.DynamicVal
}
