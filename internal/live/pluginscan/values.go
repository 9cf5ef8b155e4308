package pluginscan

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// jsonOf returns a value as a state would spell it.
func jsonOf(v cty.Value) value.Value {
	t := v.Type()
	switch {
	case t == cty.NilType:
		return value.Value{}
	case !v.IsKnown():
		return value.Unread()
	case v.IsNull():
		return value.NewNull()
	case t == cty.String:
		return value.NewString(v.AsString())
	case t == cty.Bool:
		return value.NewBool(v.True())
	case t == cty.Number:
		number, _ := value.ParseNumber(v.AsBigFloat().Text('f', -1)) // infinity is absent
		return number
	case t.IsObjectType() || t.IsMapType():
		var members []value.Member
		for name, member := range v.Elements() {
			members = append(members, value.Member{Name: name.AsString(), Value: jsonOf(member)})
		}
		return value.NewObject(members...)
	default:
		var items []value.Value
		for _, item := range v.Elements() {
			items = append(items, jsonOf(item))
		}
		return value.NewList(items...)
	}
}

func with(object cty.Value, attributes map[string]cty.Value) cty.Value {
	if len(attributes) == 0 || object.IsNull() {
		return object
	}
	members := object.AsValueMap()
	maps.Copy(members, attributes)
	return cty.ObjectVal(members)
}

// withoutZeros leaves out every empty string, false and zero, which the SDK stores for much that code leaves out.
func withoutZeros(config cty.Value) cty.Value {
	changed, _ := cty.Transform(config, func(path cty.Path, v cty.Value) (cty.Value, error) { // it never fails
		isZero := v.RawEquals(cty.StringVal("")) || v.RawEquals(cty.False) || v.RawEquals(cty.Zero)
		if !isZero {
			return v, nil
		}
		if _, isAttribute := path[len(path)-1].(cty.GetAttrStep); isAttribute {
			return cty.NullVal(v.Type()), nil
		}
		return v, nil
	})
	return changed
}

func isText(object cty.Value, name string) bool {
	return object.Type().HasAttribute(name) && object.Type().AttributeType(name) == cty.String
}

func textOf(object cty.Value, name string) string {
	if !isText(object, name) || object.GetAttr(name).IsNull() || !object.GetAttr(name).IsKnown() {
		return ""
	}
	return object.GetAttr(name).AsString()
}
