package eval

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
)

// tracer follows a value back through the expressions that it passed. It notes the deepest sites first.
type tracer struct {
	*Evaluation
	sites []Site
	steps int
	// policy is the first data "google_iam_policy" that the trace has led to.
	policy *Instance
	// isConstant is set inside a default or a file of values, and defaultOf inside a root variable's default.
	isConstant bool
	defaultOf  string
	// decoder is the function that has decoded the file which the trace is in, or "".
	decoder string
}

// goal is what is traced: the element at a path of an expression's value, and the value that it should have.
type goal struct {
	in   *scope
	path []Step
	want value.Value
}

func (g goal) within(in *scope) goal { return goal{in, g.path, g.want} }

// below is the same goal, seen from a collection that has the expression's value at the end of some steps.
func (g goal) below(steps ...Step) goal { return goal{g.in, slices.Concat(steps, g.path), g.want} }

func (g goal) inside() goal { return goal{g.in, g.path[1:], g.want} }

// isRemoval reports whether the goal is that an element of the expression's own value should go.
func (g goal) isRemoval() bool { return len(g.path) == 1 && !g.want.Exists() }

func (t *tracer) add(site Site, g goal) {
	site.IsInstalled, site.IsDefaultOf = t.Config.IsInstalled(site.Range().Filename), t.defaultOf
	site.Decoder = t.decoder
	if !t.isConstant {
		site.scope = g.in
	}
	t.sites = append(t.sites, site)
}

// lacks notes that a holder has no element for the goal's first step.
func (t *tracer) lacks(holder hclsyntax.Node, key string, g goal) {
	want := withAt(value.Value{}, g.path[1:], g.want)
	if want.Exists() {
		t.add(Site{Holder: holder, Key: key, Want: want}, g)
	}
}

func (t *tracer) argument(body *hclsyntax.Body, name string, g goal) {
	written := body.Attributes[name]
	if written != nil {
		t.follow(written.Expr, body, g)
	} else {
		t.lacks(body, name, g.below(Named(name)))
	}
}

// follow traces a goal through an expression, which is an element of holder if that is not nil.
func (t *tracer) follow(expression hclsyntax.Expression, holder hclsyntax.Node, g goal) {
	const mostSteps = 2000
	t.steps++
	if t.steps > mostSteps {
		return
	}
	switch e := expression.(type) {
	case *metered:
		t.follow(e.Expression, holder, g)
		return
	case *hclsyntax.ParenthesesExpr:
		t.follow(e.Expression, nil, g)
	case *hclsyntax.TemplateWrapExpr:
		t.follow(e.Wrapped, nil, g)
	case *hclsyntax.LiteralValueExpr:
		t.null(e, holder, g)
	case *hclsyntax.ScopeTraversalExpr:
		t.reference(e.Traversal, g)
	case *hclsyntax.RelativeTraversalExpr:
		t.follow(e.Source, nil, g.below(stepsOf(e.Traversal)...))
	case *hclsyntax.IndexExpr:
		if key, ok := g.in.attempt(e.Key); ok && isSet(key) {
			t.follow(e.Collection, nil, g.below(Step{Key: key}))
		}
	case *hclsyntax.SplatExpr:
		t.splat(e, g)
	case *hclsyntax.ObjectConsExpr:
		t.object(e, g)
	case *hclsyntax.TupleConsExpr:
		t.tuple(e, g)
	case *hclsyntax.ConditionalExpr:
		t.conditional(e, g)
	case *hclsyntax.ForExpr:
		t.loop(e, g)
	case *hclsyntax.TemplateExpr:
		t.template(e, g)
	case *hclsyntax.FunctionCallExpr:
		t.call(e, g)
	case *hclsyntax.BinaryOpExpr:
		t.arithmetic(e, g)
	case *hclsyntax.UnaryOpExpr:
		if e.Op == hclsyntax.OpLogicalNot {
			t.follow(e.Val, nil, goal{in: g.in, want: value.NewBool(!g.want.True())})
		}
	}
	if len(g.path) == 0 {
		t.add(Site{Expr: expression, Holder: holder, Want: g.want}, g)
	}
}

