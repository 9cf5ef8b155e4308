package eval

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/code/tfconfig"
)

// Some users of a value cannot be evaluated, or are no resource. A strict evaluation notes what goes into each,
// so that an edit cannot change one unseen.

// Digest stands for all that goes into one such user.
type Digest [sha256.Size]byte

func (e *Evaluation) noteOpaque(user string, inputs []byte) {
	e.Opaque[sha256.Sum256(append([]byte(user), inputs...))] = user
}

// workOn names the value that is being worked out, until the function that it returns is called.
func (e *Evaluation) workOn(name string) (done func()) {
	outer := e.subject
	e.subject = name
	return func() { e.subject = outer }
}

// inputsOf spells all that can be known of an expression's value.
func (s *scope) inputsOf(expression hclsyntax.Expression) []byte {
	result, _ := s.attempt(expression)
	if isHuge(result) {
		return s.mentionsIn(expression)
	}
	return append(append(toValue(result).AppendJSON(nil), ';'), s.unknownsIn(expression)...)
}

// unknownsIn spells what the unknown parts of an expression's value are made of. The known parts of a collection
// are left out, since they show wherever they are used.
func (s *scope) unknownsIn(expression hclsyntax.Expression) []byte {
	result, isValid := s.attempt(expression)
	if isValid && !isHuge(result) && result.IsWhollyKnown() {
		return nil
	}
	if passed, arePassedOn := s.unknownsPassedOn(expression, result.IsKnown()); isValid && arePassedOn {
		return passed
	}
	var inputs []byte
	for _, operand := range operandsOf(expression) {
		inputs = append(inputs, s.inputsOf(operand)...)
	}
	if inputs == nil {
		return s.mentionsIn(expression)
	}
	return inputs
}

// passingOn are the functions whose result, if its shape is known, has only parts of their arguments.
var passingOn = []string{"merge", "concat", "flatten", "tolist", "tomap", "values"}

// unknownsPassedOn is unknownsIn for the expressions that only pick or gather values.
func (s *scope) unknownsPassedOn(expression hclsyntax.Expression, hasShape bool) (inputs []byte, arePassedOn bool) {
	switch e := expression.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return []byte(spell(e.Traversal) + ";"), true
	case *hclsyntax.ParenthesesExpr:
		return s.unknownsIn(e.Expression), true
	case *hclsyntax.RelativeTraversalExpr:
		return append(s.unknownsIn(e.Source), spell(e.Traversal)...), true
	case *hclsyntax.IndexExpr:
		return append(s.unknownsIn(e.Collection), s.inputsOf(e.Key)...), s.isKnown(e.Key)
	case *hclsyntax.TupleConsExpr:
		return s.unknownsInAll(e.Exprs), true
	case *hclsyntax.ObjectConsExpr:
		for _, entry := range e.Items {
			if unknowns := s.unknownsIn(entry.ValueExpr); unknowns != nil {
				inputs = append(append(inputs, s.inputsOf(entry.KeyExpr)...), unknowns...)
			}
		}
		return inputs, hasShape
	case *hclsyntax.ForExpr:
		if !hasShape {
			return nil, false
		}
		for _, round := range s.roundsOf(e).all {
			inputs = append(inputs, round.scope.unknownsIn(e.ValExpr)...)
		}
		return append(inputs, s.unknownsIn(e.CollExpr)...), true
	case *metered:
		return s.unknownsIn(e.Expression), true
	case *hclsyntax.ConditionalExpr:
		if condition, _ := s.attempt(e.Condition); textOf(condition) == "true" {
			return s.unknownsIn(e.TrueResult), true
		}
		return s.unknownsIn(e.FalseResult), s.isKnown(e.Condition)
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "lookup" && len(e.Args) > 1 && s.isKnown(e.Args[0]) && s.isKnown(e.Args[1]) {
			return append(s.unknownsInAll(e.Args), s.inputsOf(e.Args[1])...), true
		}
		if hasShape && slices.Contains(passingOn, e.Name) {
			return s.unknownsInAll(e.Args), true
		}
	}
	return nil, false
}

func (s *scope) unknownsInAll(expressions []hclsyntax.Expression) []byte {
	var inputs []byte
	for _, expression := range expressions {
		inputs = append(inputs, s.unknownsIn(expression)...)
	}
	return inputs
}

