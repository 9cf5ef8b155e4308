package plugintest

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
)

// Every type has the same schema, of version 1. The router stands for the types that have a reader.
var typeNames = []string{"google_widget", "google_secret_manager_secret_version", "google_compute_router"}

var (
	labelsType   = cty.Map(cty.String)
	providerType = cty.Object(map[string]cty.Type{
		"project": cty.String, "region": cty.String, "default_labels": labelsType,
	})
	ruleType     = cty.Object(map[string]cty.Type{"name": cty.String, "port": cty.Number})
	resourceType = cty.Object(map[string]cty.Type{
		"id": cty.String, "project": cty.String, "region": cty.String, "description": cty.String,
		"tier": cty.String, "disk": cty.String, "token": cty.String, "address": cty.String,
		"labels": labelsType, "terraform_labels": labelsType, "effective_labels": labelsType,
		"rule": cty.List(ruleType),
	})
)

// The numbers of an attribute's flags.
const (
	optional  = 5
	computed  = 6
	sensitive = 7
)

var flags = map[string][]protowire.Number{
	"id":               {optional, computed},
	"project":          {optional, computed},
	"token":            {optional, sensitive},
	"address":          {computed},
	"terraform_labels": {computed},
	"effective_labels": {computed},
}

func schemas() []byte {
	reply := field(1, field(2, block(providerType)))
	for _, name := range typeNames {
		schema := field(2, numberField(1, 1), field(2, block(resourceType)))
		reply = append(reply, field(2, textField(1, name), schema)...)
	}
	return reply
}

func block(object cty.Type) []byte {
	const listNesting = 2
	var encoded []byte
	for name, t := range object.AttributeTypes() {
		if t.IsListType() {
			nested := field(3, textField(1, name), field(2, block(t.ElementType())), numberField(3, listNesting))
			encoded = append(encoded, nested...)
			continue
		}
		attribute := slices.Concat(textField(1, name), field(2, must(t.MarshalJSON())))
		if flags[name] == nil {
			attribute = append(attribute, numberField(optional, 1)...)
		}
		for _, flag := range flags[name] {
			attribute = append(attribute, numberField(flag, 1)...)
		}
		encoded = append(encoded, field(2, attribute)...)
	}
	return encoded
}

func field(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}

func textField(number protowire.Number, text string) []byte { return field(number, []byte(text)) }

func numberField(number protowire.Number, n uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), n)
}

// valueField is the resource in a reply, which is always its first field.
func valueField(v cty.Value) []byte {
	return field(1, field(1, must(msgpack.Marshal(v, resourceType))))
}

func errorField(number protowire.Number, summary string) []byte {
	return field(number, numberField(1, 1), textField(2, summary))
}

func fieldOf(message []byte, want protowire.Number) []byte {
	for len(message) > 0 {
		number, _, length := protowire.ConsumeField(message)
		if number == want {
			content, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			return content
		}
		message = message[length:]
	}
	return nil
}

func valueIn(message []byte, number protowire.Number, t cty.Type) cty.Value {
	return must(msgpack.Unmarshal(fieldOf(fieldOf(message, number), 1), t))
}
