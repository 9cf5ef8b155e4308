package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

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
	for _, entry := range slices.Backward(e.Items) {
		element := Step{}
		element.Key, _ = g.in.attempt(entry.KeyExpr)
		if g.path[0].ByValue {
			element.Value, _ = g.in.attempt(entry.ValueExpr)
		}
		if g.path[0].leadsTo(element) {
			t.follow(entry.ValueExpr, e, g.inside())
			return
		}
	}
	if g.path[0].name() != "" && !g.path[0].ByValue {
		t.lacks(e, g.path[0].name(), g)
	}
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
	for i, item := range e.Exprs {
		element := Step{Key: cty.NumberIntVal(int64(i))}
		if g.path[0].ByValue {
			element.Value, _ = g.in.attempt(item)
		}
		if g.path[0].leadsTo(element) {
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

// conditional prefers the other branch where that has what is wanted, as with a flag that turns a block on.
func (t *tracer) conditional(e *hclsyntax.ConditionalExpr, g goal) {
	condition, _ := g.in.attempt(e.Condition)
	if !isSet(condition) {
		t.follow(e.TrueResult, nil, g)
		t.follow(e.FalseResult, nil, g)
		return
	}
	holds := textOf(condition) == "true"
	taken, other := e.FalseResult, e.TrueResult
	if holds {
		taken, other = other, taken
	}
	instead, _ := g.in.attempt(other)
	current, _ := g.in.attempt(taken)
	switch {
	case len(g.path) == 0 && instead.IsWhollyKnown() && value.Equal(toValue(instead), g.want):
		t.turn(e.Condition, g.in, !holds)
	case g.isRemoval() && lengthOf(current) == 1 && lengthOf(instead) == 0:
		t.turn(e.Condition, g.in, !holds)
		return
	case len(g.path) == 1 && g.path[0].IsNew && lengthOf(current) == 0:
		t.onlyElement(other, g)
		t.turn(e.Condition, g.in, !holds)
		return
	case len(g.path) == 0 && current.IsNull(): // as in x == "" ? null : x
		t.follow(other, nil, g)
	}
	t.follow(taken, nil, g)
}

// onlyElement is for a branch such as [var.settings], which is taken once that has a value.
func (t *tracer) onlyElement(branch hclsyntax.Expression, g goal) {
	tuple, isTuple := branch.(*hclsyntax.TupleConsExpr)
	switch {
	case !isTuple:
		t.follow(branch, nil, g)
	case len(tuple.Exprs) == 1 && len(tuple.Exprs[0].Variables()) > 0:
		t.follow(tuple.Exprs[0], nil, g.inside())
	}
}

// turn finds the sites at which a condition can be made to hold, or not to.
func (t *tracer) turn(condition hclsyntax.Expression, in *scope, holds bool) {
	switch e := condition.(type) {
	case *hclsyntax.ParenthesesExpr:
		t.turn(e.Expression, in, holds)
	case *hclsyntax.UnaryOpExpr:
		t.turn(e.Val, in, !holds)
	case *hclsyntax.BinaryOpExpr:
		t.turnOperation(e, in, holds)
	default:
		if call, isCall := e.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "can" && len(call.Args) == 1 {
			t.empty(call.Args[0], in, value.Value{}, !holds)
			return
		}
		t.followExcept(condition, goal{in: in, want: value.NewBool(holds)}, isComputed)
	}
}

// isComputed picks the sites in a condition at which a constant would leave a branch that is never taken.
func isComputed(site Site) bool { return site.Expr != nil && len(site.Expr.Variables()) > 0 }

// turnOperation knows only the comparisons that ask whether something is set. Any other, such as with an
// environment's name, is no switch.
func (t *tracer) turnOperation(e *hclsyntax.BinaryOpExpr, in *scope, holds bool) {
	if e.Op == hclsyntax.OpLogicalAnd || e.Op == hclsyntax.OpLogicalOr {
		t.turn(e.LHS, in, holds)
		t.turn(e.RHS, in, holds)
		return
	}
	subject, other := e.LHS, e.RHS
	if len(subject.Variables()) == 0 {
		subject, other = other, subject
	}
	compared, _ := in.attempt(other)
	bound, mustBeEqual := toValue(compared), holds == (e.Op == hclsyntax.OpEqual)
	switch {
	case bound.Kind() == value.Bool:
		t.turn(subject, in, bound.True() == mustBeEqual)
	case bound.Kind() == value.Null:
		t.empty(subject, in, value.Value{}, mustBeEqual)
	case bound.IsEmpty():
		t.empty(subject, in, bound, mustBeEqual)
	}
}

// empty finds the sites at which a value can be made empty. What else it should be, a condition does not tell.
func (t *tracer) empty(subject hclsyntax.Expression, in *scope, want value.Value, mustBeEmpty bool) {
	if !mustBeEmpty {
		return
	}
	if call, isCall := subject.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "length" && len(call.Args) == 1 {
		subject, want = call.Args[0], value.NewList()
	}
	t.followExcept(subject, goal{in: in, want: want}, func(site Site) bool { return site.Expr == subject })
}

// template follows a part of a string if the rest of it can stay, as for the number in "${var.memory}Mi".
func (t *tracer) template(e *hclsyntax.TemplateExpr, g goal) {
	if len(g.path) > 0 || g.want.Kind() != value.String {
		return
	}
	texts := make([]string, len(e.Parts))
	for i, part := range e.Parts {
		found, _ := g.in.attempt(part)
		texts[i] = textOf(found)
	}
	var inText []Site
	for i, part := range slices.Backward(e.Parts) {
		rest, hasStart := strings.CutPrefix(g.want.Text(), strings.Join(texts[:i], ""))
		middle, hasEnd := strings.CutSuffix(rest, strings.Join(texts[i+1:], ""))
		_, isText := part.(*hclsyntax.LiteralValueExpr)
		switch {
		case !hasStart || !hasEnd || len(e.Parts) == 1:
		case isText:
			inText = append(inText, Site{Expr: part, Want: value.NewString(middle), IsInString: true})
		case middle != "" && hasAsManyWords(texts[i], middle):
			isThePart := func(site Site) bool { return site.Expr == part }
			t.followExcept(part, goal{in: g.in, want: value.NewString(middle)}, isThePart)
		}
	}
	for _, site := range inText {
		t.add(site, g)
	}
}

// hasAsManyWords keeps a part from swallowing text that was put beside it: "prod" must not become "prod, old".
func hasAsManyWords(old, changed string) bool {
	return old == "" || strings.Count(old, " ") == strings.Count(changed, " ")
}

// loop finds the round of a for expression that made the goal's element.
func (t *tracer) loop(e *hclsyntax.ForExpr, g goal) {
	if len(g.path) == 0 || e.Group {
		return
	}
	if g.path[0].IsNew {
		t.newRound(e, g)
		return
	}
	collection, _ := g.in.attempt(e.CollExpr)
	elements, _ := elementsOf(collection)
	made := 0
	for _, element := range elements {
		from := drawn{collection: e.CollExpr, in: g.in, element: element}
		round := g.in.bind(e.ValVar, element.Value, from)
		from.isKey = true
		round = round.bind(e.KeyVar, element.Key, from)
		if e.CondExpr != nil {
			holds, _ := round.attempt(e.CondExpr)
			if textOf(holds) != "true" {
				continue
			}
		}
		result := Step{Key: cty.NumberIntVal(int64(made))}
		made++
		if e.KeyExpr != nil {
			result.Key, _ = round.attempt(e.KeyExpr)
		}
		if g.path[0].ByValue {
			result.Value, _ = round.attempt(e.ValExpr)
		}
		switch {
		case !g.path[0].leadsTo(result):
			continue
		case g.isRemoval():
			t.follow(e.CollExpr, nil, goal{in: g.in, path: []Step{element}})
		default:
			t.follow(e.ValExpr, nil, g.inside().within(round))
		}
		return
	}
}

// newRound works out the element from which a for expression would make the wanted one.
func (t *tracer) newRound(e *hclsyntax.ForExpr, g goal) {
	k := &sketch{key: g.path[0].name()}
	round := g.in.bind(e.ValVar, cty.DynamicVal, drawn{sketch: k})
	round = round.bind(e.KeyVar, cty.DynamicVal, drawn{sketch: k, isKey: true})
	aside := tracer{Evaluation: t.Evaluation}
	if object, ok := e.ValExpr.(*hclsyntax.ObjectConsExpr); ok {
		for _, member := range g.want.Members() {
			aside.object(object, goal{round, []Step{Named(member.Name)}, member.Value})
		}
	} else {
		aside.follow(e.ValExpr, nil, goal{in: round, want: g.want})
	}
	if e.KeyExpr != nil && k.key != "" {
		aside.follow(e.KeyExpr, nil, goal{in: round, want: value.NewString(k.key)})
	}
	t.follow(e.CollExpr, nil, k.goal(g.in))
}
