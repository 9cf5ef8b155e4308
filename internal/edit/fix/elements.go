package fix

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
)

// element is an argument of a body, an entry of an object, or an item of a tuple, which has no name.
type element struct {
	span
	name  string
	value hclsyntax.Expression
}

// elementsOf returns where the arguments, entries or items of a holder stand, in the file's order, with their values.
func elementsOf(holder hclsyntax.Node) []element {
	var elements []element
	switch holder := holder.(type) {
	case *hclsyntax.Body:
		for _, attribute := range holder.Attributes {
			if attribute.SrcRange.Filename == holder.SrcRange.Filename { // and not of an override
				elements = append(elements, element{spanOf(attribute.SrcRange), attribute.Name, attribute.Expr})
			}
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range holder.Items {
			at := spanOf(hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()))
			elements = append(elements, element{at, eval.Constant(item.KeyExpr).Text(), item.ValueExpr})
		}
	case *hclsyntax.TupleConsExpr:
		for _, item := range holder.Exprs {
			elements = append(elements, element{span: spanOf(item.Range()), value: item})
		}
	}
	slices.SortFunc(elements, func(a, b element) int { return cmp.Compare(a.start, b.start) })
	return elements
}

func positionOf(elements []element, name string) int {
	return slices.IndexFunc(elements, func(e element) bool { return e.name == name })
}

func allNamed(elements []element, name string) []element {
	return slices.DeleteFunc(slices.Clone(elements), func(e element) bool { return e.name != name })
}

// inOrderOf returns an object's members in the order that the models have them. Those that none has come last.
func inOrderOf(object value.Value, models []element) []value.Member {
	var order []element
	for _, model := range models {
		order = mergedOrder(order, elementsOf(model.value))
	}
	return sortedLike(object.Members(), order)
}

// mergedOrder puts each element that the order lacks right after the one that it follows in its own object.
func mergedOrder(order, elements []element) []element {
	at := 0
	for _, e := range elements {
		if known := positionOf(order, e.name); known >= 0 {
			at = known + 1
		} else {
			order, at = slices.Insert(order, at, e), at+1
		}
	}
	return order
}

func sortedLike(members []value.Member, order []element) []value.Member {
	rank := func(member value.Member) int {
		if position := positionOf(order, member.Name); position >= 0 {
			return position
		}
		return len(order)
	}
	return slices.SortedStableFunc(slices.Values(members), func(a, b value.Member) int {
		return cmp.Compare(rank(a), rank(b))
	})
}
