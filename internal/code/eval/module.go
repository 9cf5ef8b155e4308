package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

// module is one instance of a module. Each of its named values is worked out once, when it is first needed.
type module struct {
	*Evaluation
	code     *tfconfig.Called
	declared *tfconfig.Declarations
	// prefix starts the addresses inside it, such as `module.site["web"].`.
	prefix string
	top    *scope
	// caller is the scope of callBlock's arguments. Both are nil for the root.
	caller    *scope
	callBlock *hclsyntax.Block
	// isSupposed marks one that stands for all the instances of a call, which are not known.
	isSupposed bool
	// file is set if this stands for one of Terragrunt's files, which has no code and functions of its own.
	file    *unitFile
	context *hcl.EvalContext

	values     map[string]cty.Value
	inProgress map[string]bool
	resources  map[string]expansion
	calls      map[string]*call
	providers  map[*hclsyntax.Block]value.Value
	referents  map[string][]Referent
}

// call is a module block with its instances.
type call struct {
	expansion
	modules []*module
}

func (e *Evaluation) newModule(code *tfconfig.Called, prefix string) *module {
	m := e.moduleOf(code.Declarations(), prefix)
	m.code = code
	return m
}

func (e *Evaluation) moduleOf(declared *tfconfig.Declarations, prefix string) *module {
	m := &module{
		Evaluation: e, declared: declared, prefix: prefix, context: e.context,
		values: map[string]cty.Value{}, inProgress: map[string]bool{}, referents: map[string][]Referent{},
		resources: map[string]expansion{}, calls: map[string]*call{}, providers: map[*hclsyntax.Block]value.Value{},
	}
	m.top = &scope{module: m}
	return m
}

// once works out a named value the first time. One that needs itself is unknown.
func (m *module) once(name string, where hcl.Range, workOut func() cty.Value) cty.Value {
	return m.onceAs(name, name, where, workOut)
}

// onceAs is once for a value that shares its name with others, and so has a key of its own.
func (m *module) onceAs(key, name string, where hcl.Range, workOut func() cty.Value) cty.Value {
	if known, ok := m.values[key]; ok {
		return known
	}
	if m.inProgress[key] {
		if m.wholeModules == 0 { // Terraform would follow only the outputs that are used
			m.problem(where, "%s depends on itself", name)
		}
		return cty.DynamicVal
	}
	if !m.budget.enter() {
		m.problem(where, "%s is at the end of a chain of more than %d references", name, maxChain)
		return cty.DynamicVal
	}
	m.inProgress[key] = true
	done := m.workOn(m.prefix + name)
	result := workOut()
	done()
	delete(m.inProgress, key)
	m.budget.leave()
	m.values[key] = result
	return result
}

func (m *module) local(name string) cty.Value {
	declared := m.declared.Locals[name]
	if declared == nil {
		return cty.DynamicVal
	}
	return m.once("local."+name, declared.NameRange, func() cty.Value { return m.top.bounded(declared.Expr) })
}

func (m *module) output(name string) cty.Value {
	declared := m.declared.Outputs[name]
	if declared == nil || declared.Body.Attributes["value"] == nil {
		return cty.DynamicVal
	}
	return m.once("output."+name, declared.DefRange(), func() cty.Value {
		result := m.top.bounded(declared.Body.Attributes["value"].Expr)
		if m.flag(declared, "sensitive").True() {
			return result.Mark(sensitive)
		}
		return result
	})
}

// flag returns a setting such as a variable's sensitive. It is absent if the block leaves it out.
func (m *module) flag(block *hclsyntax.Block, name string) value.Value {
	written := block.Body.Attributes[name]
	if written != nil {
		return toValue(m.top.constant(written.Expr))
	}
	return value.Value{}
}

func (m *module) call(name string) *call {
	block, code := m.declared.Calls[name], m.code.Call(name)
	if block == nil || code == nil {
		return new(call)
	}
	m.once("the instances of module."+name, block.DefRange(), func() cty.Value {
		c := &call{expansion: m.expand(block)}
		for _, repeat := range c.repeats {
			child := m.newModule(code, m.prefix+"module."+name+repeat.suffix+".")
			child.caller, child.callBlock, child.isSupposed = repeat.scope, block, m.isSupposed
			c.modules = append(c.modules, child)
		}
		m.calls[name] = c
		return cty.True
	})
	if m.calls[name] == nil {
		return new(call)
	}
	return m.calls[name]
}

