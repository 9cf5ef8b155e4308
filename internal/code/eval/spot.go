package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// Spot is the body of an instance, or of one of its nested blocks.
type Spot struct {
	Body *hclsyntax.Body
	// Block is the static or dynamic block that makes it, and Outer the spot that has that. Both are nil at the top.
	Block *hclsyntax.Block
	Outer *Spot

	scope *scope
}

// Enter follows a path whose items stand where the code has them, as far as the code has blocks on it.
// It returns the last of those, and the steps that are left.
func (i *Instance) Enter(path value.Path) (*Spot, value.Path) {
	i.scope.module.lock.Lock()
	defer i.scope.module.lock.Unlock()
	spot := &Spot{Body: i.block.Body, scope: i.scope}
	for len(path) > 0 && path[0].Key.Exists() {
		items := spot.scope.knownItems(spot.Body, path[0].Name)
		if path[0].Position < 0 || path[0].Position >= len(items) {
			break
		}
		found := items[path[0].Position]
		spot, path = &Spot{Body: found.body, Block: found.block, Outer: spot, scope: found.scope}, path[1:]
	}
	return spot, path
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

// Here returns the site at which something would be added to the spot's body.
func (s *Spot) Here() Site {
	file := s.Body.SrcRange.Filename
	return Site{Holder: s.Body, IsInstalled: s.scope.module.Config.IsInstalled(file), scope: s.scope}
}

// Trace returns the sites of an argument, or of an element of it, with the one that a maintainer would edit first.
func (s *Spot) Trace(argument string, path []Step, want value.Value) []Site {
	return s.scope.trace(func(t *tracer) { t.argument(s.Body, argument, goal{s.scope, path, want}) })
}

// TraceGoing returns the sites at which to take away the item of a dynamic block that the spot is.
func (s *Spot) TraceGoing() []Site {
	from := s.scope.from
	element := goal{in: from.in, path: []Step{from.element}}
	return s.scope.trace(func(t *tracer) { t.follow(from.collection, nil, element) })
}

// TraceComing returns the sites at which to make a dynamic block of the spot's yield one more item.
// key names the item, if the block goes through a map and takes no argument from the key.
func (s *Spot) TraceComing(dynamic *hclsyntax.Block, key string, item value.Value) []Site {
	forEach, content := dynamic.Body.Attributes["for_each"], tfconfig.BlocksNamed(dynamic.Body, "content")
	if forEach == nil || len(content) == 0 {
		return nil
	}
	return s.scope.trace(func(t *tracer) {
		sketch := &sketch{key: key}
		inside := s.scope.bind(iteratorOf(dynamic), cty.DynamicVal, drawn{sketch: sketch, isPair: true})
		sketch.fill(inside, content[0].Body, item)
		t.follow(forEach.Expr, nil, sketch.goal(s.scope))
		if current, _ := s.scope.attempt(forEach.Expr); lengthOf(current) == 0 { // a null may be what turns it off
			t.sites = append(t.sites, sketch.beside...)
		}
	})
}

func (s *scope) trace(start func(*tracer)) []Site {
	s.module.lock.Lock()
	defer s.module.lock.Unlock()
	s.module.budget = budget{}
	t := &tracer{Evaluation: s.module.Evaluation}
	start(t)
	return t.sites
}
