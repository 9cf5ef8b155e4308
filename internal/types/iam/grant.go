// Package iam derives the provider's _iam_member, _iam_binding and _iam_policy types from a resource's definition.
//
// A grant is a resource, a role, a member and a condition. A member resource claims one grant, a binding every
// grant of its role and condition, and a policy all. A grant that nothing claims is unmanaged, as a member.
package iam

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// grant has no member where it stands for a whole binding.
type grant struct {
	role, member string
	condition    value.Value
}

// grantsOf takes apart a policy, as an API returns it or as policy_data has it.
func grantsOf(policy value.Value) []grant {
	var grants []grant
	for _, binding := range policy.Get("bindings").Items() {
		for _, member := range binding.Get("members").Texts() {
			grants = append(grants, grant{binding.Get("role").Text(), member, binding.Get("condition")})
		}
	}
	return grants
}

// grantIn reads the attributes of a member or a binding, or the object that stands for one live.
func grantIn(attributes value.Value) grant {
	condition := attributes.Get("condition")
	if condition.Kind() == value.List {
		condition = condition.First()
	}
	return grant{attributes.Get("role").Text(), attributes.Get("member").Text(), condition}
}

// name is the grant's part of an import id: the role, the member and the condition's title.
func (g grant) name() string {
	words := []string{g.role, canonicalMember(g.member), g.condition.Get("title").Text()}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// detail is the rest of the condition, by which the provider tells grants apart too.
func (g grant) detail() string {
	expression, description := g.condition.Get("expression").Text(), g.condition.Get("description").Text()
	if description == "" {
		return strings.Clone(expression)
	}
	return expression + " (" + description + ")"
}

func (g grant) id(t *catalog.Type, holder catalog.ID) catalog.ID {
	id := holder.Child(t, strings.Clone(g.name()))
	id.Detail = g.detail()
	return id
}

func (g grant) is(id catalog.ID) bool { return g.name() == id.Name && g.detail() == id.Detail }

// binding returns the grant without its member.
func (g grant) binding() grant { return grant{role: g.role, condition: g.condition} }

// data is the grant in the shape that its type's attributes are flattened from.
func (g grant) data() value.Value {
	return value.NewObject().
		With("role", value.NewString(g.role)).
		With("member", value.NewString(g.member)).
		With("condition", g.condition)
}

// canonicalMember puts an email address in lower case, as IAM does. Federated identities keep their case.
func canonicalMember(member string) string {
	prefix := ""
	if rest, deleted := strings.CutPrefix(member, "deleted:"); deleted {
		prefix, member = "deleted:", rest
	}
	kind, name, found := strings.Cut(member, ":")
	if !found || strings.HasPrefix(kind, "principal") {
		return prefix + member
	}
	return prefix + kind + ":" + strings.ToLower(name)
}

func isDeleted(member string) bool { return strings.HasPrefix(member, "deleted:") }

// areAllThere is false for a list with a deleted principal, which the provider refuses in code.
func areAllThere(members value.Value) bool { return !slices.ContainsFunc(members.Texts(), isDeleted) }

func (g grant) whyNoEffect() string {
	if isDeleted(g.member) {
		return "its principal is deleted, so it grants nothing"
	}
	return ""
}
