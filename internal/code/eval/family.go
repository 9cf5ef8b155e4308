package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// Family is a resource block that could have one more instance: through its own for_each or count, through that of
// a module around it, or through another call of such a module.
type Family struct {
	// Supposed stands for that instance. What it would take from the new element is unknown.
	Supposed *Instance
	// Size is the number of instances that the block has, in all instances of its module.
	Size int

	// growths are what has to gain an element, the outermost first.
	growths []*growth
	chosen  map[string][]value.Value
}

// growth is a block or a call that is supposed to have one more instance.
type growth struct {
	*newElement
	block *hclsyntax.Block
	in    *module
	// calls, if there are any, are those of one module, of which there is to be another. block is then the last.
	calls []*hclsyntax.Block
}

// Growth is a way to give a family its instance: an edit at an origin, or else another call.
type Growth struct {
	Origin
	// Calls are those that the new one is to be like. Want then has its inputs.
	Calls []*hclsyntax.Block
	// Shared names the arguments that it takes over as they are written.
	Shared []string
}

// supposing keeps what is only supposed out of the evaluation's own findings, until its result is called.
func (e *Evaluation) supposing() (done func()) {
	e.lock.Lock()
	isStrict, problems, seen, refused, unset := e.IsStrict, e.Problems, e.seenProblems, e.Refused, e.Unset
	e.IsStrict, e.Problems, e.seenProblems, e.budget = false, nil, map[Problem]bool{}, budget{}
	return func() {
		e.IsStrict, e.Problems, e.seenProblems, e.Refused, e.Unset = isStrict, problems, seen, refused, unset
		e.lock.Unlock()
	}
}

// Families returns those of a resource type. The ones that need the smallest edit come first, then the largest.
func (e *Evaluation) Families(typeName string) []*Family {
	defer e.supposing()()
	if found, isKnown := e.families[typeName]; isKnown {
		return found
	}
	sizes := map[*hclsyntax.Block]int{}
	for _, instance := range e.Instances {
		sizes[instance.block]++
	}
	found := e.root.familiesOf(typeName, nil)
	for _, f := range found {
		f.Size = sizes[f.Supposed.block]
	}
	slices.SortStableFunc(found, func(a, b *Family) int {
		if a.Cost() != b.Cost() {
			return a.Cost() - b.Cost()
		}
		return b.Size - a.Size
	})
	e.families[typeName] = found
	return found
}

// Cost grows with the size of the edit.
func (f *Family) Cost() int {
	cost := len(f.growths)
	if len(f.growths[0].calls) > 0 {
		cost++
	}
	return cost
}

// ChosenByTheCloud returns what the state has for an argument in the instances that leave it out.
func (f *Family) ChosenByTheCloud(argument string) []value.Value {
	e := f.Supposed.scope.module.Evaluation
	if f.chosen == nil {
		f.chosen = map[string][]value.Value{}
	}
	if _, isKnown := f.chosen[argument]; !isKnown {
		f.chosen[argument] = nil
		for _, instance := range e.Instances {
			isDeployed := instance.block == f.Supposed.block && instance.StoredAs != ""
			if isDeployed && !instance.Arguments.Get(argument).IsSet() {
				f.chosen[argument] = append(f.chosen[argument], e.Objects[instance.StoredAs].Attributes().Get(argument))
			}
		}
	}
	return f.chosen[argument]
}

// familiesOf looks in a module that exists only if the outer blocks grow.
func (m *module) familiesOf(typeName string, outer []*growth) []*Family {
	var found []*Family
	for _, name := range slices.Sorted(maps.Keys(m.declared.Resources)) {
		block := m.declared.Resources[name]
		if block.Type != "resource" || block.Labels[0] != typeName {
			continue
		}
		if inside, growths := m.suppose(block, outer); len(growths) > 0 {
			supposed := &Instance{Address: m.prefix + name, Type: typeName, block: block, scope: inside}
			supposed.Arguments, _ = inside.argumentsOf(supposed.Address, block)
			found = append(found, &Family{Supposed: supposed, growths: growths})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.declared.Calls)) {
		if code := m.code.Call(name); code != nil && m.hasType(code, typeName) {
			found = append(found, m.familiesInCall(name, typeName, outer)...)
		}
	}
	return found
}

