package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
)

// conditional prefers the other branch where that has what is wanted, as with a flag that turns a block on.
func (t *tracer) conditional(e *hclsyntax.ConditionalExpr, q query) {
	condition, _ := q.in.attempt(e.Condition)
	if !isSet(condition) {
		t.follow(e.TrueResult, nil, q)
		t.follow(e.FalseResult, nil, q)
		return
	}
	holds := textOf(condition) == "true"
	taken, other := e.FalseResult, e.TrueResult
	if holds {
		taken, other = other, taken
	}
	instead, _ := q.in.attempt(other)
	current, _ := q.in.attempt(taken)
	switch {
	case len(q.path) == 0 && instead.IsWhollyKnown() && value.Equal(toValue(instead), q.want):
		t.flip(e.Condition, q.in, !holds)
	case q.isRemoval() && lengthOf(current) == 1 && lengthOf(instead) == 0:
		t.flip(e.Condition, q.in, !holds)
		return
	case len(q.path) == 1 && q.path[0].IsNew && lengthOf(current) == 0:
		t.onlyElement(other, q)
		t.flip(e.Condition, q.in, !holds)
		return
	case len(q.path) == 0 && current.IsNull(): // as in x == "" ? null : x
		t.follow(other, nil, q)
	}
	t.follow(taken, nil, q)
}

// onlyElement is for a branch such as [var.settings], which is taken once that has a value.
func (t *tracer) onlyElement(branch hclsyntax.Expression, q query) {
	tuple, isTuple := branch.(*hclsyntax.TupleConsExpr)
	switch {
	case !isTuple:
		t.follow(branch, nil, q)
	case len(tuple.Exprs) == 1 && len(tuple.Exprs[0].Variables()) > 0:
		t.follow(tuple.Exprs[0], nil, q.inside())
	}
}

// flip finds the origins at which a condition can be made to hold, or not to.
func (t *tracer) flip(condition hclsyntax.Expression, in *scope, holds bool) {
	switch e := condition.(type) {
	case *hclsyntax.ParenthesesExpr:
		t.flip(e.Expression, in, holds)
	case *hclsyntax.UnaryOpExpr:
		t.flip(e.Val, in, !holds)
	case *hclsyntax.BinaryOpExpr:
		t.flipOperation(e, in, holds)
	default:
		if tried, isCan := argumentOf("can", e); isCan {
			t.empty(tried, in, value.Value{}, !holds)
			return
		}
		t.followExcept(condition, query{in: in, want: value.NewBool(holds)}, isComputed)
	}
}

// isComputed picks the origins in a condition at which a constant would leave a branch that is never taken.
func isComputed(origin Origin) bool { return origin.Expr != nil && len(origin.Expr.Variables()) > 0 }

// flipOperation knows only the comparisons that ask whether something is set. Any other, such as with an
// environment's name, is no switch.
func (t *tracer) flipOperation(e *hclsyntax.BinaryOpExpr, in *scope, holds bool) {
	if e.Op == hclsyntax.OpLogicalAnd || e.Op == hclsyntax.OpLogicalOr {
		for _, operand := range []hclsyntax.Expression{e.LHS, e.RHS} {
			if len(operand.Variables()) > 0 {
				t.flip(operand, in, holds)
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
		t.flip(subject, in, bound.True() == mustBeEqual)
	case bound.Kind() == value.Null:
		t.empty(subject, in, value.Value{}, mustBeEqual)
	case bound.IsEmpty():
		t.empty(subject, in, bound, mustBeEqual)
	}
}

// empty finds the origins at which a value can be made empty. What else it should be, a condition does not tell.
func (t *tracer) empty(subject hclsyntax.Expression, in *scope, want value.Value, mustBeEmpty bool) {
	if !mustBeEmpty {
		return
	}
	if list, isLength := argumentOf("length", subject); isLength {
		subject, want = list, value.NewList()
	}
	t.followExcept(subject, query{in: in, want: want}, func(origin Origin) bool { return origin.Expr == subject })
}
