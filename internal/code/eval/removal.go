package eval

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// Level is an instance of a resource block, or of a call around it.
type Level struct {
	// Address is the instance's, and BlockAddress the same without its last key.
	Address, BlockAddress string
	Block                 *hclsyntax.Block

	scope *scope
}

// Levels returns the calls around an instance, the outermost first, and then the instance itself.
func (i *Instance) Levels() []Level {
	m := i.scope.module
	levels := []Level{{i.Address, m.prefix + strings.Join(i.block.Labels, "."), i.block, i.scope}}
	for ; m.caller != nil; m = m.caller.module {
		block := m.caller.module.prefix + "module." + m.callBlock.Labels[0]
		levels = append(levels, Level{strings.TrimSuffix(m.prefix, "."), block, m.callBlock, m.caller})
	}
	slices.Reverse(levels)
	return levels
}

// AsHolder returns the origin that stands for the level's block.
func (l Level) AsHolder() Origin { return (&Block{Body: l.Block.Body, scope: l.scope}).AsHolder() }

// Renumbers reports whether later instances of a count would take other indexes without this one.
func (l Level) Renumbers() bool {
	count := l.Block.Body.Attributes["count"]
	if count == nil {
		return false
	}
	m := l.scope.module
	defer m.supposing()()
	instances, _ := m.top.attempt(count.Expr)
	return l.index()+1 < int64(toValue(instances).Float())
}

func (l Level) index() int64 {
	index, _ := strconv.ParseInt(strings.Trim(l.Address[len(l.BlockAddress):], "[]"), 10, 64)
	return index
}

// OriginsOfRemoval returns where to take the instance's entry away, or to turn its switch off.
func (l Level) OriginsOfRemoval() []Origin {
	in, count := l.scope.module.top, l.Block.Body.Attributes["count"]
	return l.scope.trace(func(t *tracer) {
		switch {
		case l.Block.Body.Attributes["for_each"] != nil:
			t.follow(l.scope.from.collection, nil, query{in: in, path: []Step{l.scope.from.element}})
		case count == nil:
		case lengthIn(count.Expr) != nil:
			t.follow(lengthIn(count.Expr), nil, query{in: in, path: []Step{{Key: cty.NumberIntVal(l.index())}}})
		default:
			t.followExcept(count.Expr, query{in: in, want: value.NewInt(l.index())}, func(origin Origin) bool {
				wouldLeaveDeadBlock := origin.Expr == count.Expr && l.index() == 0
				return isComputed(origin) || wouldLeaveDeadBlock
			})
		}
	})
}

// BrokenUsers names the parts of the code that refer to something which it lacks, such as "output.url".
// It also works out the outputs and locals that no resource uses, since Terraform does.
func (e *Evaluation) BrokenUsers() map[string]bool {
	defer e.supposing()()
	if e.brokenUsers == nil {
		e.brokenUsers = map[string]bool{}
		e.root.noteBrokenUsers()
		for _, block := range e.root.declared.Imports {
			isAbsent := func(address string) bool { return e.byAddress[address] == nil }
			if slices.ContainsFunc(e.targetsOf(block), isAbsent) && !IsOwnImport(block) {
				e.brokenUsers["the import block at "+Origin{Holder: block}.Position().String()] = true
			}
		}
	}
	return e.brokenUsers
}

func (m *module) noteBrokenUsers() {
	d := m.declared
	note := func(name string, code hclsyntax.Node, workOut func()) {
		before := len(m.Problems)
		workOut()
		if len(m.Problems) > before || m.namesWhatItLacks(code) {
			m.brokenUsers[m.prefix+name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Locals)) {
		note("local."+name, d.Locals[name], func() { m.local(name) })
	}
	for _, name := range slices.Sorted(maps.Keys(d.Outputs)) {
		note("output."+name, d.Outputs[name], func() { m.output(name) })
	}
	for prefix, blocks := range map[string]map[string]*hclsyntax.Block{
		"": d.Resources, "module.": d.Calls, "provider.": d.Providers,
	} {
		for name, block := range blocks {
			note(prefix+name, block, func() {})
		}
	}
	for _, block := range slices.Concat(d.Checks, d.Others) {
		note(block.Type+"."+strings.Join(block.Labels, "."), block, func() { m.evaluateAssertions(block) })
	}
	for _, name := range slices.Sorted(maps.Keys(d.Calls)) {
		for _, child := range m.call(name).modules {
			child.noteBrokenUsers()
		}
	}
}

func (m *module) evaluateAssertions(check *hclsyntax.Block) {
	for _, assertion := range check.Body.Blocks {
		if condition := assertion.Body.Attributes["condition"]; condition != nil {
			m.top.evaluate(condition.Expr)
		}
	}
}

// namesWhatItLacks looks for references to a resource of Google's, or to a call, that the module does not declare.
func (m *module) namesWhatItLacks(code hclsyntax.Node) bool {
	lacks := false
	_ = hclsyntax.VisitAll(code, func(node hclsyntax.Node) hcl.Diagnostics {
		reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		if !isReference || len(reference.Traversal) < 2 {
			return nil
		}
		root, name := reference.Traversal.RootName(), textOf(keyOf(reference.Traversal[1]))
		lacksCall := root == "module" && m.declared.Calls[name] == nil
		lacksResource := strings.HasPrefix(root, "google_") && m.declared.Resources[root+"."+name] == nil
		lacks = lacks || lacksCall || lacksResource
		return nil
	})
	return lacks
}
