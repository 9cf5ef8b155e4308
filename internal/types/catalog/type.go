package catalog

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/schema"
)

// Type is a Definition, joined with those that it names.
type Type struct {
	Definition
	Parent   *Type
	Children []*Type

	order                    int
	path, reportID, importID *template
	attributes               map[string]*Attribute
	// inline has the types that its blocks hold, by path.
	inline      map[string]*Type
	labelsField string
	schema      func() *schema.Field
	isUndefined bool
	// guessed has an *Attribute for each path that Learn met.
	guessed    sync.Map
	hasGuesses atomic.Bool
}

func (t *Type) parseIdentity() {
	report := cmp.Or(t.Identity.Report, t.Identity.Path)
	t.path = newTemplate(t.Identity.Path, t.namedAncestors())
	t.reportID = newTemplate(report, t.namedAncestors())
	t.importID = newTemplate(cmp.Or(t.Identity.Import, report), t.namedAncestors())
	t.Claimants = slices.Clone(t.Claimants)
	for i := range t.Claimants {
		claimant := &t.Claimants[i]
		claimant.target = t
		claimant.path = newTemplate(claimant.Path, t.namedAncestors())
	}
}

// addCommonAttributes adds what a definition need not spell out.
func (t *Type) addCommonAttributes() {
	all := Attributes{"deletion_policy": ProviderOnly}.With(t.Attributes)
	if t.Labels != "" {
		t.labelsField = cmp.Or(all[t.Labels].From, CamelCase(t.Labels))
	}
	if t.DefaultLabels {
		own := all[t.Labels]
		own.Adopted = true
		all[t.Labels] = own
		all["terraform_labels"] = Attribute{From: t.labelsField, Convert: own.Convert, Compared: true}
		all["effective_labels"] = Attribute{From: t.labelsField, Convert: own.Convert}
		t.Rules = slices.Concat(t.Rules, normalize.LabelRules(t.Labels))
	}
	t.setAttributes(all)
}

func (t *Type) setAttributes(all Attributes) {
	t.attributes = make(map[string]*Attribute, len(all))
	for path, attribute := range all {
		t.attributes[path] = &attribute
	}
}

func (t *Type) hold(path string, inner *Type) {
	t.inline[path] = inner
	for innerPath, attribute := range inner.attributes {
		t.attributes[path+"."+innerPath] = attribute
	}
}

// NamesOf returns the names of types.
func NamesOf(types []*Type) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.Name
	}
	return names
}

func (t *Type) String() string { return t.Name }

// Schema returns the type's schema in the newest provider that we know, with its retired attributes.
// Without a definition, it is empty.
func (t *Type) Schema() *schema.Field { return t.schema() }

func (t *Type) loadSchema() *schema.Field {
	root := schema.Of(t.Name)
	for path, attribute := range t.Attributes {
		if attribute.Retired != "" {
			root = root.With(schema.Provider{Release: attribute.Retired}.Schema(t.Name).Find(path))
		}
	}
	return root
}

var undeclared Attribute

// Attribute returns what is declared of the attribute or block at a dotted path. The caller must not change it.
func (t *Type) Attribute(path string) *Attribute {
	declared := t.attributes[path]
	if declared == nil && t.hasGuesses.Load() {
		if guess, found := t.guessed.Load(path); found {
			return guess.(*Attribute)
		}
	}
	return cmp.Or(declared, &undeclared)
}

// Inline returns the type of the resources that the block at a path holds, or nil.
func (t *Type) Inline(path string) *Type { return t.inline[path] }

// Grants returns the type as which the unclaimed grants on a resource of this type are reported, or nil.
func (t *Type) Grants() *Type {
	i := slices.IndexFunc(t.Children, (*Type).ListsAllParts)
	if i < 0 {
		return nil
	}
	return t.Children[i]
}

// IsIdentity reports whether an attribute is a part of the resource's id, and so neither read nor compared.
// One that the definition gives a From is read all the same.
func (t *Type) IsIdentity(path string) bool {
	identifies := t.IsInID(path) || path == "id"
	return identifies && t.Attribute(path).From == ""
}

// IsInID reports whether an attribute is a placeholder of the type's Identity.
func (t *Type) IsInID(path string) bool {
	return slices.ContainsFunc(t.path.pieces, func(p piece) bool { return p.slot != literal && p.text == path })
}

// IgnoresOrder reports whether the order of a field's items means nothing.
func (t *Type) IgnoresOrder(field *schema.Field) bool {
	isUnorderedList := field.Shape == schema.List && t.Attribute(field.Path).Unordered
	return field.Shape == schema.Set || isUnorderedList
}

// Accepts reports whether code may give an attribute of the type a value. field may be of any provider's schema.
func (t *Type) Accepts(field *schema.Field, v value.Value) bool {
	accepts := t.Attribute(field.Path).Accepts
	if accepts != nil && !v.IsEmpty() {
		return accepts(v)
	}
	return field.Accepts(v)
}

// ShortPath returns the other path at which code may set a value, if the type has one.
func (t *Type) ShortPath(path value.Path) (value.Path, bool) {
	if t.Shorthand == nil {
		return nil, false
	}
	return t.Shorthand(path)
}

// CopiesOf returns the paths at which the resources that the type holds inline repeat one of its blocks.
func (t *Type) CopiesOf(path string) []string {
	var copies []string
	top, _, _ := strings.Cut(path, ".")
	for holder, inline := range t.inline {
		block := inline.Schema().Find(top)
		if block != nil && block.IsBlock() {
			copies = append(copies, holder+"."+path)
		}
	}
	return copies
}
