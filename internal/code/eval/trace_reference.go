package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// reference follows a name to what gives it its value. One to a resource ends here, since the state gave that.
func (t *tracer) reference(traversal hcl.Traversal, q query) {
	q = q.below(stepsOf(traversal[1:])...)
	m, root := q.in.module, traversal.RootName()
	bound := q.in.binding(root)
	if bound != nil {
		t.bound(bound.from, q)
		return
	}
	if len(q.path) == 0 {
		return
	}
	name := q.path[0].name()
	switch {
	case root == "var" && m.declared.Variables[name] != nil:
		t.variable(m, name, q.inside())
	case root == "local" && m.declared.Locals[name] != nil:
		t.follow(m.declared.Locals[name].Expr, nil, q.inside().within(m.top))
	case m.file != nil && root == "include":
		t.include(m.file, q)
	case m.file != nil:
	case root == "module":
		t.output(m.call(name), q.inside())
	case root == "data":
		t.dataSource(m, q.path)
	}
}

func (t *tracer) bound(from boundElement, q query) {
	isKey := from.isKey
	if from.isPair && len(q.path) > 0 {
		isKey, q = q.path[0].name() != "value", q.inside()
	} else if from.isPair {
		return
	}
	isTheElement := !isKey || from.element.ByValue
	switch {
	case from.newElement != nil:
		from.newElement.note(isKey, q.path, q.want)
	case from.collection != nil && isTheElement:
		t.follow(from.collection, nil, q.below(from.element).within(from.in))
	}
}

func (t *tracer) output(c *call, q query) {
	if c.by != "" && len(q.path) > 0 {
		suffix := suffixOf(q.path[0].Key)
		i := slices.IndexFunc(c.repeats, func(r repeat) bool { return r.suffix == suffix })
		if i >= 0 {
			t.outputOf(c.modules[i], q.inside())
		}
	} else if c.by == "" && len(c.modules) == 1 {
		t.outputOf(c.modules[0], q)
	}
}

func (t *tracer) outputOf(m *module, q query) {
	if len(q.path) == 0 || m.declared.Outputs[q.path[0].name()] == nil {
		return
	}
	written := m.declared.Outputs[q.path[0].name()].Body.Attributes["value"]
	if written != nil {
		t.follow(written.Expr, nil, q.inside().within(m.top))
	}
}

// variable prefers giving a value to changing a default, which others may rely on.
func (t *tracer) variable(m *module, name string, q query) {
	found := m.given(name)
	if found.outside != "" {
		t.origins = append(t.origins, Origin{Outside: found.outside})
		return
	}
	wasConstant, wasDefaultOf := t.isConstant, t.defaultOf
	defer func() { t.isConstant, t.defaultOf = wasConstant, wasDefaultOf }()
	if m.caller == nil && m.unit != nil && found.argument == nil {
		t.unitInput(m.unit, name, q)
		if found.input != cty.NilVal {
			return
		}
	}
	atCaller := q.within(m.caller)
	if m.caller == nil {
		t.isConstant, atCaller = true, q
	}
	if found.body != nil {
		t.argument(found.body, name, atCaller)
	}
	fallback := m.declared.Variables[name].Body.Attributes["default"]
	if found.argument != nil || fallback == nil {
		return
	}
	if found.body != nil && len(q.path) > 0 {
		t.wholeDefault(found.body, name, fallback.Expr, atCaller)
	}
	if m.caller != nil && t.newKey != "" { // a new instance is its caller's, and no default
		return
	}
	t.isConstant = true
	if m.caller == nil {
		t.defaultOf = name
	}
	t.follow(fallback.Expr, nil, q.within(m.top))
}

// wholeDefault gives a variable all of its default, but for the one element that is to change.
func (t *tracer) wholeDefault(body *hclsyntax.Body, name string, fallback hclsyntax.Expression, q query) {
	current, _ := q.in.attempt(fallback)
	whole := withElement(toValue(current), q)
	if whole.Exists() {
		t.add(Origin{Holder: body, Key: name, Want: whole}, q)
	}
}
