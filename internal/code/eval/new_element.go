package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// newElement is an element that a collection is to gain. It is found by tracing what the code makes of an element:
// whatever leads to the element's name says what the element must have there.
type newElement struct {
	key     string
	element value.Value
	// pickedFrom is the collection that has the element, if the key picks it from one. That may not be the one
	// which has the key.
	pickedFrom *expressionIn
	// beside has the origins of what the content takes from elsewhere than the element.
	beside []Origin
}

func (n *newElement) note(isKey bool, path []Step, want value.Value) {
	if isKey {
		n.key = want.Text()
		return
	}
	isInPair := len(path) > 0 && path[0].Key != cty.NilVal && path[0].Key.Type() == cty.Number
	if isInPair { // as newFactor reads it
		path = slices.Concat([]Step{Named(path[0].name())}, path[1:])
	}
	changed := withAt(n.element, path, want)
	if changed.Exists() {
		n.element = changed
	}
}

// fill traces each argument of a dynamic block's content to the value that an item has for it.
func (n *newElement) fill(in *scope, content *hclsyntax.Body, item value.Value) {
	for _, member := range item.Members() {
		if content.Attributes[member.Name] != nil {
			t := tracer{Evaluation: in.module.Evaluation}
			t.argument(content, member.Name, query{in: in, want: member.Value})
			n.noteBeside(t.origins, content)
		}
		for _, block := range tfconfig.BlocksNamed(content, member.Name) {
			if block.Type != "dynamic" {
				n.fill(in, block.Body, member.Value.First())
				continue
			}
			for _, inner := range member.Value.Items() {
				in.supposeItem(block, inner)
			}
		}
	}
}

// supposeItem lets the new element that a dynamic block goes through take note of one more item.
func (s *scope) supposeItem(dynamic *hclsyntax.Block, item value.Value) {
	forEach, content, isValid := partsOfDynamic(dynamic)
	if !isValid {
		return
	}
	added, aside := new(newElement), tracer{Evaluation: s.module.Evaluation}
	inside := s.bind(iteratorOf(dynamic), cty.DynamicVal, boundElement{newElement: added, isPair: true})
	added.fill(inside, content, item)
	if added.key != "" || added.element.Exists() {
		aside.followNew(forEach, s, added)
	}
}

// noteBeside joins the origins that are one, as when two arguments read an object that is null.
func (n *newElement) noteBeside(origins []Origin, content *hclsyntax.Body) {
	for _, origin := range origins {
		if origin.Outside != "" || isComputed(origin) || origin.Range().Overlaps(content.SrcRange) {
			continue
		}
		i := slices.IndexFunc(n.beside, func(other Origin) bool {
			return other.Expr == origin.Expr && other.Holder == origin.Holder && other.Key == origin.Key
		})
		if i < 0 {
			n.beside = append(n.beside, origin)
		} else {
			n.beside[i].Want = overlaid(n.beside[i].Want, origin.Want)
		}
	}
}

func overlaid(a, b value.Value) value.Value {
	if a.Kind() != value.Object || b.Kind() != value.Object {
		return b
	}
	for _, member := range b.Members() {
		a = withAt(a, []Step{Named(member.Name)}, overlaid(a.Get(member.Name), member.Value))
	}
	return a
}

// followNew follows a collection to where it can gain the element.
func (t *tracer) followNew(collection hclsyntax.Expression, in *scope, n *newElement) {
	path := []Step{{Key: cty.StringVal(n.key), IsNew: true}}
	if n.element.Exists() {
		t.follow(collection, nil, query{in, path, n.element})
		if n.pickedFrom != nil {
			t.follow(n.pickedFrom.expression, nil, query{n.pickedFrom.scope, path, n.element})
		}
		if n.key == "" || n.pickedFrom == nil {
			return
		}
	}
	if n.key != "" || t.newKey == "" { // in a set, the key is the element
		t.follow(collection, nil, query{in, path, value.NewString(n.key)})
	}
	if t.newKey != "" && !n.element.Exists() {
		t.follow(collection, nil, query{in, path, value.NewObject()})
	}
}

// withAt returns a value with another at a path, and makes what is missing on the way.
// It is absent if the path has a step that cannot be made.
func withAt(v value.Value, path []Step, want value.Value) value.Value {
	if len(path) == 0 {
		return want
	}
	namesAnItem := v.Kind() == value.List || path[0].name() == "" || path[0].name() == want.Text()
	switch {
	case path[0].IsNew && namesAnItem:
		item := withAt(value.Value{}, path[1:], want)
		if !item.Exists() {
			return item
		}
		return value.NewList(append(slices.Clone(v.Items()), item)...)
	case path[0].ByValue || path[0].Key == cty.NilVal || path[0].Key.Type() != cty.String:
		return value.Value{}
	}
	name := path[0].name()
	inner := withAt(v.Get(name), path[1:], want)
	if !inner.Exists() {
		return inner
	}
	members := slices.DeleteFunc(slices.Clone(v.Members()), func(m value.Member) bool { return m.Name == name })
	return value.NewObject(append(members, value.Member{Name: name, Value: inner})...)
}
