package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// describe says what went wrong in an expression. It leaves out HCL's detail, which can quote a value.
func describe(problem *hcl.Diagnostic, expression hclsyntax.Expression) string {
	extra, isOfCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](problem)
	if !isOfCall || problem.Subject == nil {
		return problem.Summary
	}
	text := "The call of " + extra.CalledFunctionName() + " fails"
	failed := lastCall(expression, func(call *hclsyntax.FunctionCallExpr) bool {
		return call.Name == extra.CalledFunctionName() && call.Range().Overlaps(*problem.Subject)
	})
	if failed == nil {
		return text
	}
	reading := lastCall(failed, func(call *hclsyntax.FunctionCallExpr) bool {
		takesAPath := strings.HasPrefix(call.Name, "file") || call.Name == "templatefile"
		return takesAPath && len(call.Args) > 0
	})
	if reading == nil {
		return text
	}
	name, _ := reading.Args[0].Value(problem.EvalContext)
	if name.IsMarked() || !isSet(name) || name.Type() != cty.String || strings.Contains(name.AsString(), "\n") {
		return text
	}
	return text + " on " + name.AsString()
}

// lastCall returns the innermost call that is wanted, or nil.
func lastCall(in hclsyntax.Expression, isWanted func(*hclsyntax.FunctionCallExpr) bool) *hclsyntax.FunctionCallExpr {
	var found *hclsyntax.FunctionCallExpr
	_ = hclsyntax.VisitAll(in, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && isWanted(call) {
			found = call
		}
		return nil
	})
	return found
}
