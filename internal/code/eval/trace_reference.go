package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
)

// reference follows a name to what gives it its value. One to a resource ends here, since the state gave that.
func (t *tracer) reference(traversal hcl.Traversal, g goal) {
	g = g.below(stepsOf(traversal[1:])...)
	m, root := g.in.module, traversal.RootName()
	bound := g.in.binding(root)
	if bound != nil {
		t.bound(bound.from, g)
		return
	}
	if len(g.path) == 0 {
		return
	}
	name := g.path[0].name()
	switch {
	case root == "var" && m.declared.Variables[name] != nil:
		t.variable(m, name, g.inside())
	case root == "local" && m.declared.Locals[name] != nil:
		t.follow(m.declared.Locals[name].Expr, nil, g.inside().within(m.top))
	case root == "module":
		t.output(m.call(name), g.inside())
	case root == "data":
		t.dataSource(m, g.path)
	}
}

func (t *tracer) bound(from drawn, g goal) {
	isKey := from.isKey
	if from.isPair && len(g.path) > 0 {
		isKey, g = g.path[0].name() == "key", g.inside()
	} else if from.isPair {
		return
	}
	switch {
	case from.sketch != nil:
		from.sketch.note(isKey, g.path, g.want)
	case from.collection != nil && (!isKey || from.element.ByValue):
		t.follow(from.collection, nil, g.below(from.element).within(from.in))
	}
}

func (t *tracer) output(c *call, g goal) {
	if c.by != "" && len(g.path) > 0 {
		suffix := suffixOf(g.path[0].Key)
		i := slices.IndexFunc(c.repeats, func(r repeat) bool { return r.suffix == suffix })
		if i >= 0 {
			t.outputOf(c.modules[i], g.inside())
		}
	} else if c.by == "" && len(c.modules) == 1 {
		t.outputOf(c.modules[0], g)
	}
}

func (t *tracer) outputOf(m *module, g goal) {
	if len(g.path) == 0 || m.declared.Outputs[g.path[0].name()] == nil {
		return
	}
	written := m.declared.Outputs[g.path[0].name()].Body.Attributes["value"]
	if written != nil {
		t.follow(written.Expr, nil, g.inside().within(m.top))
	}
}

// variable prefers giving a value to changing a default, which others may rely on.
func (t *tracer) variable(m *module, name string, g goal) {
	found := m.given(name)
	if found.outside != "" {
		t.sites = append(t.sites, Site{Outside: found.outside})
		return
	}
	wasConstant, wasDefaultOf := t.isConstant, t.defaultOf
	defer func() { t.isConstant, t.defaultOf = wasConstant, wasDefaultOf }()
	atCaller := g.within(m.caller)
	if m.caller == nil {
		t.isConstant, atCaller = true, g
	}
	if found.body != nil {
		t.argument(found.body, name, atCaller)
	}
	fallback := m.declared.Variables[name].Body.Attributes["default"]
	if found.argument != nil || fallback == nil {
		return
	}
	if found.body != nil && len(g.path) > 0 {
		t.wholeDefault(found.body, name, fallback.Expr, atCaller)
	}
	t.isConstant = true
	if m.caller == nil {
		t.defaultOf = name
	}
	t.follow(fallback.Expr, nil, g.within(m.top))
}

// wholeDefault gives a variable all of its default, but for the one element that is to change.
func (t *tracer) wholeDefault(body *hclsyntax.Body, name string, fallback hclsyntax.Expression, g goal) {
	current, _ := g.in.attempt(fallback)
	whole := withAt(toValue(current), g.path, g.want)
	if g.path[0].ByValue && len(g.path) == 1 {
		isOther := func(item value.Value) bool { return !resembles(item, toValue(g.path[0].Value)) }
		whole = toValue(current).Filter(isOther)
		if g.want.Exists() {
			whole = value.NewList(append(whole.Items(), g.want)...)
		}
	}
	if whole.Exists() {
		t.add(Site{Holder: body, Key: name, Want: whole}, g)
	}
}
