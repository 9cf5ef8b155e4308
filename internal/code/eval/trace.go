package eval

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// tracer follows a value back through the expressions that it passed. It notes the deepest origins first.
type tracer struct {
	*Evaluation
	origins []Origin
	steps   int
	// policy is the first data "google_iam_policy" that the trace has led to.
	policy *Instance
	// isConstant is set inside a default or a file of values, and defaultOf inside a root variable's default.
	isConstant bool
	defaultOf  string
	// decoder is the function that has decoded the file which the trace is in, or "".
	decoder string

	// newKey is for a map's new entry whose key nothing decides.
	newKey string
	// keepsOrder is set where the items of a list are numbered.
	keepsOrder bool
}

// query is what is traced: the element at a path of an expression's value, and the value that it should have.
type query struct {
	in   *scope
	path []Step
	want value.Value
}

func (q query) within(in *scope) query { return query{in, q.path, q.want} }

// below is the same query, seen from a collection that has the expression's value at the end of some steps.
func (q query) below(steps ...Step) query { return query{q.in, slices.Concat(steps, q.path), q.want} }

func (q query) inside() query { return query{q.in, q.path[1:], q.want} }

// isRemoval reports whether the query is that an element of the expression's own value should go.
func (q query) isRemoval() bool { return len(q.path) == 1 && !q.want.Exists() }

func (t *tracer) add(origin Origin, q query) {
	origin.IsInstalled, origin.IsDefaultOf = t.Config.IsInstalled(origin.Range().Filename), t.defaultOf
	origin.Decoder = t.decoder
	if !t.isConstant {
		origin.scope = q.in
	}
	t.origins = append(t.origins, origin)
}

// lacks notes that a holder has no element for the query's first step.
func (t *tracer) lacks(holder hclsyntax.Node, key string, q query) {
	want := withAt(value.Value{}, q.path[1:], q.want)
	if want.Exists() {
		t.add(Origin{Holder: holder, Key: key, Want: want, IsNewElement: q.path[0].IsNew, IsLast: t.keepsOrder}, q)
	}
}

func (t *tracer) argument(body *hclsyntax.Body, name string, q query) {
	written := body.Attributes[name]
	if written != nil {
		t.follow(written.Expr, body, q)
	} else {
		t.lacks(body, name, q.below(Named(name)))
	}
}

// follow traces a query through an expression, which is an element of holder if that is not nil.
func (t *tracer) follow(expression hclsyntax.Expression, holder hclsyntax.Node, q query) {
	const mostSteps = 2000
	t.steps++
	if t.steps > mostSteps {
		return
	}
	switch e := expression.(type) {
	case *metered:
		t.follow(e.Expression, holder, q)
		return
	case *hclsyntax.ParenthesesExpr:
		t.follow(e.Expression, nil, q)
	case *hclsyntax.TemplateWrapExpr:
		t.follow(e.Wrapped, nil, q)
	case *hclsyntax.LiteralValueExpr:
		t.null(e, holder, q)
	case *hclsyntax.ScopeTraversalExpr:
		t.reference(e.Traversal, q)
	case *hclsyntax.RelativeTraversalExpr:
		t.follow(e.Source, nil, q.below(stepsOf(e.Traversal)...))
	case *hclsyntax.IndexExpr:
		if key, ok := q.in.attempt(e.Key); ok && isSet(key) {
			t.follow(e.Collection, nil, q.below(Step{Key: key}))
		} else {
			t.pickedByNew(e.Collection, e.Key, q)
		}
	case *hclsyntax.SplatExpr:
		t.splat(e, q)
	case *hclsyntax.ObjectConsExpr:
		t.object(e, q)
	case *hclsyntax.TupleConsExpr:
		t.tuple(e, q)
	case *hclsyntax.ConditionalExpr:
		t.conditional(e, q)
	case *hclsyntax.ForExpr:
		t.loop(e, q)
	case *hclsyntax.TemplateExpr:
		t.template(e, q)
	case *hclsyntax.FunctionCallExpr:
		t.call(e, q)
	case *hclsyntax.BinaryOpExpr:
		t.arithmetic(e, q)
	case *hclsyntax.UnaryOpExpr:
		if e.Op == hclsyntax.OpLogicalNot {
			t.follow(e.Val, nil, query{in: q.in, want: value.NewBool(!q.want.True())})
		}
	}
	if len(q.path) == 0 {
		t.add(Origin{Expr: expression, Holder: holder, Want: q.want}, q)
	}
}

