package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// UnitInputs returns all the inputs of a Terragrunt unit, with its includes merged in.
func (e *Evaluation) UnitInputs() value.Value {
	e.lock.Lock()
	defer e.lock.Unlock()
	return toValue(e.unit.setting("inputs"))
}

func (f *unitFile) allInputs() cty.Value {
	var names []string
	for _, layer := range f.layers() {
		written := layer.body.Attributes["inputs"]
		if written == nil {
			continue
		}
		own, isKnown := layer.keysOf(written.Expr)
		if !isKnown {
			return cty.DynamicVal
		}
		names = append(names, own...)
	}
	return objectOf(slices.Sorted(slices.Values(names)), f.input)
}

// input returns cty.NilVal for one that no file sets.
func (f *unitFile) input(name string) cty.Value {
	merged := cty.NilVal
	for _, layer := range f.layers() {
		switch {
		case merged == cty.NilVal:
			merged = layer.ownInput(name)
		case layer.strategy == "deep":
			merged = deeplyMerged(layer.ownInput(name), merged)
		}
	}
	return merged
}

func (f *unitFile) ownInput(name string) cty.Value {
	written := f.body.Attributes["inputs"]
	if written == nil {
		return cty.NilVal
	}
	return f.once("inputs."+name, written.NameRange, func() cty.Value { return f.entry(written.Expr, name) })
}

// mergedMaps returns the arguments of a plain call of merge, or nil.
func mergedMaps(expression hclsyntax.Expression) []hclsyntax.Expression {
	if call, isCall := expression.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "merge" && !call.ExpandFinal {
		return call.Args
	}
	return nil
}

// entry works out no more of a map than it must, so that one unknown or secret input does not make all so.
func (f *unitFile) entry(expression hclsyntax.Expression, name string) cty.Value {
	if arguments := mergedMaps(expression); arguments != nil {
		for _, argument := range slices.Backward(arguments) {
			if found := f.entry(argument, name); found != cty.NilVal {
				return found
			}
		}
		return cty.NilVal
	}
	if object, isObject := expression.(*hclsyntax.ObjectConsExpr); isObject && f.top.entriesOf(object)[""] == nil {
		if written := f.top.entriesOf(object)[name]; written != nil {
			return f.top.bounded(written)
		}
		return cty.NilVal
	}
	whole, marks := f.top.bounded(expression).Unmark()
	if !whole.IsKnown() {
		return cty.DynamicVal
	}
	if found, has := child(whole, Named(name)); has {
		return found.WithMarks(marks)
	}
	return cty.NilVal
}

func (f *unitFile) keysOf(expression hclsyntax.Expression) (keys []string, areKnown bool) {
	if arguments := mergedMaps(expression); arguments != nil {
		for _, argument := range arguments {
			more, areKnown := f.keysOf(argument)
			if !areKnown {
				return nil, false
			}
			keys = append(keys, more...)
		}
		return keys, true
	}
	if object, isObject := expression.(*hclsyntax.ObjectConsExpr); isObject {
		entries := f.top.entriesOf(object)
		return slices.Collect(maps.Keys(entries)), entries[""] == nil
	}
	whole := unmarked(f.top.bounded(expression))
	for _, member := range toValue(whole).Members() {
		keys = append(keys, member.Name)
	}
	return keys, whole.IsKnown()
}

// deeplyMerged joins lists, and merges maps key by key. Anything else is the winner's.
func deeplyMerged(included, winner cty.Value) cty.Value {
	if included == cty.NilVal {
		return winner
	}
	under, underMarks := included.Unmark()
	over, overMarks := winner.Unmark()
	switch {
	case !isSet(over) || !over.CanIterateElements():
		return winner
	case !under.IsKnown():
		return cty.DynamicVal
	case under.IsNull() || !under.CanIterateElements() || isMapping(under) != isMapping(over):
		return winner
	case !isMapping(over):
		return cty.TupleVal(slices.Concat(under.AsValueSlice(), over.AsValueSlice())).WithMarks(underMarks, overMarks)
	}
	members := map[string]cty.Value{}
	maps.Copy(members, under.AsValueMap())
	for name, member := range over.AsValueMap() {
		members[name] = deeplyMerged(members[name], member)
	}
	return cty.ObjectVal(members).WithMarks(underMarks, overMarks)
}

// isReadAsText is false for a string that a variable of any type would fail to parse.
func isReadAsText(text string, wanted cty.Type) bool {
	return wanted != cty.DynamicPseudoType || isConstant(text)
}

// fromInput converts as the way through a TF_VAR_ variable does, where all but a string is JSON.
func (m *module) fromInput(input cty.Value, declared *hclsyntax.Block, wanted cty.Type) cty.Value {
	bare, marks := input.UnmarkDeep()
	isText := wanted == cty.String || declared.Body.Attributes["type"] == nil
	switch {
	case !isSet(bare):
		return input
	case bare.Type() == cty.String && isReadAsText(bare.AsString(), wanted):
		return m.fromText(given{outside: "an input", text: bare.AsString()}, declared, wanted).WithMarks(marks)
	case !isText || bare.Type() == cty.String:
		return input
	}
	text, err := pureFunctions()["jsonencode"].Call([]cty.Value{bare})
	if err != nil {
		return cty.DynamicVal
	}
	return text.WithMarks(marks)
}

// isConstant reports whether a text is a value in HCL, which is what a variable of any type takes it for.
func isConstant(text string) bool {
	expression, err := tfconfig.ParseExpression([]byte(text), "an input")
	return err == nil && len(expression.Variables()) == 0
}