func (m *module) familiesInCall(name, typeName string, outer []*growth) []*Family {
	block := m.declared.Calls[name]
	supposed := func(call *hclsyntax.Block, caller *scope, growths []*growth) []*Family {
		child := m.newModule(m.code.Call(name), m.prefix+"module."+name+"[*].")
		child.caller, child.callBlock = caller, call
		return child.familiesOf(typeName, growths)
	}
	var found []*Family
	if len(outer) == 0 {
		for _, child := range m.call(name).modules {
			found = append(found, child.familiesOf(typeName, nil)...)
		}
	}
	if inside, growths := m.suppose(block, outer); len(growths) > 0 {
		return append(found, supposed(block, inside, growths)...)
	}
	if calls := m.callsLike(block); len(calls) > 0 && calls[len(calls)-1] == block {
		another := &growth{newElement: new(newElement), block: block, in: m, calls: calls}
		inside := m.top.bind("each", cty.DynamicVal, boundElement{newElement: another.newElement, isPair: true})
		anyInput := func(string) bool { return true }
		wide := supposed(another.supposedCall(m.code.Call(name), anyInput), inside, []*growth{another})
		narrow := supposed(another.supposedCall(m.code.Call(name), another.isPassed), inside, []*growth{another})
		for i := range narrow { // with fewer unknowns a name is easier to solve, and the rest can follow
			narrow[i].Supposed.Arguments = wide[i].Supposed.Arguments
		}
		found = slices.Concat(found, wide, narrow)
	}
	return found
}

// hasType reports whether a module, or any that it calls, has a block of a type.
func (e *Evaluation) hasType(code *tfconfig.Called, typeName string) bool {
	if e.typesIn[code] == nil {
		types := map[string]bool{}
		e.typesIn[code] = types
		for _, block := range code.Declarations().Resources {
			types[block.Labels[0]] = true
		}
		for name := range code.Declarations().Calls {
			if inner := code.Call(name); inner != nil {
				e.hasType(inner, typeName)
				maps.Copy(types, e.typesIn[inner])
			}
		}
	}
	return e.typesIn[code][typeName]
}

// suppose returns the scope of a block's next instance, with all that must grow for it.
func (m *module) suppose(block *hclsyntax.Block, outer []*growth) (*scope, []*growth) {
	own := &growth{newElement: new(newElement), block: block, in: m}
	growths, count := append(slices.Clone(outer), own), block.Body.Attributes["count"]
	from := boundElement{newElement: own.newElement, isPair: true}
	switch {
	case block.Body.Attributes["for_each"] != nil:
		return m.top.bind("each", cty.DynamicVal, from), growths
	case count == nil:
		return m.top, outer
	}
	instances, _ := m.top.attempt(count.Expr)
	if len(outer) > 0 && textOf(instances) == "1" && lengthIn(count.Expr) == nil { // a switch that is on
		return m.top.bind("count", cty.ObjectVal(map[string]cty.Value{"index": cty.Zero}), boundElement{}), outer
	}
	return m.top.bind("count", cty.DynamicVal, from), growths
}

// lengthIn returns the list whose length a count is, or nil.
func lengthIn(count hclsyntax.Expression) hclsyntax.Expression {
	switch e := count.(type) {
	case *hclsyntax.ParenthesesExpr:
		return lengthIn(e.Expression)
	case *hclsyntax.ConditionalExpr:
		if list := lengthIn(e.TrueResult); list != nil {
			return list
		}
		return lengthIn(e.FalseResult)
	default:
		list, _ := argumentOf("length", count)
		return list
	}
}

// callsLike returns the plain calls of the same module in the user's own code, in their files' order.
func (m *module) callsLike(call *hclsyntax.Block) []*hclsyntax.Block {
	var calls []*hclsyntax.Block
	for _, other := range m.declared.Calls {
		isPlain := other.Body.Attributes["for_each"] == nil && other.Body.Attributes["count"] == nil
		isOwn := !m.Config.IsInstalled(other.DefRange().Filename)
		if isPlain && isOwn && m.textOfArgument(other, "source") == m.textOfArgument(call, "source") {
			calls = append(calls, other)
		}
	}
	slices.SortFunc(calls, tfconfig.InFileOrder)
	return calls
}

