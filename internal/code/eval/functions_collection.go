package eval

import (
	"errors"
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var errArgument = errors.New("an argument does not fit")

// collectionFunctions are those of Terraform's that cty lacks, or has with other rules.
func collectionFunctions() map[string]function.Function {
	list := cty.List(cty.DynamicPseudoType)
	return map[string]function.Function{
		"alltrue":   define(anyIs(cty.False), cty.List(cty.Bool)),
		"anytrue":   define(anyIs(cty.True), cty.List(cty.Bool)),
		"coalesce":  defineRaw(1, math.MaxInt, coalesce),
		"contains":  define(contains, cty.DynamicPseudoType, cty.DynamicPseudoType),
		"distinct":  convertingTo(define(distinct, list), list),
		"index":     define(indexOf, cty.DynamicPseudoType, cty.DynamicPseudoType),
		"length":    defineRaw(1, 1, length),
		"lookup":    defineRaw(2, 3, lookUp),
		"matchkeys": define(matchKeys, list, list, list),
		"one":       define(one, cty.DynamicPseudoType),
		"signum":    define(signOf, cty.Number),
		"sum":       define(sum, cty.List(cty.Number)),
		"transpose": define(transpose, cty.Map(cty.List(cty.String))),

		"sensitive":       defineUnary(func(v cty.Value) cty.Value { return v.Mark(sensitive) }),
		"nonsensitive":    defineUnary(unmarked),
		"ephemeralasnull": defineUnary(withoutEphemeral),
		"issensitive":     defineUnary(isSensitive),
	}
}

// isSensitive does not know where Terraform's own mark is only guessed at.
func isSensitive(v cty.Value) cty.Value {
	switch {
	case v.HasMark(sensitive):
		return cty.True
	case v.HasMark(likelySensitive) || !v.IsKnown():
		return cty.UnknownVal(cty.Bool)
	default:
		return cty.False
	}
}

func withoutEphemeral(v cty.Value) cty.Value {
	result, _ := cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) { // which never fails
		if part.HasMark(ephemeral) {
			return cty.NullVal(part.Type()), nil
		}
		return part, nil
	})
	return result
}

// contains and signOf refuse what Terraform does, and newer releases of cty allow: a null, and a fraction.
func contains(args []cty.Value) (cty.Value, error) { return stdlib.ContainsFunc.Call(args) }

func signOf(args []cty.Value) (cty.Value, error) {
	if !args[0].AsBigFloat().IsInt() {
		return cty.NilVal, errArgument
	}
	return stdlib.SignumFunc.Call(args)
}

// distinct takes linear time, where cty's compares each item with all before it.
func distinct(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(args[0].Type()), nil
	}
	if args[0].LengthInt() == 0 {
		return args[0], nil
	}
	var items []cty.Value
	alike := map[int][]cty.Value{}
	for _, item := range args[0].AsValueSlice() {
		hash := item.Hash()
		if !slices.ContainsFunc(alike[hash], item.RawEquals) {
			alike[hash] = append(alike[hash], item)
			items = append(items, item)
		}
	}
	return cty.ListVal(items), nil
}

// anyIs gives the wanted flag if the list has it, and else its opposite. Null counts as false.
func anyIs(wanted cty.Value) implementation {
	return func(args []cty.Value) (cty.Value, error) {
		for _, flag := range args[0].AsValueSlice() {
			if flag.IsNull() {
				flag = cty.False
			}
			if flag.RawEquals(wanted) {
				return wanted, nil
			}
		}
		if !args[0].IsWhollyKnown() {
			return cty.UnknownVal(cty.Bool), nil
		}
		return wanted.Not(), nil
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
	if !args[0].Type().IsListType() && !args[0].Type().IsTupleType() {
		return cty.NilVal, errArgument
	}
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
	common, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	if common == cty.NilType {
		return cty.NilVal, errArgument
	}
	keyList, keyErr := convert.Convert(args[1], common)
	wantedList, wantedErr := convert.Convert(args[2], common)
	if keyErr != nil || wantedErr != nil {
		return cty.NilVal, errArgument
	}
	values, keys, wanted := args[0].AsValueSlice(), keyList.AsValueSlice(), wantedList.AsValueSlice()
	if len(values) != len(keys) {
		return cty.NilVal, errArgument
	}
	var matched []cty.Value
	for i, key := range keys {
		if slices.ContainsFunc(wanted, key.RawEquals) {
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
