package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// unitInput follows a unit's input into the files that set it. If that is an included one, which others may share,
// the unit's own inputs come next.
func (t *tracer) unitInput(f *unitFile, name string, q query) {
	var setters []*unitFile
	for _, layer := range f.layers() {
		counts := len(setters) == 0 || layer.strategy == "deep"
		if counts && layer.ownInput(name) != cty.NilVal {
			setters = append(setters, layer)
		}
	}
	merged := f.input(name)
	if len(setters) > 1 {
		q.path = itemsByValue(merged, q.path)
		// A layer that has the element goes before those to which it could be added.
		has := func(layer *unitFile) bool {
			_, found := descendant(layer.ownInput(name), q.path)
			return found
		}
		if i := slices.IndexFunc(setters, has); i > 0 {
			setters = append([]*unitFile{setters[i]}, setters[:i]...)
		}
	}
	for _, layer := range setters {
		t.argument(layer.body, "inputs", q.below(Named(name)).within(layer.top))
	}
	if slices.Contains(setters, f) {
		return
	}
	isReplacedWhole := len(q.path) > 0 && len(setters) > 0 && setters[0].strategy != "deep"
	if len(q.path) > 0 && len(setters) == 0 {
		merged, isReplacedWhole = t.defaultFor(f, name)
	}
	if isReplacedWhole {
		if !merged.IsWhollyKnown() || merged.ContainsMarked() {
			return
		}
		q = query{want: withElement(toValue(merged), q)}
	}
	if q.want.Exists() {
		t.argument(f.body, "inputs", q.below(Named(name)).within(f.top))
	}
}

// defaultFor returns the default that a new input of the unit would replace.
func (t *tracer) defaultFor(f *unitFile, name string) (_ cty.Value, has bool) {
	declared := t.root.declared.Variables[name]
	if f != t.unit || declared == nil || declared.Body.Attributes["default"] == nil {
		return cty.NilVal, false
	}
	fallback, _ := t.root.top.attempt(declared.Body.Attributes["default"].Expr)
	return fallback, lengthOf(fallback) > 0
}

// itemsByValue is for lists that were joined, in which an item has moved.
func itemsByValue(in cty.Value, path []Step) []Step {
	path = slices.Clone(path)
	for i, step := range path {
		element, has := child(in, step)
		if !has {
			break
		}
		if !isMapping(in) {
			path[i] = Step{Value: element, ByValue: true}
		}
		in = element
	}
	return path
}

// withElement returns all of a collection, with the one element changed that a query is about.
func withElement(current value.Value, q query) value.Value {
	if len(q.path) != 1 || !q.path[0].ByValue {
		return withAt(current, q.path, q.want)
	}
	whole := current.Filter(func(item value.Value) bool { return !resembles(item, toValue(q.path[0].Value)) })
	if q.want.Exists() {
		return value.NewList(append(whole.Items(), q.want)...)
	}
	return whole
}

// include follows include.NAME, or a bare include, into that file.
func (t *tracer) include(f *unitFile, q query) {
	if named := f.included(q.path[0].name()); named != nil {
		t.exposed(named, q.inside())
	} else if bare := f.included(""); bare != nil {
		t.exposed(bare, q)
	}
}

func (t *tracer) readConfig(e *hclsyntax.FunctionCallExpr, q query) {
	if q.in.module.file == nil {
		return
	}
	name, _ := q.in.attempt(e.Args[0])
	if other, err := q.in.module.file.configAt(textOf(name)); err == nil && isSet(name) {
		t.exposed(other, q)
	}
}

func (t *tracer) exposed(f *unitFile, q query) {
	if len(q.path) < 2 {
		return
	}
	setting, name := q.path[0].name(), q.path[1].name()
	q = q.inside().inside().within(f.top)
	switch {
	case setting == "inputs":
		t.unitInput(f, name, q)
	case setting == "locals" && f.declared.Locals[name] != nil:
		t.follow(f.declared.Locals[name].Expr, nil, q)
	}
}

// environment is the origin of a value only while the variable is set. Otherwise the fallback is.
func (t *tracer) environment(e *hclsyntax.FunctionCallExpr, q query) {
	name, _ := q.in.attempt(e.Args[0])
	if len(e.Args) == 2 && t.Getenv(textOf(name)) == "" {
		t.follow(e.Args[1], nil, q)
		return
	}
	t.origins = append(t.origins, Origin{Outside: "the environment, through get_env"})
}

// varFile follows jsondecode(read_tfvars_file(…)).
func (t *tracer) varFile(f *unitFile, name string, q query) {
	body, err := f.parseUnitFile(f.fromUnit(name))
	if err != nil || len(q.path) == 0 {
		return
	}
	wasConstant := t.isConstant
	t.isConstant = true
	t.argument(body, q.path[0].name(), q.inside())
	t.isConstant = wasConstant
}