// outputs returns a call's value with only the named outputs, or with all if a name is "".
// Two modules may each use an output of the other, so no more is worked out than is asked for.
func (m *module) outputs(name string, wanted []string) cty.Value {
	c := m.call(name)
	if !c.isKnown {
		return cty.DynamicVal
	}
	if slices.Contains(wanted, "") {
		wanted = slices.Sorted(maps.Keys(m.code.Call(name).Declarations().Outputs))
		m.wholeModules++
		defer func() { m.wholeModules-- }()
	}
	key := "module." + name + "." + strings.Join(wanted, ",")
	return m.once(key, m.declared.Calls[name].DefRange(), func() cty.Value {
		return c.collect(func(i int) cty.Value {
			outputs := map[string]cty.Value{}
			for _, output := range wanted {
				if c.modules[i].declared.Outputs[output] != nil {
					outputs[output] = c.modules[i].output(output)
				}
			}
			return cty.ObjectVal(outputs)
		})
	})
}

func (m *module) expandResource(name string) expansion {
	block := m.declared.Resources[name]
	m.once("the instances of "+name, block.DefRange(), func() cty.Value {
		m.resources[name] = m.expand(block)
		return cty.True
	})
	return m.resources[name]
}

// resource returns what the state has for the instances that the code asks for.
func (m *module) resource(name string) cty.Value {
	block := m.declared.Resources[name]
	if block == nil {
		return cty.DynamicVal
	}
	return m.once(name, block.DefRange(), func() cty.Value {
		expanded := m.expandResource(name)
		if !expanded.isKnown {
			return cty.DynamicVal
		}
		return expanded.collect(func(i int) cty.Value {
			repeat := expanded.repeats[i]
			address := m.prefix + name + repeat.suffix
			stored := m.Objects[m.storedAs(m.prefix+name, repeat.suffix)]
			switch {
			case isPolicy(block):
				return repeat.scope.policy(address, block, stored)
			case stored == nil:
				return fromState(&tfstate.Object{Type: block.Labels[0]}, repeat.scope.recognized(address, block))
			}
			attributes := stored.Attributes()
			if m.Unedited != nil && m.Unedited.At(address) != nil {
				arguments, _ := repeat.scope.argumentsOf(address, block)
				attributes = withEdits(attributes, m.Unedited.At(address).Arguments, arguments)
			}
			return fromState(stored, attributes)
		})
	})
}

// recognized returns the live attributes of an instance that the state lacks. It is absent for one yet to be made.
func (s *scope) recognized(address string, block *hclsyntax.Block) value.Value {
	m := s.module
	if m.Recognize == nil || block.Type != "resource" {
		return value.Value{}
	}
	arguments, _ := s.argumentsOf(address, block)
	return m.Recognize(block.Labels[0], arguments, m.providerOf(providerNameOf(block)))
}

// providerOf returns the arguments of a provider's block. They are absent if the code has none.
func (m *module) providerOf(name string) value.Value {
	block, in := m.provider(name)
	if block == nil {
		return value.Value{}
	}
	if !in.providers[block].Exists() {
		in.providers[block] = in.top.arguments(block.Body, "", new([]string))
	}
	return in.providers[block]
}

// provider returns the block that configures a provider, such as "google.west", and the module that has it.
func (m *module) provider(name string) (*hclsyntax.Block, *module) {
	block := m.declared.Providers[name]
	isEmpty := block == nil || len(block.Body.Attributes) == strings.Count(name, ".") // at most its alias
	if !isEmpty || m.caller == nil {
		return block, m
	}
	passed := m.callBlock.Body.Attributes["providers"]
	if passed != nil {
		entries, _ := hcl.ExprMap(passed.Expr)
		for _, entry := range entries {
			if addressIn(entry.Key.(hclsyntax.Expression)) == name {
				return m.caller.module.provider(addressIn(entry.Value.(hclsyntax.Expression)))
			}
		}
	}
	return m.caller.module.provider(name)
}