func (s *scope) isKnown(expression hclsyntax.Expression) bool {
	result, isValid := s.attempt(expression)
	return isValid && result.IsKnown()
}

// mentionsIn spells all that an expression names or says.
func (s *scope) mentionsIn(expression hclsyntax.Expression) []byte {
	inputs, context := []byte{';'}, s.contextFor(expression)
	for _, reference := range s.module.analyze(expression).references {
		used, _ := reference.TraverseAbs(context)
		inputs = append(toValue(used).AppendJSON(append(inputs, spell(reference)...)), ';')
	}
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			inputs = append(toValue(node.Val).AppendJSON(inputs), ';')
		case *hclsyntax.ObjectConsKeyExpr:
			inputs = append(inputs, hcl.ExprAsKeyword(node)...)
		}
		return nil
	})
	return inputs
}

func operandsOf(expression hclsyntax.Expression) []hclsyntax.Expression {
	switch e := expression.(type) {
	case *hclsyntax.TemplateExpr:
		return e.Parts
	case *hclsyntax.FunctionCallExpr:
		return e.Args
	case *hclsyntax.BinaryOpExpr:
		return []hclsyntax.Expression{e.LHS, e.RHS}
	default:
		return nil
	}
}

// noteBlock notes all that a block says, with whatever its repeats would bind left unknown.
func (s *scope) noteBlock(user string, block *hclsyntax.Block) {
	s.module.noteOpaque(user, s.inputsOfBlock(block))
}

func (s *scope) inputsOfBlock(block *hclsyntax.Block) []byte {
	inputs := []byte(block.Type)
	for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
		isTarget := block.Type == "import" && name == "to"
		if !isTarget && name != "depends_on" { // which take no value from what they name
			inputs = append(append(inputs, name...), s.inputsOf(block.Body.Attributes[name].Expr)...)
		}
	}
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		s = s.withUnknown(iteratorOf(block))
	}
	for _, inner := range block.Body.Blocks {
		if inner.Type != "lifecycle" {
			inputs = append(inputs, s.inputsOfBlock(inner)...)
		}
	}
	return inputs
}

func (s *scope) withUnknown(names ...string) *scope {
	for _, name := range names {
		s = s.bind(name, cty.DynamicVal, boundElement{})
	}
	return s
}

// noteBesideResources notes a module's blocks that take values and have no instances here.
func (m *module) noteBesideResources() {
	anyRepeat := m.top.withUnknown("each", "count")
	for name, block := range m.declared.Providers {
		m.top.noteBlock("the provider block "+m.prefix+name, block)
	}
	for _, block := range slices.Concat(m.declared.Imports, m.declared.Others) {
		anyRepeat.noteBlock("an "+block.Type+" block in "+block.DefRange().Filename, block)
	}
	if m.declared.Backend != nil {
		m.top.noteBlock("the backend block", m.declared.Backend)
	}
}

// noteItems notes the nested blocks of one name, whose number is not known.
func (s *scope) noteItems(body *hclsyntax.Body, name string) {
	if !s.module.IsStrict {
		return
	}
	for _, block := range tfconfig.BlocksNamed(body, name) {
		s.noteBlock(s.module.subject+", whose "+name+" blocks could not be evaluated", block)
	}
}

// noteProvisioners notes the blocks of an instance that are no arguments.
func (i *Instance) noteProvisioners() {
	for _, block := range i.block.Body.Blocks {
		if slices.Contains(metaBlocks, block.Type) && block.Type != "lifecycle" {
			i.scope.withUnknown("self").noteBlock("a "+block.Type+" block of "+i.Address, block)
		}
	}
}

// noteCall notes a call whose instances are not known. If its code is there, that is evaluated once for all of them.
func (m *module) noteCall(name string) {
	block, code := m.declared.Calls[name], m.code.Call(name)
	anyRepeat, address := m.top.withUnknown("each", "count"), m.prefix+"module."+name
	if code == nil {
		anyRepeat.noteBlock(address+", which is not installed", block)
		return
	}
	anyRepeat.noteBlock(address+notExpanded, block)
	if m.admits(1, block.DefRange()) {
		child := m.newModule(code, address+"[*].")
		child.caller, child.callBlock, child.isSupposed = anyRepeat, block, true
		m.addModule(child)
	}
}

const notExpanded = ", whose instances could not be evaluated"