func (e *Evaluation) textOfArgument(block *hclsyntax.Block, name string) string {
	written := block.Body.Attributes[name]
	if written == nil {
		return ""
	}
	text, _ := e.Config.Files.Text(written.SrcRange.Filename) // it has been parsed
	return string(written.Expr.Range().SliceBytes(text))
}

// shares reports whether another call would have an argument just as the others have it.
func (g *growth) shares(name string) bool {
	written := g.block.Body.Attributes[name]
	if written == nil {
		return false
	}
	if slices.Contains([]string{"source", "version", "providers", "depends_on"}, name) {
		return true
	}
	_, isReference := written.Expr.(*hclsyntax.ScopeTraversalExpr)
	differs := func(other *hclsyntax.Block) bool {
		return g.in.textOfArgument(other, name) != g.in.textOfArgument(g.block, name)
	}
	mayBeShared := len(g.calls) > 1 || isReference // a lone call's constant is likely its own
	return mayBeShared && !slices.ContainsFunc(g.calls, differs)
}

func (g *growth) isPassed(name string) bool {
	return slices.ContainsFunc(g.calls, func(call *hclsyntax.Block) bool { return call.Body.Attributes[name] != nil })
}

// supposedCall returns a call that takes some of the inputs which are not shared from the new element.
func (g *growth) supposedCall(code *tfconfig.Called, varies func(name string) bool) *hclsyntax.Block {
	call, body := *g.block, *g.block.Body
	call.Body, body.Attributes = &body, maps.Clone(body.Attributes)
	for name := range code.Declarations().Variables {
		if varies(name) && !g.shares(name) {
			path := hcl.Traversal{
				hcl.TraverseRoot{Name: "each"}, hcl.TraverseAttr{Name: "value"}, hcl.TraverseAttr{Name: name},
			}
			reference := &hclsyntax.ScopeTraversalExpr{Traversal: path}
			body.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: reference}
		}
	}
	return &call
}

// Solve returns the ways to give the family an instance with some arguments. Only evaluating them tells.
// key names the new element where no argument is made from its key.
func (f *Family) Solve(arguments value.Value, key string) []Growth {
	e := f.Supposed.scope.module.Evaluation
	defer e.supposing()()
	for _, g := range f.growths {
		*g.newElement = newElement{}
	}
	f.growths[len(f.growths)-1].fill(f.Supposed.scope, f.Supposed.block.Body, arguments)
	t := &tracer{Evaluation: e, newKey: key}
	for _, g := range slices.Backward(f.growths) {
		t.origins = nil // what leads elsewhere than to the next new element would grow an instance that exists
		if len(g.calls) > 0 {
			return []Growth{g.anotherCall()}
		}
		t.grow(g)
	}
	var joining, others []Growth // a collection that is written out is likelier meant than an input that is left out
	for _, origin := range t.origins {
		if origin.IsNewElement && origin.IsDefaultOf == "" {
			joining = append(joining, Growth{Origin: origin})
		} else {
			others = append(others, Growth{Origin: origin})
		}
	}
	return append(joining, others...)
}

func (g *growth) anotherCall() Growth {
	another := Growth{Origin: Origin{Holder: g.block.Body, Want: g.element, scope: g.in.top}, Calls: g.calls}
	for name := range g.block.Body.Attributes {
		if g.shares(name) {
			another.Shared = append(another.Shared, name)
		}
	}
	return another
}

// grow follows a for_each or a count to where it can gain the new element.
func (t *tracer) grow(g *growth) {
	in := g.in.top
	if forEach := g.block.Body.Attributes["for_each"]; forEach != nil {
		t.followNew(forEach.Expr, in, g.newElement)
		return
	}
	count := g.block.Body.Attributes["count"].Expr
	if list := lengthIn(count); list != nil {
		t.keepsOrder = true
		t.followNew(list, in, g.newElement)
		return
	}
	instances, _ := in.attempt(count)
	t.follow(count, nil, query{in: in, want: value.NewInt(int64(toValue(instances).Float()) + 1)})
}