// followExcept is follow, but it leaves out the origins that isUnwanted picks.
func (t *tracer) followExcept(expression hclsyntax.Expression, q query, isUnwanted func(Origin) bool) {
	before := len(t.origins)
	t.follow(expression, nil, q)
	t.origins = append(t.origins[:before], slices.DeleteFunc(t.origins[before:], isUnwanted)...)
}

func stepsOf(traversal hcl.Traversal) []Step {
	steps := make([]Step, len(traversal))
	for i, step := range traversal {
		steps[i] = Step{Key: keyOf(step)}
	}
	return steps
}

// null is the place for a collection that is to have an element.
func (t *tracer) null(e *hclsyntax.LiteralValueExpr, holder hclsyntax.Node, q query) {
	want := withAt(value.Value{}, q.path, q.want)
	if e.Val.IsNull() && len(q.path) > 0 && want.Exists() {
		t.add(Origin{Expr: e, Holder: holder, Want: want}, q)
	}
}

func (t *tracer) object(e *hclsyntax.ObjectConsExpr, q query) {
	if len(q.path) == 0 {
		return
	}
	step := q.path[0]
	if step.ByValue {
		for _, entry := range slices.Backward(e.Items) {
			if found, _ := q.in.attempt(entry.ValueExpr); step.leadsTo(Step{Value: found}) {
				t.follow(entry.ValueExpr, e, q.inside())
				return
			}
		}
		return
	}
	key := step.name()
	if step.IsNew {
		key = cmp.Or(key, t.newKey)
	}
	switch written := q.in.entriesOf(e)[key]; {
	case written != nil && !step.IsNew:
		before := len(t.origins)
		t.follow(written, e, q.inside())
		for i := before; i < len(t.origins); i++ {
			if t.origins[i].Holder == hclsyntax.Node(written) {
				t.origins[i].Outer = e
			}
		}
	case written == nil && key != "":
		t.lacks(e, key, q)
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

func (t *tracer) tuple(e *hclsyntax.TupleConsExpr, q query) {
	if len(q.path) == 0 {
		if len(e.Exprs) == 1 && len(q.want.Items()) == 1 && len(e.Variables()) > 0 { // as in [each.value]
			t.followExcept(e.Exprs[0], query{in: q.in, want: q.want.First()}, isComputed)
		}
		return
	}
	isBound := func(reference hcl.Traversal) bool { return q.in.binding(reference.RootName()) != nil }
	isOfLoop := t.newKey != "" && slices.ContainsFunc(e.Variables(), isBound) // no place for one object's entry
	if q.path[0].IsNew && !isOfLoop {
		t.lacks(e, "", q)
	}
	if i, err := strconv.Atoi(q.path[0].name()); err == nil && !q.path[0].ByValue && !q.path[0].IsNew {
		if 0 <= i && i < len(e.Exprs) {
			t.follow(e.Exprs[i], e, q.inside())
		}
		return
	}
	if !q.path[0].ByValue {
		return
	}
	index := q.in.indexed(e, func() (items []cty.Value) {
		for _, item := range e.Exprs {
			found, _ := q.in.attempt(item)
			items = append(items, found)
		}
		return items
	})
	for _, i := range index.find(q.path[0].Value) {
		t.follow(e.Exprs[i], e, q.inside())
	}
}

func (t *tracer) splat(e *hclsyntax.SplatExpr, q query) {
	var each []Step
	if traversal, ok := e.Each.(*hclsyntax.RelativeTraversalExpr); ok {
		each = stepsOf(traversal.Traversal)
	}
	source, _ := q.in.attempt(e.Source)
	isList := isSet(source) && source.CanIterateElements() && !isMapping(source)
	switch {
	case len(q.path) == 0:
	case !isList: // a single value counts as a list of one, and null as an empty one
		t.follow(e.Source, nil, q.inside().below(each...))
	case !q.path[0].ByValue:
		t.follow(e.Source, nil, q.inside().below(each...).below(q.path[0]))
	}
}
