package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// rounds are those of a for expression that make an element.
type rounds struct {
	all   []round
	byKey map[string]int
	// byValue is filled in when it is first needed.
	byValue map[string]int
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

// find returns the round that made the element which a step leads to.
func (r *rounds) find(e *hclsyntax.ForExpr, step Step) (round, bool) {
	madeIn := func(one round) Step {
		made, _ := one.scope.attempt(e.ValExpr)
		return Step{Value: made}
	}
	i, has := r.byKey[step.name()]
	if step.ByValue {
		if r.byValue == nil {
			r.byValue = map[string]int{}
			for i, one := range slices.Backward(r.all) {
				r.byValue[toValue(madeIn(one).Value).String()] = i
			}
		}
		if i, has = r.byValue[toValue(step.Value).String()]; !has {
			i = slices.IndexFunc(r.all, func(one round) bool { return step.leadsTo(madeIn(one)) })
			has = i >= 0
		}
	}
	if !has {
		return round{}, false
	}
	return r.all[i], true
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
	found, has := q.in.roundsOf(e).find(e, q.path[0])
	switch {
	case !has:
	case q.isRemoval():
		t.follow(e.CollExpr, nil, query{in: q.in, path: []Step{found.element}})
	default:
		t.follow(e.ValExpr, nil, q.inside().within(found.scope))
	}
}

// newRound works out the element from which a for expression would make the wanted one.
func (t *tracer) newRound(e *hclsyntax.ForExpr, q query) {
	n := &newElement{key: q.path[0].name()}
	round := q.in.bind(e.ValVar, cty.DynamicVal, boundElement{newElement: n})
	round = round.bind(e.KeyVar, cty.DynamicVal, boundElement{newElement: n, isKey: true})
	aside := tracer{Evaluation: t.Evaluation}
	if object, ok := e.ValExpr.(*hclsyntax.ObjectConsExpr); ok {
		for _, member := range q.want.Members() {
			aside.object(object, query{round, []Step{Named(member.Name)}, member.Value})
		}
	} else {
		aside.follow(e.ValExpr, nil, query{in: round, want: q.want})
	}
	if e.KeyExpr != nil && n.key != "" {
		aside.follow(e.KeyExpr, nil, query{in: round, want: value.NewString(n.key)})
	}
	t.follow(e.CollExpr, nil, n.query(q.in))
}
