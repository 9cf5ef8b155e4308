package eval

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A few lines of code can ask for any amount of time and memory, and HCL sets no limit.
const (
	// The rounds of for expressions, in one expression and in all.
	maxRounds, maxRoundsInAll = 100_000, 3_000_000
	// maxInstances counts the instances of resources and modules, and the items of dynamic blocks.
	maxInstances = 300_000
	// maxChain is the longest chain of references from one named value to the next.
	maxChain = 5000
	// maxWeight is the most parts that a value may have. A string weighs one for each bytesPerPart.
	maxWeight, bytesPerPart = 1 << 18, 64
	maxTextLength           = maxWeight * bytesPerPart
	maxExponent             = 4096

	tooLarge = "The expansion is too large"
)

// budget is what one evaluation has spent.
type budget struct {
	rounds, roundsInAll, instances, chain int
	hasRefused                            bool
}

func (b *budget) startExpression() { b.rounds = 0 }

func (b *budget) isSpent() bool {
	loopsPastTotal := b.rounds > 0 && b.roundsInAll > maxRoundsInAll // an expression with no loop costs nothing
	return b.rounds > maxRounds || loopsPastTotal
}

func (b *budget) spend(rounds int) {
	b.rounds += rounds
	b.roundsInAll += min(rounds, maxRounds)
}

// admits counts instances in, if there is room for them.
func (b *budget) admits(instances int) bool {
	if instances > maxInstances-b.instances {
		return false
	}
	b.instances += instances
	return true
}

func (b *budget) enter() bool {
	if b.chain >= maxChain {
		return false
	}
	b.chain++
	return true
}

func (b *budget) leave() { b.chain-- }

// budgetName is the variable through which a metered expression finds its budget. No code can spell it.
const budgetName = "the budget"

var budgetType = cty.Capsule("budget", reflect.TypeFor[budget]())

// metered is the collection of a for expression, which pays for the rounds before they start.
type metered struct{ *hclsyntax.ParenthesesExpr }

// Value implements hcl.Expression.
func (m *metered) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	root := context
	for root != nil && root.Parent() != nil {
		root = root.Parent()
	}
	refusal := hcl.Diagnostics{{Severity: hcl.DiagError, Summary: tooLarge}}
	if root == nil {
		return cty.DynamicVal, refusal
	}
	b := root.Variables[budgetName].EncapsulatedValue().(*budget)
	if b.isSpent() {
		return cty.DynamicVal, refusal
	}
	collection, problems := m.Expression.Value(context)
	b.spend(lengthOf(unmarked(collection)))
	if _, isBuiltHere := m.Expression.(*hclsyntax.TupleConsExpr); isBuiltHere && isHuge(collection) {
		b.spend(maxRounds + 1)
	}
	if b.isSpent() {
		return cty.DynamicVal, refusal
	}
	return collection, problems
}

// limit changes a node of an expression so that it stays within the limits. It changes none twice.
func limit(node hclsyntax.Node) {
	switch node := node.(type) {
	case *hclsyntax.ForExpr:
		if _, isDone := node.CollExpr.(*metered); !isDone {
			collection := &hclsyntax.ParenthesesExpr{Expression: node.CollExpr, SrcRange: node.CollExpr.Range()}
			node.CollExpr = &metered{collection}
		}
	case *hclsyntax.LiteralValueExpr:
		if node.Val.Type() == cty.Number && isHuge(node.Val) { // 1e999999999 is short only until it is spelled out
			node.Val = cty.UnknownVal(cty.Number)
		}
	}
}

func isHuge(v cty.Value) bool { return weigh(v, maxWeight) < 0 }

// weigh returns what is left of an allowance after a value. It stops once that is below zero.
func weigh(v cty.Value, left int) int {
	v = unmarked(v)
	switch {
	case !isSet(v):
	case v.Type() == cty.String:
		left -= len(v.AsString()) / bytesPerPart
	case v.Type() == cty.Number:
		exponent := v.AsBigFloat().MantExp(nil)
		if exponent > maxExponent || exponent < -maxExponent {
			return -1
		}
	case v.Type().IsObjectType():
		for name := range v.Type().AttributeTypes() {
			if left >= 0 {
				left = weigh(v.GetAttr(name), left)
			}
		}
	case v.CanIterateElements():
		for elements := v.ElementIterator(); left >= 0 && elements.Next(); {
			_, element := elements.Element()
			left = weigh(element, left)
		}
	}
	return left - 1
}
