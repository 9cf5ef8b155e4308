package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

// addressIn returns an address that is written as a reference, or "".
func addressIn(expression hclsyntax.Expression) string {
	traversal, _ := hcl.AbsTraversalForExpr(tfconfig.Unquoted(expression))
	return spell(traversal)
}

// address is addressIn for an address whose keys are expressions.
func (s *scope) address(expression hclsyntax.Expression) string {
	switch e := expression.(type) {
	case *hclsyntax.IndexExpr:
		key := cty.DynamicVal
		if found, ok := s.attempt(e.Key); ok {
			key = found
		}
		return s.address(e.Collection) + suffixOf(key)
	case *hclsyntax.RelativeTraversalExpr:
		return s.address(e.Source) + spell(e.Traversal)
	default:
		return addressIn(expression)
	}
}

func spell(traversal hcl.Traversal) string {
	var address strings.Builder
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			address.WriteString(step.Name)
		case hcl.TraverseAttr:
			address.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			address.WriteString(suffixOf(step.Key))
		}
	}
	return address.String()
}

func suffixOf(key cty.Value) string { return tfstate.KeySuffix(toValue(key)) }

// IsWithin reports whether an address is that of a block or a call, of an instance of it, or of something inside.
func IsWithin(address, outer string) bool {
	rest, ok := strings.CutPrefix(address, outer)
	endsAtAStep := rest == "" || rest[0] == '.' || rest[0] == '['
	return ok && endsAtAStep
}

// endOfCall returns the length of `module.NAME[KEY].` at the start of an address. A key may hold dots.
func endOfCall(address string) int {
	isQuoted := false
	for i := len("module."); i < len(address); i++ {
		switch {
		case address[i] == '\\':
			i++
		case address[i] == '"':
			isQuoted = !isQuoted
		case address[i] == '.' && !isQuoted:
			return i + 1
		}
	}
	return len(address)
}
