// Package eval works out the arguments of each resource instance as Terraform would, without running it.
//
// References to resources and data sources take their values from the state. What cannot be known is unknown.
// Values are plain cty values. Where one comes from is found only when asked, by following its expression back.
package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

// Inputs are all that a configuration is evaluated with.
type Inputs struct {
	Config *tfconfig.Config
	// Objects are the state's, by address.
	Objects map[string]*tfstate.Object
	// Assignments are -var and -var-file, in the order given.
	Assignments []Assignment
	Getenv      func(name string) string
	Workspace   string
	// DoubtsDefaults makes a root variable unknown where it would take its default.
	DoubtsDefaults bool
	// IsStrict also checks validations and preconditions and fills in Evaluation.Opaque, as the proof of an edit needs.
	IsStrict bool
	// Unedited is the evaluation of the same code before an edit, or nil. An argument that differs from its own
	// is what a reference to it gives, as in a plan.
	Unedited *Evaluation
	// Recognize, if set, returns the attributes of the live object that an instance stands for which the state
	// lacks, or nothing. References to the instance then see those, as they would after an import.
	Recognize func(typeName string, arguments, provider value.Value) value.Value
}

// Evaluation is a configuration with its values worked out.
type Evaluation struct {
	Inputs
	// Instances has the resources and data sources, a module's own before those of its calls.
	Instances []*Instance
	// Problems are the faults that Terraform would stop at, and the limits that were reached.
	Problems []Problem
	// Refused counts those of them that are a value which a variable's type, a validation or a precondition refuses.
	Refused int
	// Unset has the root variables that have no value and no default.
	Unset []string
	// Unexpanded has the addresses of the blocks and calls whose instances are not known.
	Unexpanded []string
	// PendingMoves has the old and the new address of each object that the state still has under its old one.
	PendingMoves []string
	// Opaque names the users of values that are not among the instances, by what goes into each.
	Opaque map[Digest]string
	// DataFiles has the paths that functions such as file have read.
	DataFiles map[string]bool

	// lock guards what is worked out only when asked for.
	lock      sync.Mutex
	root      *module
	sources   []source
	byAddress map[string]*Instance
	// prefixes has that of each instance of a module.
	prefixes map[string]bool
	// stored has the state's addresses by where the moved blocks put them, and moved the other way round.
	stored, moved map[string]string
	seenProblems  map[Problem]bool
	context       *hcl.EvalContext
	budget        budget
	// subject names the value that is being worked out.
	subject string
	// wholeModules counts the references to all of a module's outputs that are being worked out.
	wholeModules int
	// readable has the folders whose files the code may read.
	readable []string

	// unit is the terragrunt.hcl, or nil. unitFiles has it and all that it has led to, and opened those that are
	// not included, by path.
	unit      *unitFile
	unitFiles []*unitFile
	opened    map[string]*unitFile
	// unitPaths has the files that the unit has read, and dependencies the folders whose outputs it has asked for.
	unitPaths, dependencies map[string]bool

	// These save doing the same work again.
	constraints          map[*hclsyntax.Block]constraint
	templates, documents map[string]hclsyntax.Expression
	entered              map[itemsKey][]item
	analyses             map[hclsyntax.Expression]*analysis
	attempts             map[expressionIn]attempted
	loops                map[expressionIn]*rounds
	entries              map[expressionIn]map[string]hclsyntax.Expression
	indexes              map[expressionIn]*valueIndex
	flatLists            map[expressionIn]*flatList
	families             map[string][]*Family
	typesIn              map[*tfconfig.Called]map[string]bool
	brokenUsers          map[string]bool
}

// Problem is something that could not be evaluated. It never quotes a value.
type Problem struct {
	Where tfconfig.Position
	What  string
}

func (p Problem) String() string { return p.Where.String() + ": " + p.What }

func newEvaluation(inputs Inputs) *Evaluation {
	e := &Evaluation{
		Inputs:       inputs,
		Opaque:       map[Digest]string{},
		DataFiles:    map[string]bool{},
		byAddress:    map[string]*Instance{},
		prefixes:     map[string]bool{},
		seenProblems: map[Problem]bool{},
		constraints:  map[*hclsyntax.Block]constraint{},
		templates:    map[string]hclsyntax.Expression{},
		documents:    map[string]hclsyntax.Expression{},
		entered:      map[itemsKey][]item{},
		analyses:     map[hclsyntax.Expression]*analysis{},
		attempts:     map[expressionIn]attempted{},
		loops:        map[expressionIn]*rounds{},
		entries:      map[expressionIn]map[string]hclsyntax.Expression{},
		indexes:      map[expressionIn]*valueIndex{},
		flatLists:    map[expressionIn]*flatList{},
		families:     map[string][]*Family{},
		typesIn:      map[*tfconfig.Called]map[string]bool{},
		opened:       map[string]*unitFile{},
		unitPaths:    map[string]bool{},
		dependencies: map[string]bool{},
	}
	e.context = e.newContext()
	return e
}

