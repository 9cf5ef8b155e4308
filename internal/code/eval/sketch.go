package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// sketch is an element that a collection is to gain. It is found by tracing what the code makes of an element:
// whatever leads to the element's name says what the element must have there.
type sketch struct {
	key     string
	element value.Value
	// beside has the sites of what the content takes from elsewhere than the element.
	beside []Site
}

func (k *sketch) note(isKey bool, path []Step, want value.Value) {
	if isKey {
		k.key = want.Text()
		return
	}
	changed := withAt(k.element, path, want)
	if changed.Exists() {
		k.element = changed
	}
}

// fill traces each argument of a dynamic block's content to the value that an item has for it.
func (k *sketch) fill(in *scope, content *hclsyntax.Body, item value.Value) {
	for _, member := range item.Members() {
		if content.Attributes[member.Name] != nil {
			t := tracer{Evaluation: in.module.Evaluation}
			t.argument(content, member.Name, goal{in: in, want: member.Value})
			k.noteBeside(t.sites, content)
		}
		for _, block := range tfconfig.BlocksNamed(content, member.Name) {
			if block.Type != "dynamic" {
				k.fill(in, block.Body, member.Value.First())
			}
		}
	}
}

// noteBeside joins the sites that are one, as when two arguments read an object that is null.
func (k *sketch) noteBeside(sites []Site, content *hclsyntax.Body) {
	for _, site := range sites {
		if site.Outside != "" || isComputed(site) || site.Range().Overlaps(content.SrcRange) {
			continue
		}
		i := slices.IndexFunc(k.beside, func(other Site) bool {
			return other.Expr == site.Expr && other.Holder == site.Holder && other.Key == site.Key
		})
		if i < 0 {
			k.beside = append(k.beside, site)
		} else {
			k.beside[i].Want = overlaid(k.beside[i].Want, site.Want)
		}
	}
}

func overlaid(a, b value.Value) value.Value {
	if a.Kind() != value.Object || b.Kind() != value.Object {
		return b
	}
	for _, member := range b.Members() {
		a = withAt(a, []Step{Named(member.Name)}, overlaid(a.Get(member.Name), member.Value))
	}
	return a
}

func (k *sketch) goal(in *scope) goal {
	step := Step{Key: cty.StringVal(k.key), IsNew: true}
	if !k.element.Exists() { // in a set, the key is the element
		return goal{in, []Step{step}, value.NewString(k.key)}
	}
	return goal{in, []Step{step}, k.element}
}

// withAt returns a value with another at a path, and makes what is missing on the way.
// It is absent if the path has a step that cannot be made.
func withAt(v value.Value, path []Step, want value.Value) value.Value {
	switch {
	case len(path) == 0:
		return want
	case path[0].IsNew && (v.Kind() == value.List || path[0].name() == ""):
		return value.NewList(append(slices.Clone(v.Items()), want)...)
	case path[0].ByValue || path[0].Key == cty.NilVal || path[0].Key.Type() != cty.String:
		return value.Value{}
	}
	name := path[0].name()
	inner := withAt(v.Get(name), path[1:], want)
	if !inner.Exists() {
		return inner
	}
	members := slices.DeleteFunc(slices.Clone(v.Members()), func(m value.Member) bool { return m.Name == name })
	return value.NewObject(append(members, value.Member{Name: name, Value: inner})...)
}
