package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/value"
)

// Site is a place at which an edit may give a traced value what is wanted. Only evaluating the edit tells.
type Site struct {
	// Expr is the expression to replace. It is nil where something is to be added to Holder.
	Expr hclsyntax.Expression
	// Holder is the body, object or tuple that Expr is an element of, or that lacks the element. It may be nil.
	Holder hclsyntax.Node
	// Key is the name of what is to be added, or "" for the item of a tuple.
	Key string
	// Want is the value to put there. It is absent for one that is to go.
	Want value.Value
	// IsInString marks an Expr that is the plain text between a string's interpolations.
	IsInString bool
	// Outside names the flag or the environment variable that gives the value, which then has no place.
	Outside string
	// IsInstalled marks a place in a module that `terraform init` fetched.
	IsInstalled bool
	// IsDefaultOf names the root variable whose default the place is in.
	IsDefaultOf string

	// scope is nil where the code can name nothing, as in a file of variables.
	scope *scope
}

// Range returns the expression, or what it would be added to.
func (s Site) Range() hcl.Range {
	switch {
	case s.Expr != nil:
		return s.Expr.Range()
	case s.Holder != nil:
		return s.Holder.Range()
	default:
		return hcl.Range{}
	}
}

// Place returns the line on which Range starts.
func (s Site) Place() tfconfig.Place { return tfconfig.PlaceOf(s.Range()) }

// IsOwn reports whether the site is in the user's own files.
func (s Site) IsOwn() bool { return s.Outside == "" && !s.IsInstalled }

// Referent is a resource that code at a site can name.
type Referent struct {
	// Address is as the site's module spells it.
	Address, Type string
	Attributes    value.Value
}

// Referents returns the resources of the site's module that the state has. There are none in a file of values.
func (s Site) Referents() []Referent {
	if s.scope == nil {
		return nil
	}
	m := s.scope.module
	var found []Referent
	for _, instance := range m.Instances {
		if instance.scope.module == m && instance.StoredAs != "" && !instance.IsData {
			attributes := m.Objects[instance.StoredAs].Attributes()
			found = append(found, Referent{instance.Address[len(m.prefix):], instance.Type, attributes})
		}
	}
	return found
}

// Step leads to an element of a collection.
type Step struct {
	Key, Value cty.Value
	// ByValue is set where the element's place is not to be trusted, as in a set.
	ByValue bool
	// IsNew marks an element that is to be added. It needs a key only in a map.
	IsNew bool
}

// Named is the step to an attribute or a map's entry.
func Named(name string) Step { return Step{Key: cty.StringVal(name)} }

// Holding is the step to the item of a list or a set that has a value.
func Holding(item value.Value) Step { return Step{Value: ToCty(item), ByValue: true} }

// NewItem is the step to an item that a list or a set is to gain.
func NewItem() Step { return Step{IsNew: true} }

func (s Step) name() string {
	if s.Key == cty.NilVal {
		return ""
	}
	return textOf(s.Key)
}

// leadsTo reports whether the step is to an element.
func (s Step) leadsTo(element Step) bool {
	switch {
	case s.IsNew:
		return false
	case s.ByValue:
		return resembles(toValue(element.Value), toValue(s.Value))
	default:
		return s.name() == element.name()
	}
}

// resembles allows for the optional attributes that a type has filled in since a value was written.
func resembles(written, final value.Value) bool {
	if written.Kind() != value.Object {
		return value.Equal(written, final)
	}
	return !slices.ContainsFunc(written.Members(), func(m value.Member) bool {
		return m.Value.IsSet() && !resembles(m.Value, final.Get(m.Name))
	})
}

// child returns the element of a collection that a step leads to.
func child(collection cty.Value, step Step) (cty.Value, bool) {
	collection = plain(collection)
	switch {
	case !isSet(collection) || step.IsNew:
		return cty.NilVal, false
	case !step.ByValue && collection.Type().IsObjectType():
		if !collection.Type().HasAttribute(step.name()) {
			return cty.NilVal, false
		}
		return collection.GetAttr(step.name()), true
	case !step.ByValue && collection.Type().IsMapType():
		found, problems := hcl.Index(collection, step.Key, nil)
		return found, !problems.HasErrors()
	}
	elements, _ := elementsOf(collection)
	if i := slices.IndexFunc(elements, step.leadsTo); i >= 0 {
		return elements[i].Value, true
	}
	return cty.NilVal, false
}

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
