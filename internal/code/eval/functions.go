package eval

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func (e *Evaluation) newContext() *hcl.EvalContext {
	functions := maps.Clone(pureFunctions())
	maps.Copy(functions, e.fileFunctions())
	maps.Copy(functions, e.budget.guardedFunctions())
	return &hcl.EvalContext{
		Functions: functions,
		Variables: map[string]cty.Value{budgetName: cty.CapsuleVal(budgetType, &e.budget)},
	}
}

// provideFunctions makes the result of any other function unknown, such as timestamp or a provider's.
// An error would be wrong, since try would take it for the code's own.
func (e *Evaluation) provideFunctions(names []string) {
	functions := e.context.Functions
	for _, name := range names {
		if _, has := functions[name]; has {
			continue
		}
		functions[name] = unknownFunction
		if core, has := functions[strings.TrimPrefix(name, "core::")]; has {
			functions[name] = core
		}
	}
}

var anything = function.Parameter{
	Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
}

var unknownFunction = function.New(&function.Spec{
	VarParam: &anything,
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
})

type implementation func(args []cty.Value) (cty.Value, error)

// define makes a function of the given parameters. Unless one allows them, it is spared unknown and marked values.
func define(impl implementation, types ...cty.Type) function.Function {
	parameters := make([]function.Parameter, len(types))
	for i, t := range types {
		parameters[i] = function.Parameter{Type: t}
	}
	return function.New(&function.Spec{
		Params: parameters,
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

// defineRaw makes a function that is given its arguments as they are, be they null, unknown or marked.
func defineRaw(least, most int, impl implementation) function.Function {
	return function.New(&function.Spec{
		Params:   slices.Repeat([]function.Parameter{anything}, least),
		VarParam: &anything,
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if len(args) > most {
				return cty.NilVal, errArgument
			}
			return impl(args)
		},
	})
}

func defineUnary(impl func(cty.Value) cty.Value) function.Function {
	return defineRaw(1, 1, func(args []cty.Value) (cty.Value, error) { return impl(args[0]), nil })
}

// guardedFunctions can ask for any amount of time or memory.
func (b *budget) guardedFunctions() map[string]function.Function {
	return map[string]function.Function{
		"format":     b.guarded(stdlib.FormatFunc, hasHugeWidth),
		"formatlist": b.guarded(stdlib.FormatListFunc, hasHugeWidth),
		"indent":     b.guarded(stdlib.IndentFunc, multipliesTooFar),
		"join":       convertingTo(b.guarded(stdlib.JoinFunc, multipliesTooFar), cty.String, cty.List(cty.String)),
		"replace":    b.guarded(define(replace, cty.String, cty.String, cty.String), replacesTooMuch),
		"setproduct": b.guarded(stdlib.SetProductFunc, hasTooManyCombinations),
		"jsondecode": b.guarded(stdlib.JSONDecodeFunc, isTooDeep),
		"yamldecode": b.guarded(ctyyaml.YAMLDecodeFunc, expandsTooFar),
		"tonumber":   b.guarded(stdlib.MakeToFunc(cty.Number), func([]cty.Value) bool { return false }),
	}
}

// guarded spends all of an expression's budget if a result is huge, or if the arguments ask for too much.
func (b *budget) guarded(inner function.Function, isTooMuch func(args []cty.Value) bool) function.Function {
	return function.New(&function.Spec{
		Params:   inner.Params(),
		VarParam: inner.VarParam(),
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !isTooMuch(args) {
				if result, err := inner.Call(args); err != nil || !isHuge(result) {
					return result, err
				}
			}
			b.spend(maxRounds + 1)
			return cty.DynamicVal, nil
		},
	})
}

func conversionTo(wanted cty.Type) function.Function {
	return convertingTo(stdlib.MakeToFunc(wanted), wanted)
}

var pureFunctions = sync.OnceValue(func() map[string]function.Function {
	all := map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc,

		"chomp": stdlib.ChompFunc, "lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "title": stdlib.TitleFunc,
		"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "split": stdlib.SplitFunc,
		"strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "trim": stdlib.TrimFunc,
		"trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc, "trimspace": stdlib.TrimSpaceFunc,

		"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc,
		"concat":  stdlib.ConcatFunc,
		"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc,
		"merge": stdlib.MergeFunc, "range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc,
		"slice": stdlib.SliceFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,

		"compact": convertingTo(stdlib.CompactFunc, cty.List(cty.String)),
		"sort":    convertingTo(stdlib.SortFunc, cty.List(cty.String)),

		"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc,
		"setunion": stdlib.SetUnionFunc,

		"csvdecode": stdlib.CSVDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"yamlencode": ctyyaml.YAMLEncodeFunc, "formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc,

		"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
		"tobool":   stdlib.MakeToFunc(cty.Bool),
		"tostring": stdlib.MakeToFunc(cty.String),
		"tolist":   conversionTo(cty.List(cty.DynamicPseudoType)),
		"toset":    conversionTo(cty.Set(cty.DynamicPseudoType)),
		"tomap":    conversionTo(cty.Map(cty.DynamicPseudoType)),
	}
	maps.Copy(all, collectionFunctions())
	maps.Copy(all, textFunctions())
	maps.Copy(all, encodingFunctions())
	maps.Copy(all, networkFunctions())
	return all
})
