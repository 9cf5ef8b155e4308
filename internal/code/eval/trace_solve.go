package eval

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// Simple arithmetic and templates are solved for their input, so that "days * 86400" stays as it is.

// input follows an operand to what gives it its value. A constant in its own place would say nothing.
func (t *tracer) input(operand hclsyntax.Expression, in *scope, want value.Value) {
	t.followExcept(operand, query{in: in, want: want}, func(origin Origin) bool { return origin.Expr == operand })
}

func (t *tracer) arithmetic(e *hclsyntax.BinaryOpExpr, q query) {
	left, _ := q.in.attempt(e.LHS)
	right, _ := q.in.attempt(e.RHS)
	a, b, want := numberIn(toValue(left)), numberIn(toValue(right)), numberIn(q.want)
	if len(q.path) > 0 || a == cty.NilVal || b == cty.NilVal || want == cty.NilVal {
		return
	}
	operand, current, solved := e.RHS, b, solveForRight(e.Op, a, want)
	if isLikelierInput(e.LHS, e.RHS, a, b) {
		operand, current, solved = e.LHS, a, solveForLeft(e.Op, b, want)
	}
	if solved == cty.NilVal {
		return
	}
	// A count of days or of nodes is no place for a fraction.
	if solved.AsBigFloat().IsInt() || !current.AsBigFloat().IsInt() {
		t.input(operand, q.in, toValue(solved))
	}
}

func numberIn(v value.Value) cty.Value {
	number, isNumber := value.ParseNumber(v.Text())
	if !isNumber || !ToCty(number).IsKnown() {
		return cty.NilVal
	}
	return ToCty(number)
}

// isLikelierInput tells an input from a constant, even a named one such as local.seconds_per_day.
func isLikelierInput(operand, other hclsyntax.Expression, a, b cty.Value) bool {
	rank := func(expression hclsyntax.Expression) int {
		references := expression.Variables()
		if slices.ContainsFunc(references, func(r hcl.Traversal) bool { return r.RootName() != "local" }) {
			return 2
		}
		return min(len(references), 1)
	}
	if rank(operand) != rank(other) {
		return rank(operand) > rank(other)
	}
	return a.Absolute().LessThanOrEqualTo(b.Absolute()).True()
}

func solveForLeft(operation *hclsyntax.Operation, right, want cty.Value) cty.Value {
	switch operation {
	case hclsyntax.OpAdd:
		return want.Subtract(right)
	case hclsyntax.OpSubtract:
		return want.Add(right)
	case hclsyntax.OpMultiply:
		return quotient(want, right)
	case hclsyntax.OpDivide:
		return rounded(want.Multiply(right))
	default:
		return cty.NilVal
	}
}

func solveForRight(operation *hclsyntax.Operation, left, want cty.Value) cty.Value {
	switch operation {
	case hclsyntax.OpSubtract:
		return left.Subtract(want)
	case hclsyntax.OpDivide:
		return quotient(left, want)
	default:
		return solveForLeft(operation, left, want)
	}
}

func quotient(a, b cty.Value) cty.Value {
	if b.AsBigFloat().Sign() == 0 {
		return cty.NilVal
	}
	return rounded(a.Divide(b))
}

// rounded drops what binary fractions leave over, as in 0.07 * 100.
func rounded(number cty.Value) cty.Value { return numberIn(toValue(number)) }

// template follows a part of a string if the rest of it can stay, as for the number in "${var.memory}Mi".
func (t *tracer) template(e *hclsyntax.TemplateExpr, q query) {
	if len(q.path) > 0 || q.want.Kind() != value.String || len(e.Parts) == 1 {
		return
	}
	for _, part := range t.solveParts(e.Parts, q) {
		t.add(Origin{Expr: part.expression, Want: value.NewString(part.text), IsInString: true}, q)
	}
}

// plainText is what a part of a string that is no interpolation would have to say.
type plainText struct {
	expression hclsyntax.Expression
	text       string
}

// solveParts follows each interpolation that alone can make the wanted string, and returns the plain parts that can.
func (t *tracer) solveParts(parts []hclsyntax.Expression, q query) []plainText {
	if t.solveUnknownParts(parts, q) {
		return nil
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		found, _ := q.in.attempt(part)
		texts[i] = textOf(found)
	}
	var plain []plainText
	for i, part := range slices.Backward(parts) {
		rest, hasStart := strings.CutPrefix(q.want.Text(), strings.Join(texts[:i], ""))
		middle, hasEnd := strings.CutSuffix(rest, strings.Join(texts[i+1:], ""))
		_, isText := part.(*hclsyntax.LiteralValueExpr)
		switch {
		case !hasStart || !hasEnd:
		case isText:
			plain = append(plain, plainText{part, middle})
		case middle != "" && hasAsManyWords(texts[i], middle):
			t.input(part, q.in, value.NewString(middle))
		}
	}
	return plain
}

// hasAsManyWords keeps a part from swallowing text that was put beside it: "prod" must not become "prod, old".
func hasAsManyWords(old, changed string) bool {
	return old == "" || strings.Count(old, " ") == strings.Count(changed, " ")
}

var plainVerb = regexp.MustCompile(`%[sdv]`)

// formatted takes a format whose verbs are all plain for a template.
func (t *tracer) formatted(e *hclsyntax.FunctionCallExpr, q query) {
	format, _ := q.in.attempt(e.Args[0])
	texts := plainVerb.Split(textOf(format), -1)
	if len(q.path) > 0 || len(texts) != len(e.Args) || e.ExpandFinal {
		return
	}
	var parts []hclsyntax.Expression
	for i, text := range texts {
		if i > 0 {
			parts = append(parts, e.Args[i])
		}
		parts = append(parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)})
	}
	t.solveParts(parts, q)
}

// joined follows the list that a string is made of.
func (t *tracer) joined(e *hclsyntax.FunctionCallExpr, q query) {
	separator, _ := q.in.attempt(e.Args[0])
	if len(q.path) > 0 || len(e.Args) != 2 || q.want.Text() == "" {
		return
	}
	if t.solveUnknownParts(q.in.partsOfJoin(e.Args[0], e.Args[1]), q) || textOf(separator) == "" {
		return
	}
	var items []value.Value
	for item := range strings.SplitSeq(q.want.Text(), textOf(separator)) {
		items = append(items, value.NewString(item))
	}
	list, isWrittenOut := e.Args[1].(*hclsyntax.TupleConsExpr)
	if !isWrittenOut || len(list.Exprs) != len(items) {
		t.followExcept(e.Args[1], query{in: q.in, want: value.NewList(items...)}, isComputed)
		return
	}
	for i, item := range list.Exprs {
		if current, _ := q.in.attempt(item); textOf(current) != items[i].Text() {
			t.followExcept(item, query{in: q.in, want: items[i]}, isComputed)
		}
	}
}
