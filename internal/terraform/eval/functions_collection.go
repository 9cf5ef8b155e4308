package eval

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"driftscan/internal/value"
)

var errArgument = errors.New("an argument does not fit")

// collectionFunctions are those of Terraform's that cty lacks, or has with other rules.
func collectionFunctions() map[string]function.Function {
	list := cty.List(cty.DynamicPseudoType)
	return map[string]function.Function{
		"alltrue":   define(anyIs(cty.False, false), cty.List(cty.Bool)),
		"anytrue":   define(anyIs(cty.True, true), cty.List(cty.Bool)),
		"coalesce":  defineRaw(1, coalesce),
		"index":     define(indexOf, cty.DynamicPseudoType, cty.DynamicPseudoType),
		"length":    defineRaw(1, length),
		"lookup":    defineRaw(2, lookUp),
		"matchkeys": define(matchKeys, list, list, list),
		"one":       define(one, cty.DynamicPseudoType),
		"sum":       define(sum, cty.List(cty.Number)),
		"transpose": define(transpose, cty.Map(cty.List(cty.String))),

		"sensitive": defineRaw(1, func(args []cty.Value) (cty.Value, error) { return args[0].Mark(sensitive), nil }),
		"nonsensitive": defineRaw(1, func(args []cty.Value) (cty.Value, error) {
			return unmarked(args[0]), nil
		}),
	}
}

// anyIs gives the answer if any flag is the one wanted, and else its opposite. Null counts as false.
func anyIs(wanted cty.Value, answer bool) func(args []cty.Value) (cty.Value, error) {
	return func(args []cty.Value) (cty.Value, error) {
		for _, flag := range args[0].AsValueSlice() {
			if flag.RawEquals(wanted) || flag.IsNull() && wanted.False() {
				return cty.BoolVal(answer), nil
			}
		}
		if !args[0].IsWhollyKnown() {
			return cty.UnknownVal(cty.Bool), nil
		}
		return cty.BoolVal(!answer), nil
	}
}

func coalesce(args []cty.Value) (cty.Value, error) {
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	common, _ := convert.UnifyUnsafe(types)
	if common == cty.NilType {
		return cty.NilVal, errArgument
	}
	for _, arg := range args {
		if !isBlank(arg) {
			return convert.Convert(arg, common)
		}
	}
	return cty.NilVal, errArgument
}

func isBlank(v cty.Value) bool { return v.IsNull() || unmarked(v).RawEquals(cty.StringVal("")) }

func indexOf(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() || !args[1].IsWhollyKnown() {
		return cty.UnknownVal(cty.Number), nil
	}
	i := slices.IndexFunc(args[0].AsValueSlice(), func(item cty.Value) bool { return item.Equals(args[1]).True() })
	if i < 0 {
		return cty.NilVal, errArgument
	}
	return cty.NumberIntVal(int64(i)), nil
}

func length(args []cty.Value) (cty.Value, error) {
	of := unmarked(args[0])
	switch {
	case !of.IsKnown():
		return cty.UnknownVal(cty.Number), nil
	case of.IsNull():
		return cty.NilVal, errArgument
	case of.Type() == cty.String:
		return stdlib.Strlen(args[0])
	case of.Type().IsObjectType():
		return cty.NumberIntVal(int64(of.LengthInt())), nil
	default:
		return args[0].Length(), nil
	}
}

func lookUp(args []cty.Value) (cty.Value, error) {
	entries, marks := args[0].Unmark()
	key, err := convert.Convert(unmarked(args[1]), cty.String)
	switch {
	case err != nil || entries.IsNull() || key.IsNull():
		return cty.NilVal, errArgument
	case !entries.IsKnown() || !key.IsKnown():
		return cty.DynamicVal, nil
	case !isMapping(entries):
		return cty.NilVal, errArgument
	}
	if found, has := child(entries, Step{Key: key}); has {
		return found.WithMarks(marks), nil
	}
	switch {
	case len(args) < 3:
		return cty.NilVal, errArgument
	case entries.Type().IsMapType():
		return convert.Convert(args[2], entries.Type().ElementType())
	default:
		return args[2], nil
	}
}

func matchKeys(args []cty.Value) (cty.Value, error) {
	if !args[1].IsWhollyKnown() || !args[2].IsWhollyKnown() {
		return cty.DynamicVal, nil
	}
	values, keys, wanted := args[0].AsValueSlice(), args[1].AsValueSlice(), args[2].AsValueSlice()
	if len(values) != len(keys) {
		return cty.NilVal, errArgument
	}
	var matched []cty.Value
	for i, key := range keys {
		isKey := func(other cty.Value) bool { return value.Equal(toValue(key), toValue(other)) }
		if slices.ContainsFunc(wanted, isKey) {
			matched = append(matched, values[i])
		}
	}
	if len(matched) == 0 {
		return cty.ListValEmpty(args[0].Type().ElementType()), nil
	}
	return cty.ListVal(matched), nil
}

func one(args []cty.Value) (cty.Value, error) {
	elements, isKnown := elementsOf(args[0])
	switch {
	case isMapping(args[0]) || !args[0].CanIterateElements():
		return cty.NilVal, errArgument
	case !isKnown:
		return cty.DynamicVal, nil
	case len(elements) == 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case len(elements) == 1:
		return elements[0].Value, nil
	default:
		return cty.NilVal, errArgument
	}
}

func sum(args []cty.Value) (cty.Value, error) {
	if args[0].LengthInt() == 0 {
		return cty.NilVal, errArgument
	}
	total := cty.Zero
	for _, number := range args[0].AsValueSlice() {
		total = total.Add(number)
	}
	return total, nil
}

func transpose(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.DynamicVal, nil
	}
	keysOf := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		for _, item := range list.AsValueSlice() {
			keysOf[item.AsString()] = append(keysOf[item.AsString()], key)
		}
	}
	if len(keysOf) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := map[string]cty.Value{}
	for item, keys := range keysOf {
		lists[item] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}

func hasTooManyCombinations(args []cty.Value) bool {
	combinations := 1
	for _, arg := range args {
		combinations = min(combinations*lengthOf(unmarked(arg)), maxWeight)
	}
	return combinations*len(args) >= maxWeight
}
