package pluginscan

import (
	"context"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/types/schema"
)

// planCode returns the state that the provider plans for the live resource's code. It is absent if there is no code,
// or the provider refuses it. The error is dropped, since it may quote a secret that only the code has.
func (r *reading) planCode(ctx context.Context) value.Value {
	if r.Written == nil {
		return value.Value{}
	}
	config := configuredItem(r.read.Schema, r.Written.Arguments, r.stored.Value)
	for name, filled := range r.filled {
		if config.GetAttr(name).IsNull() {
			config = with(config, map[string]cty.Value{name: filled})
		}
	}
	plan, err := r.plan(ctx, r.schema.Arguments(config))
	if err != nil {
		return value.Value{}
	}
	return plan.State
}

// configuredItem returns an item's arguments in the provider's types. What is not known is as stored has it.
func configuredItem(block *schema.Field, arguments value.Value, stored cty.Value) cty.Value {
	members := map[string]cty.Value{}
	for name, t := range stored.Type().AttributeTypes() {
		members[name] = cty.NullVal(t)
		if !stored.IsNull() {
			members[name] = stored.GetAttr(name)
		}
		field := block.Find(name)
		if field != nil { // the timeouts are not among the fields
			members[name] = configured(field, arguments.Get(name), members[name])
		}
	}
	if len(members) == 0 {
		return cty.EmptyObjectVal
	}
	return cty.ObjectVal(members)
}

func configured(field *schema.Field, written value.Value, stored cty.Value) cty.Value {
	isKnown := written.IsWhollyKnown()
	canPairItems := isKnown || field.Shape == schema.List // an unknown value needs the stored item at its position
	switch {
	case isKnown && !written.IsSet():
		return cty.NullVal(stored.Type())
	case field.IsBlock() && len(written.Items()) > 0 && canPairItems:
		return configuredBlock(field, written.Items(), stored)
	case !isKnown:
		return stored
	}
	converted, err := convert.Convert(eval.ToCty(written), stored.Type())
	if err != nil {
		return stored
	}
	return converted
}

func configuredBlock(block *schema.Field, written []value.Value, stored cty.Value) cty.Value {
	items := make([]cty.Value, len(written))
	for i, arguments := range written {
		if arguments.Kind() != value.Object {
			return stored
		}
		storedItem := cty.NullVal(stored.Type().ElementType())
		if block.Shape == schema.List && !stored.IsNull() && i < stored.LengthInt() {
			storedItem = stored.Index(cty.NumberIntVal(int64(i)))
		}
		items[i] = configuredItem(block, arguments, storedItem)
	}
	switch {
	case !cty.CanListVal(items):
		return stored
	case block.Shape == schema.Set:
		return cty.SetVal(items)
	default:
		return cty.ListVal(items)
	}
}
