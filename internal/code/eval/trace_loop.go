package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// rounds are those of a for expression that make an element.
type rounds struct {
	all   []round
	byKey map[string]int
}

type round struct {
	scope *scope
	// element is the one of the collection that the round is for.
	element Step
}

// roundsOf is worked out once, however many values are traced through the expression.
func (s *scope) roundsOf(e *hclsyntax.ForExpr) *rounds {
	m, key := s.module, expressionIn{s, e}
	if m.loops[key] != nil {
		return m.loops[key]
	}
	found := &rounds{byKey: map[string]int{}}
	collection, _ := s.attempt(e.CollExpr)
	elements, _ := elementsOf(collection)
	for _, element := range elements {
		from := boundElement{collection: e.CollExpr, in: s, element: element}
		inside := s.bind(e.ValVar, element.Value, from)
		from.isKey = true
		inside = inside.bind(e.KeyVar, element.Key, from)
		if e.CondExpr != nil {
			if holds, _ := inside.attempt(e.CondExpr); textOf(holds) != "true" {
				continue
			}
		}
		made := cty.NumberIntVal(int64(len(found.all)))
		if e.KeyExpr != nil {
			made, _ = inside.attempt(e.KeyExpr)
		}
		found.byKey[textOf(made)] = len(found.all)
		found.all = append(found.all, round{inside, element})
	}
	m.loops[key] = found
	return found
}

// roundFor returns the round that made the element which a step leads to.
func (s *scope) roundFor(e *hclsyntax.ForExpr, step Step) (round, bool) {
	made := s.roundsOf(e)
	if !step.ByValue {
		if i, has := made.byKey[step.name()]; has {
			return made.all[i], true
		}
		return round{}, false
	}
	index := s.indexed(e, func() (items []cty.Value) {
		for _, one := range made.all {
			item, _ := one.scope.attempt(e.ValExpr)
			items = append(items, item)
		}
		return items
	})
	if found := index.find(step.Value); len(found) > 0 {
		return made.all[found[0]], true
	}
	return round{}, false
}

// loop follows the round of a for expression that made the query's element.
func (t *tracer) loop(e *hclsyntax.ForExpr, q query) {
	if len(q.path) == 0 || e.Group {
		return
	}
	if q.path[0].IsNew {
		t.newRound(e, q)
		return
	}
	found, has := q.in.roundFor(e, q.path[0])
	switch {
	case !has:
	case q.isRemoval(), onlyItemOf(e.ValExpr) != nil && q.inside().isRemoval():
		t.follow(e.CollExpr, nil, query{in: q.in, path: []Step{found.element}})
	default:
		t.follow(e.ValExpr, nil, q.inside().within(found.scope))
	}
}

// newRound works out the element from which a for expression would make the wanted one.
func (t *tracer) newRound(e *hclsyntax.ForExpr, q query) {
	n := new(newElement)
	round := q.in.bind(e.ValVar, cty.DynamicVal, boundElement{newElement: n})
	round = round.bind(e.KeyVar, cty.DynamicVal, boundElement{newElement: n, isKey: true})
	aside, inside := tracer{Evaluation: t.Evaluation, newKey: t.newKey}, q.inside().within(round)
	made := e.ValExpr
	if item := onlyItemOf(made); item != nil && len(inside.path) == 0 && q.want.Kind() != value.List {
		made = item // which is about to be flattened
	}
	var members []value.Member // of a whole object, which are traced one by one
	if len(inside.path) == 0 {
		members = q.want.Members()
	}
	if len(members) == 0 {
		aside.follow(made, nil, inside)
	}
	for _, member := range members {
		if round.contradicts(made, member) {
			return
		}
		aside.follow(made, nil, query{round, []Step{Named(member.Name)}, member.Value})
	}
	key := q.path[0].name()
	switch {
	case e.KeyExpr != nil && key != "":
		aside.follow(e.KeyExpr, nil, query{in: round, want: value.NewString(key)})
		n.key = cmp.Or(n.key, key)
	case n.key == "" && !n.element.Exists():
		return
	}
	t.followNew(e.CollExpr, q.in, n)
}

// onlyItemOf returns the item of a list that is written out with one, or nil.
func onlyItemOf(list hclsyntax.Expression) hclsyntax.Expression {
	if tuple, isTuple := list.(*hclsyntax.TupleConsExpr); isTuple && len(tuple.Exprs) == 1 {
		return tuple.Exprs[0]
	}
	return nil
}

// contradicts reports whether an object that a round makes has a fixed text where another is wanted, as when the
// round is in the list of another role.
func (s *scope) contradicts(made hclsyntax.Expression, wanted value.Member) bool {
	if call, isCall := made.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "merge" && len(call.Args) > 0 {
		made = call.Args[len(call.Args)-1]
	}
	object, _ := s.attempt(made)
	found, _ := child(object, Named(wanted.Name))
	if !isSet(found) || unmarked(found).Type() != cty.String || wanted.Value.Kind() != value.String {
		return false
	}
	return !namesSame(textOf(found), wanted.Value.Text())
}
