package eval

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/state/tfstate"
)

type mark string

// Any mark keeps a value out of reports. They differ only for issensitive.
const (
	sensitive       mark = "sensitive"
	ephemeral       mark = "ephemeral"
	likelySensitive mark = "likely sensitive"
)

// Unevaluated stands for a value that could not be worked out.
var Unevaluated = value.NewUnknown(value.Unavailable, "the code could not be evaluated")

func unmarked(v cty.Value) cty.Value {
	if v.IsMarked() {
		v, _ = v.Unmark()
	}
	return v
}

func isSet(v cty.Value) bool { return v != cty.NilVal && v.IsKnown() && !v.IsNull() }

func lengthOf(v cty.Value) int {
	if !isSet(v) || !v.CanIterateElements() {
		return 0
	}
	return v.LengthInt()
}

func isMapping(v cty.Value) bool { return v.Type().IsObjectType() || v.Type().IsMapType() }

func toValue(v cty.Value) value.Value {
	v = unmarked(v)
	switch {
	case !v.IsKnown():
		return Unevaluated
	case v.IsNull():
		return value.NewNull()
	case v.Type() == cty.String:
		return value.NewString(v.AsString())
	case v.Type() == cty.Bool:
		return value.NewBool(v.True())
	case v.Type() == cty.Number:
		return toNumber(v)
	case !v.CanIterateElements():
		return Unevaluated
	}
	var items []value.Value
	var members []value.Member
	for key, element := range v.Elements() {
		if isMapping(v) {
			members = append(members, value.Member{Name: key.AsString(), Value: toValue(element)})
		} else {
			items = append(items, toValue(element))
		}
	}
	if isMapping(v) {
		return value.NewObject(members...)
	}
	return value.NewList(items...)
}

func toNumber(v cty.Value) value.Value {
	whole, accuracy := v.AsBigFloat().Int64()
	if accuracy == big.Exact {
		return value.NewInt(whole)
	}
	fraction, _ := v.AsBigFloat().Float64()
	if number, ok := value.ParseNumber(strconv.FormatFloat(fraction, 'f', -1, 64)); ok {
		return number
	}
	return Unevaluated
}

// ToCty returns a value as code would give it: lists are tuples, and maps are objects.
func ToCty(v value.Value) cty.Value {
	switch v.Kind() {
	case value.Unknown:
		return cty.DynamicVal
	case value.Bool:
		return cty.BoolVal(v.True())
	case value.String:
		return cty.StringVal(v.Text())
	case value.Number:
		if number, err := cty.ParseNumberVal(v.Text()); err == nil && !isHuge(number) {
			return number
		}
		return cty.UnknownVal(cty.Number)
	case value.List:
		items := make([]cty.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = ToCty(item)
		}
		return cty.TupleVal(items)
	case value.Object:
		members := make(map[string]cty.Value, len(v.Members()))
		for _, member := range v.Members() {
			members[member.Name] = ToCty(member.Value)
		}
		return cty.ObjectVal(members)
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

// withEdits returns a state's value with what has changed from one set of arguments to another.
func withEdits(stored, before, after value.Value) value.Value {
	items := stored.Items()
	switch {
	case !after.IsWhollyKnown() && after.Kind() != value.Object, before.String() == after.String():
		return stored
	case stored.Kind() == value.Object && after.Kind() == value.Object:
		for _, name := range value.Names(before, after) {
			if edited := withEdits(stored.Get(name), before.Get(name), after.Get(name)); edited.Exists() {
				stored = withAt(stored, []Step{Named(name)}, edited)
			}
		}
		return stored
	case len(items) == 1 && len(before.Items()) == 1 && len(after.Items()) == 1:
		return value.NewList(withEdits(items[0], before.First(), after.First()))
	case !after.Exists():
		return value.NewNull()
	default:
		return after
	}
}

// fromState returns a resource's attributes, with the state's marks.
func fromState(object *tfstate.Object, attributes value.Value) cty.Value {
	if attributes.Kind() != value.Object {
		return cty.DynamicVal
	}
	members := map[string]cty.Value{}
	for _, member := range attributes.Members() {
		attribute := unwrapped(object.Type, member.Value)
		isWhole := func(path string) bool { return path == "" || path == member.Name }
		isInside := func(path string) bool { return value.Within(path, member.Name) }
		switch {
		case slices.ContainsFunc(object.Sensitive, isWhole):
			attribute = attribute.Mark(sensitive)
		case slices.ContainsFunc(object.Sensitive, isInside) || isSecretByName(member):
			attribute = attribute.Mark(likelySensitive)
		}
		members[member.Name] = attribute
	}
	return cty.ObjectVal(members)
}

// unwrapped reads an attribute that may have any type, such as a remote state's outputs. A state stores that
// with its type. A map of two strings could look the same, so a plain type counts only in Terraform's own types.
func unwrapped(resourceType string, attribute value.Value) cty.Value {
	stored, storedType := attribute.Get("value"), attribute.Get("type")
	mayBeWrapped := storedType.Kind() == value.List || strings.HasPrefix(resourceType, "terraform_")
	if len(attribute.Members()) != 2 || !stored.Exists() || !mayBeWrapped {
		return ToCty(attribute)
	}
	wanted, err := ctyjson.UnmarshalType(storedType.AppendJSON(nil))
	if err != nil {
		return ToCty(attribute)
	}
	if typed, err := converted(ToCty(stored), wanted); err == nil {
		return typed
	}
	return ToCty(stored)
}

// isSecretByName is for the states of older Terraform, which do not mark what a schema calls sensitive.
func isSecretByName(attribute value.Member) bool {
	return attribute.Value.Kind() == value.String && secret.IsArgument(attribute.Name)
}

func textOf(v cty.Value) string { return toValue(v).Text() }

// Constant returns an expression's value, which is unknown if that refers to anything.
func Constant(expression hclsyntax.Expression) value.Value {
	result, problems := expression.Value(nil)
	if problems.HasErrors() {
		return Unevaluated
	}
	return toValue(result)
}
