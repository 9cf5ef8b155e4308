package eval

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// analysis is what an expression names. It is the same for every instance, so it is made once.
type analysis struct {
	references []hcl.Traversal
	roots      []referenceRoot
	calls      []string
}

// referenceRoot has the references that start with one name. For module.a.b, its members are {"a": ["b"]}.
// Where a reference ends early, the name is "".
type referenceRoot struct {
	name    string
	members map[string][]string
}

// analyzing guards the changes that an analysis makes to an expression, which several evaluations may share.
var analyzing sync.Mutex

func (e *Evaluation) analyze(expression hclsyntax.Expression) *analysis {
	if known := e.analyses[expression]; known != nil {
		return known
	}
	analyzing.Lock()
	defer analyzing.Unlock()
	found := &analysis{references: expression.Variables()}
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		limit(node)
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			found.calls = append(found.calls, call.Name)
		}
		return nil
	})
	for _, reference := range found.references {
		found.add(reference)
	}
	e.analyses[expression] = found
	return found
}

func (a *analysis) add(reference hcl.Traversal) {
	i := slices.IndexFunc(a.roots, func(root referenceRoot) bool { return root.name == reference.RootName() })
	if i < 0 {
		i = len(a.roots)
		a.roots = append(a.roots, referenceRoot{name: reference.RootName(), members: map[string][]string{}})
	}
	member, below := nameAt(reference, 1), ""
	for _, step := range reference[min(2, len(reference)):] { // past an instance's key
		if attribute, ok := step.(hcl.TraverseAttr); ok {
			below = attribute.Name
			break
		}
	}
	if reference.RootName() == "module" && len(reference) > 2 && nameAt(reference, 2) != below {
		below = "" // a name in brackets may be a key or an output
	}
	members := a.roots[i].members
	if !slices.Contains(members[member], below) {
		members[member] = append(members[member], below)
	}
}

// nameAt returns the name at a step of a reference, or "".
func nameAt(reference hcl.Traversal, i int) string {
	if i >= len(reference) {
		return ""
	}
	key := keyOf(reference[i])
	if key.Type() == cty.String {
		return key.AsString()
	}
	return ""
}

func keyOf(step hcl.Traverser) cty.Value {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return cty.StringVal(step.Name)
	case hcl.TraverseAttr:
		return cty.StringVal(step.Name)
	case hcl.TraverseIndex:
		return step.Key
	default:
		return cty.DynamicVal
	}
}

// argumentOf returns the one argument of an expression that is a call of a function.
func argumentOf(function string, expression hclsyntax.Expression) (_ hclsyntax.Expression, isItsCall bool) {
	call, isCall := expression.(*hclsyntax.FunctionCallExpr)
	if !isCall || call.Name != function || len(call.Args) != 1 {
		return nil, false
	}
	return call.Args[0], true
}
