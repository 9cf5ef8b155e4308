package tfconfig

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Only plain literals are evaluated: a few nested for expressions, or 1e999999999 in a template, take any memory.

// constant returns the text of a plain string or number, or "".
func constant(expression hcl.Expression) string {
	switch e := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		return text(e.Val)
	case *hclsyntax.ParenthesesExpr:
		return constant(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return constant(e.Wrapped)
	case *hclsyntax.ObjectConsKeyExpr:
		name := hcl.ExprAsKeyword(e)
		if name != "" && !e.ForceNonLiteral {
			return name
		}
		return constant(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		var whole strings.Builder
		for _, part := range e.Parts {
			piece := constant(part)
			if piece == "" {
				return ""
			}
			whole.WriteString(piece)
		}
		return whole.String()
	case hclsyntax.Expression:
		return ""
	}
	v, _ := expression.Value(nil) // JSON, whose templates stay text without a context
	if isTemplate(text(v)) {
		return ""
	}
	return text(v)
}

func isTemplate(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "%{")
}

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// EscapeTemplate returns the template that stands for a plain text, as in a heredoc or in JSON code.
func EscapeTemplate(text string) string { return templateEscaper.Replace(text) }

func text(v cty.Value) string {
	const maxBits = 512
	switch {
	case !v.IsKnown() || v.IsNull():
		return ""
	case v.Type() == cty.String:
		return v.AsString()
	case v.Type() != cty.Number:
		return ""
	}
	number := v.AsBigFloat()
	exponent := number.MantExp(nil)
	if exponent > maxBits || exponent < -maxBits {
		return ""
	}
	return number.Text('f', -1)
}

// mayBeNull reports whether an expression is null, or takes evaluating to tell.
func mayBeNull(expression hcl.Expression) bool {
	switch e := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.Val.IsNull()
	case *hclsyntax.ParenthesesExpr:
		return mayBeNull(e.Expression)
	case *hclsyntax.TemplateExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr,
		*hclsyntax.UnaryOpExpr, *hclsyntax.BinaryOpExpr:
		return len(e.Variables()) > 0
	case hclsyntax.Expression:
		return true
	}
	v, problems := expression.Value(nil) // JSON
	return problems.HasErrors() || v.IsNull() || isTemplate(text(v))
}