// Evaluate works out every instance. It fails only if a file of variables, or of Terragrunt's, cannot be read.
func Evaluate(inputs Inputs) (*Evaluation, error) {
	e := newEvaluation(inputs)
	if e.Config.Unit != nil {
		if err := e.openUnit(); err != nil {
			return nil, err
		}
	}
	e.root = e.newModule(inputs.Config.Root(), "")
	if err := e.readVarFiles(); err != nil {
		return nil, err
	}
	e.applyMoves()
	e.addModule(e.root)
	if e.IsStrict && e.unit != nil {
		e.unit.noteBesideInputs()
	}
	e.markImports()
	e.PendingMoves = e.pendingMoves()
	slices.Sort(e.Unset)
	return e, nil
}

func (e *Evaluation) addModule(m *module) {
	e.prefixes[m.prefix] = true
	for _, name := range slices.Sorted(maps.Keys(m.declared.Resources)) {
		e.addResource(m, name)
	}
	if e.IsStrict {
		m.validateVariables()
		m.noteBesideResources()
	}
	for _, name := range slices.Sorted(maps.Keys(m.declared.Calls)) {
		call := m.call(name)
		if !call.isKnown {
			e.Unexpanded = append(e.Unexpanded, m.prefix+"module."+name)
		}
		if !call.isKnown && e.IsStrict {
			m.noteCall(name)
		}
		for _, child := range call.modules {
			e.addModule(child)
		}
	}
}

func (e *Evaluation) addResource(m *module, name string) {
	block, expanded := m.declared.Resources[name], m.expandResource(name)
	if !expanded.isKnown {
		e.Unexpanded = append(e.Unexpanded, m.prefix+name)
	}
	hasKnownInstances := expanded.isKnown && !m.isSupposed
	if e.IsStrict && !hasKnownInstances {
		m.top.withUnknown("each", "count").noteBlock(m.prefix+name+notExpanded, block)
		return
	}
	for _, repeat := range expanded.repeats {
		instance := &Instance{
			Address: m.prefix + name + repeat.suffix,
			Type:    block.Labels[0],
			IsData:  block.Type == "data",
			block:   block,
			scope:   repeat.scope,
		}
		instance.StoredAs = e.storedAs(m.prefix+name, repeat.suffix)
		if instance.StoredAs != "" {
			e.moved[instance.StoredAs] = instance.Address
		}
		instance.Arguments, instance.Sensitive = repeat.scope.argumentsOf(instance.Address, block)
		e.Instances = append(e.Instances, instance)
		e.byAddress[instance.Address] = instance
		if e.IsStrict {
			instance.noteProvisioners()
			instance.checkPreconditions()
		}
	}
}

// Find returns the instance that a state's address stands for, or nil.
func (e *Evaluation) Find(stateAddress string) *Instance { return e.byAddress[e.moved[stateAddress]] }

// At returns the instance at an address of the code, or nil.
func (e *Evaluation) At(address string) *Instance { return e.byAddress[address] }

// HasModuleOf reports whether the code has the instance of a module that an address is in.
func (e *Evaluation) HasModuleOf(address string) bool {
	end := 0
	for strings.HasPrefix(address[end:], "module.") && end+endOfCall(address[end:]) < len(address) {
		end += endOfCall(address[end:])
	}
	return e.prefixes[address[:end]]
}

// MayHave reports whether a state's address lies in a block or a call whose instances are not known.
func (e *Evaluation) MayHave(stateAddress string) bool {
	if e.Config.LacksCode() {
		return true
	}
	return slices.ContainsFunc(e.Unexpanded, func(block string) bool { return IsWithin(e.moved[stateAddress], block) })
}

// HasBlockOf reports whether the code has the block of a state's address, whatever its keys.
func (e *Evaluation) HasBlockOf(stateAddress string) bool {
	steps := strings.Split(tfstate.BlockAddress(e.moved[stateAddress]), ".")
	code := e.Config.Root()
	for code != nil && len(steps) > 2 && steps[0] == "module" {
		code, steps = code.Call(steps[1]), steps[2:]
	}
	return code != nil && code.Declarations().Resources[strings.Join(steps, ".")] != nil
}

func (e *Evaluation) problem(where hcl.Range, format string, args ...any) {
	p := Problem{Where: tfconfig.PositionOf(where), What: fmt.Sprintf(format, args...)}
	if !e.seenProblems[p] {
		e.seenProblems[p] = true
		e.Problems = append(e.Problems, p)
	}
}
