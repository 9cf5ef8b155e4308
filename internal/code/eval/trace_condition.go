package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
)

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
		for _, operand := range []hclsyntax.Expression{e.LHS, e.RHS} {
			if len(operand.Variables()) > 0 {
				t.turn(operand, in, holds)
			}
		}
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