// followExcept is follow, but it leaves out the sites that isUnwanted picks.
func (t *tracer) followExcept(expression hclsyntax.Expression, g goal, isUnwanted func(Site) bool) {
	before := len(t.sites)
	t.follow(expression, nil, g)
	t.sites = append(t.sites[:before], slices.DeleteFunc(t.sites[before:], isUnwanted)...)
}

func stepsOf(traversal hcl.Traversal) []Step {
	steps := make([]Step, len(traversal))
	for i, step := range traversal {
		steps[i] = Step{Key: keyOf(step)}
	}
	return steps
}

// null is the place for a collection that is to have an element.
func (t *tracer) null(e *hclsyntax.LiteralValueExpr, holder hclsyntax.Node, g goal) {
	want := withAt(value.Value{}, g.path, g.want)
	if e.Val.IsNull() && len(g.path) > 0 && want.Exists() {
		t.add(Site{Expr: e, Holder: holder, Want: want}, g)
	}
}

func (t *tracer) object(e *hclsyntax.ObjectConsExpr, g goal) {
	if len(g.path) == 0 {
		return
	}
	step := g.path[0]
	if step.ByValue {
		for _, entry := range slices.Backward(e.Items) {
			if found, _ := g.in.attempt(entry.ValueExpr); step.leadsTo(Step{Value: found}) {
				t.follow(entry.ValueExpr, e, g.inside())
				return
			}
		}
		return
	}
	if written := g.in.entriesOf(e)[step.name()]; written != nil && !step.IsNew {
		t.follow(written, e, g.inside())
	} else if step.name() != "" {
		t.lacks(e, step.name(), g)
	}
}

// entriesOf returns an object's expressions by their keys. It is worked out once.
func (s *scope) entriesOf(e *hclsyntax.ObjectConsExpr) map[string]hclsyntax.Expression {
	m, in := s.module, expressionIn{s, e}
	if len(m.analyze(e).references) == 0 { // such as a file of variables, which is reached from many scopes
		in.scope = nil
	}
	if m.entries[in] == nil {
		m.entries[in] = map[string]hclsyntax.Expression{}
		for _, entry := range e.Items {
			key, _ := s.attempt(entry.KeyExpr)
			m.entries[in][textOf(key)] = entry.ValueExpr
		}
	}
	return m.entries[in]
}

func (t *tracer) tuple(e *hclsyntax.TupleConsExpr, g goal) {
	if len(g.path) == 0 {
		if len(e.Exprs) == 1 && len(g.want.Items()) == 1 && len(e.Variables()) > 0 { // as in [each.value]
			t.followExcept(e.Exprs[0], goal{in: g.in, want: g.want.First()}, isComputed)
		}
		return
	}
	if g.path[0].IsNew {
		t.lacks(e, "", g)
	}
	if i, err := strconv.Atoi(g.path[0].name()); err == nil && !g.path[0].ByValue && !g.path[0].IsNew {
		if 0 <= i && i < len(e.Exprs) {
			t.follow(e.Exprs[i], e, g.inside())
		}
		return
	}
	if !g.path[0].ByValue {
		return
	}
	wanted := toValue(g.path[0].Value)
	for _, item := range e.Exprs {
		if found, _ := g.in.attempt(item); resembles(toValue(found), wanted) {
			t.follow(item, e, g.inside())
		}
	}
}

func (t *tracer) splat(e *hclsyntax.SplatExpr, g goal) {
	var each []Step
	if traversal, ok := e.Each.(*hclsyntax.RelativeTraversalExpr); ok {
		each = stepsOf(traversal.Traversal)
	}
	source, _ := g.in.attempt(e.Source)
	isList := isSet(source) && source.CanIterateElements() && !isMapping(source)
	switch {
	case len(g.path) == 0:
	case !isList: // a single value counts as a list of one, and null as an empty one
		t.follow(e.Source, nil, g.inside().below(each...))
	case !g.path[0].ByValue:
		t.follow(e.Source, nil, g.inside().below(each...).below(g.path[0]))
	}
}
