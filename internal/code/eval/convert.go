package eval

import (
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// converted is cty's conversion, but in linear time where a long tuple or object has elements of one type.
// cty compares each element's type with every other's.
func converted(v cty.Value, wanted cty.Type) (cty.Value, error) {
	const longFrom = 16
	bare, marks := v.Unmark()
	wantsItems := wanted.IsListType() || wanted.IsSetType()
	isList := bare.Type().IsTupleType() && wantsItems
	isMap := bare.Type().IsObjectType() && wanted.IsMapType()
	isCollection := isList || isMap
	if !isCollection || lengthOf(bare) < longFrom {
		return convert.Convert(v, wanted)
	}
	var items []cty.Value
	entries := map[string]cty.Value{}
	for key, element := range bare.Elements() {
		item, err := converted(element, wanted.ElementType())
		items = append(items, item)
		if err != nil || item.Type().HasDynamicTypes() || !item.Type().Equals(items[0].Type()) {
			return convert.Convert(v, wanted)
		}
		if isMap {
			entries[key.AsString()] = item
		}
	}
	switch {
	case isMap:
		return cty.MapVal(entries).WithMarks(marks), nil
	case wanted.IsSetType():
		return cty.SetVal(items).WithMarks(marks), nil
	default:
		return cty.ListVal(items).WithMarks(marks), nil
	}
}

// convertingTo has a function's arguments converted by us and not by HCL, since they may be long.
// The last of the types is also that of any further argument.
func convertingTo(inner function.Function, types ...cty.Type) function.Function {
	return defineRaw(0, math.MaxInt, func(args []cty.Value) (_ cty.Value, err error) {
		args = slices.Clone(args)
		for i, arg := range args {
			if args[i], err = converted(arg, types[min(i, len(types)-1)]); err != nil {
				return cty.NilVal, err
			}
		}
		return inner.Call(args)
	})
}
