package eval

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
)

// While an element is only supposed, all that is made of it is unknown. These solve for such unknowns.

// namesSame allows for a resource's name on one side, and a link to it on the other.
func namesSame(a, b string) bool {
	if a == "" || b == "" {
		return a == b
	}
	return resource.LastSegment(a) == resource.LastSegment(b)
}

// pickedByNew is for a collection's element whose key depends on the new element. If one of them has the wanted
// value, the key must be its key. Otherwise the collection is the one that grows, as in names[count.index].
func (t *tracer) pickedByNew(collection, key hclsyntax.Expression, q query) {
	if reference, isReference := key.(*hclsyntax.ScopeTraversalExpr); isReference {
		bound, name := q.in.binding(reference.Traversal.RootName()), spell(reference.Traversal)
		if bound != nil && bound.from.newElement != nil && q.in.growsBy(collection, name, bound.from, q) {
			bound.from.newElement.note(false, q.path, q.want)
			bound.from.newElement.pickedFrom = &expressionIn{q.in, collection}
			return
		}
	}
	if found, has := q.in.elementWith(collection, q); has && len(key.Variables()) > 0 {
		t.input(key, q.in, toValue(found.Key))
	}
}

// growsBy reports whether a collection is to gain the new element whose key or index picks from it.
// One of resources or modules that has the wanted value already is not.
func (s *scope) growsBy(collection hclsyntax.Expression, key string, from boundElement, q query) bool {
	if key == "count.index" {
		return true
	}
	if !from.isKey && key != "each.key" {
		return false
	}
	address := addressIn(collection)
	isOfInstances := strings.HasPrefix(address, "google_") || strings.HasPrefix(address, "module.")
	_, has := s.elementWith(collection, q)
	return !has || !isOfInstances
}

func (s *scope) elementWith(collection hclsyntax.Expression, q query) (Step, bool) {
	whole, _ := s.attempt(collection)
	elements, _ := elementsOf(whole)
	i := slices.IndexFunc(elements, func(element Step) bool {
		found, has := descendant(element.Value, q.path)
		return has && q.want.Text() != "" && namesSame(textOf(found), q.want.Text())
	})
	if i < 0 {
		return Step{}, false
	}
	return elements[i], true
}

// newKeyOf is for a map whose keys are to gain one.
func (t *tracer) newKeyOf(mapping hclsyntax.Expression, q query) {
	if len(q.path) == 1 && q.path[0].IsNew && q.want.Kind() == value.String {
		t.followNew(mapping, q.in, &newElement{key: q.want.Text(), element: value.NewObject()})
	}
}

// newFactor is for a setproduct that is to gain a pair, whose parts are named by their positions.
func (t *tracer) newFactor(e *hclsyntax.FunctionCallExpr, q query) {
	if len(q.path) != 1 || !q.path[0].IsNew {
		return
	}
	for i, factor := range e.Args {
		want := q.want.Get(strconv.Itoa(i))
		items, _ := q.in.attempt(factor)
		if _, has := child(items, Holding(want)); want.Exists() && !has {
			t.follow(factor, nil, query{q.in, []Step{NewItem()}, want})
		}
	}
}

// solveUnknownParts shares a wanted string out among the unknown parts of a template. It reports whether there are
// any, and the string fits.
func (t *tracer) solveUnknownParts(parts []hclsyntax.Expression, q query) bool {
	var unknown []hclsyntax.Expression
	pattern := "(?s)^"
	for _, part := range parts {
		if found, isValid := q.in.attempt(part); isValid && !found.IsKnown() {
			unknown, pattern = append(unknown, part), pattern+"(.+?)"
		} else {
			pattern += regexp.QuoteMeta(textOf(found))
		}
	}
	matcher, err := regexp.Compile(pattern + "$")
	if len(unknown) == 0 || err != nil {
		return false
	}
	texts := matcher.FindStringSubmatch(q.want.Text())
	for i := range max(len(texts)-1, 0) {
		t.input(unknown[i], q.in, value.NewString(texts[i+1]))
	}
	return texts != nil
}

// partsOfJoin returns a join of a list that is written out as the parts of a template.
func (s *scope) partsOfJoin(separator, list hclsyntax.Expression) []hclsyntax.Expression {
	inner, isCompact := argumentOf("compact", list)
	if isCompact {
		list = inner
	}
	tuple, isWrittenOut := list.(*hclsyntax.TupleConsExpr)
	if !isWrittenOut {
		return nil
	}
	var parts []hclsyntax.Expression
	for _, item := range tuple.Exprs {
		found, _ := s.attempt(item)
		isCompactedAway := isCompact && found != cty.NilVal && found.IsKnown() && textOf(found) == ""
		if !isCompactedAway {
			parts = append(parts, separator, item)
		}
	}
	return parts[min(1, len(parts)):]
}
