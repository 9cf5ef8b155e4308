package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// Block is the body of an instance, or of one of its nested blocks.
type Block struct {
	Body *hclsyntax.Body
	// Written is the static or dynamic block that makes it, and Outer the one around it. Both are nil at the top.
	Written *hclsyntax.Block
	Outer   *Block

	scope *scope
}

// Enter follows a path whose items stand where the code has them, as far as the code has blocks on it.
// It returns the last of those, and the steps that are left.
func (i *Instance) Enter(path value.Path) (*Block, value.Path) {
	i.scope.module.lock.Lock()
	defer i.scope.module.lock.Unlock()
	block := &Block{Body: i.block.Body, scope: i.scope}
	for len(path) > 0 && path[0].Key.Exists() {
		items := block.scope.knownItems(block.Body, path[0].Name)
		if path[0].Position < 0 || path[0].Position >= len(items) {
			break
		}
		found := items[path[0].Position]
		block, path = &Block{Body: found.body, Written: found.block, Outer: block, scope: found.scope}, path[1:]
	}
	return block, path
}

// knownItems is items, worked out once however many findings lie in them.
func (s *scope) knownItems(body *hclsyntax.Body, name string) []item {
	m, key := s.module, itemsKey{s, body, name}
	if _, isKnown := m.entered[key]; !isKnown {
		m.entered[key], _ = s.items(body, name)
	}
	return m.entered[key]
}

type itemsKey struct {
	scope *scope
	body  *hclsyntax.Body
	name  string
}

// AsHolder returns the origin at which something would be added to the block's body.
func (b *Block) AsHolder() Origin {
	file := b.Body.SrcRange.Filename
	return Origin{Holder: b.Body, IsInstalled: b.scope.module.Config.IsInstalled(file), scope: b.scope}
}

// Origins returns those of an argument, or of an element of it, with the one that a maintainer would edit first.
func (b *Block) Origins(argument string, path []Step, want value.Value) []Origin {
	return b.scope.trace(func(t *tracer) { t.argument(b.Body, argument, query{b.scope, path, want}) })
}

// OriginsOfRemoval returns where to take this item away from the dynamic block that makes it.
func (b *Block) OriginsOfRemoval() []Origin {
	from := b.scope.from
	element := query{in: from.in, path: []Step{from.element}}
	return b.scope.trace(func(t *tracer) { t.follow(from.collection, nil, element) })
}

// OriginsOfAddition returns where to make a dynamic block inside this one yield one more item.
// key names the item, if the block goes through a map and takes no argument from the key.
func (b *Block) OriginsOfAddition(dynamic *hclsyntax.Block, key string, item value.Value) []Origin {
	forEach, content, isValid := partsOfDynamic(dynamic)
	if !isValid {
		return nil
	}
	return b.scope.trace(func(t *tracer) {
		added := &newElement{key: key}
		inside := b.scope.bind(iteratorOf(dynamic), cty.DynamicVal, boundElement{newElement: added, isPair: true})
		added.fill(inside, content, item)
		current, _ := b.scope.attempt(forEach)
		if isSet(current) && !isMapping(current) && added.element.Exists() { // what is made from nothing is a list too
			t.followNew(forEach, b.scope, &newElement{element: added.element})
		}
		t.followNew(forEach, b.scope, added)
		if lengthOf(current) == 0 { // a null may be what turns it off
			t.origins = append(t.origins, added.beside...)
		}
	})
}

func (s *scope) trace(start func(*tracer)) []Origin {
	s.module.lock.Lock()
	defer s.module.lock.Unlock()
	s.module.budget = budget{}
	t := &tracer{Evaluation: s.module.Evaluation}
	start(t)
	return t.origins
}
