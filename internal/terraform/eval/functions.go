package eval

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-cty-funcs/encoding"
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

// define makes a function of the given parameters. Unless one allows them, it is spared unknown and marked values.
func define(impl func(args []cty.Value) (cty.Value, error), types ...cty.Type) function.Function {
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
func defineRaw(least int, impl func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params:   slices.Repeat([]function.Parameter{anything}, least),
		VarParam: &anything,
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

// guarded makes a function's result unknown if it is huge, or if isTooMuch says that the arguments ask for too much.
func guarded(inner function.Function, isTooMuch func(args []cty.Value) bool) function.Function {
	return function.New(&function.Spec{
		Params:   inner.Params(),
		VarParam: inner.VarParam(),
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if isTooMuch(args) {
				return cty.DynamicVal, nil
			}
			result, err := inner.Call(args)
			if err == nil && isHuge(result) {
				return cty.DynamicVal, nil
			}
			return result, err
		},
	})
}

func neverTooMuch([]cty.Value) bool { return false }

var pureFunctions = sync.OnceValue(func() map[string]function.Function {
	all := map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc,
		"signum": stdlib.SignumFunc,

		"chomp": stdlib.ChompFunc, "lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "title": stdlib.TitleFunc,
		"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "split": stdlib.SplitFunc,
		"strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "trim": stdlib.TrimFunc,
		"trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc, "trimspace": stdlib.TrimSpaceFunc,

		"format":     guarded(stdlib.FormatFunc, hasHugeWidth),
		"formatlist": guarded(stdlib.FormatListFunc, hasHugeWidth),
		"indent":     guarded(stdlib.IndentFunc, multipliesTooFar),
		"join":       guarded(stdlib.JoinFunc, multipliesTooFar),
		"setproduct": guarded(stdlib.SetProductFunc, hasTooManyCombinations),
		"jsondecode": guarded(stdlib.JSONDecodeFunc, isTooDeep),
		"yamldecode": guarded(ctyyaml.YAMLDecodeFunc, isTooDeep),

		"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
		"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc,
		"merge": stdlib.MergeFunc, "range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc,
		"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,

		"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc,
		"setunion": stdlib.SetUnionFunc,

		"base64decode": encoding.Base64DecodeFunc, "base64encode": encoding.Base64EncodeFunc,
		"urlencode": encoding.URLEncodeFunc, "csvdecode": stdlib.CSVDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"yamlencode": ctyyaml.YAMLEncodeFunc, "formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc,

		"cidrhost": cidr.HostFunc, "cidrnetmask": cidr.NetmaskFunc,
		"cidrsubnet": cidr.SubnetFunc, "cidrsubnets": cidr.SubnetsFunc,

		"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
		"tobool":   stdlib.MakeToFunc(cty.Bool),
		"tostring": stdlib.MakeToFunc(cty.String),
		"tonumber": guarded(stdlib.MakeToFunc(cty.Number), neverTooMuch),
		"tolist":   stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"toset":    stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tomap":    stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	}
	maps.Copy(all, collectionFunctions())
	maps.Copy(all, textFunctions())
	return all
})
