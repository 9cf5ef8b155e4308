package plugintest

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"

	"driftscan/internal/live/plugin/tfplugin5"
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
		"id": cty.String, "name": cty.String, "project": cty.String, "region": cty.String, "description": cty.String,
		"tier": cty.String, "disk": cty.String, "token": cty.String, "address": cty.String,
		"labels": labelsType, "terraform_labels": labelsType, "effective_labels": labelsType,
		"rule": cty.List(ruleType),
	})
)

var flags = map[string][]protowire.Number{
	"id":               {tfplugin5.AttributeOptional, tfplugin5.AttributeComputed},
	"name":             {tfplugin5.AttributeOptional, tfplugin5.AttributeComputed},
	"project":          {tfplugin5.AttributeOptional, tfplugin5.AttributeComputed},
	"token":            {tfplugin5.AttributeOptional, tfplugin5.AttributeSensitive},
	"address":          {tfplugin5.AttributeComputed},
	"terraform_labels": {tfplugin5.AttributeComputed},
	"effective_labels": {tfplugin5.AttributeComputed},
}

func schemas() []byte {
	reply := field(tfplugin5.SchemasProvider, field(tfplugin5.SchemaBlock, block(providerType)))
	for _, name := range typeNames {
		version := numberField(tfplugin5.SchemaVersion, 1)
		schema := field(tfplugin5.EntryValue, version, field(tfplugin5.SchemaBlock, block(resourceType)))
		reply = append(reply, field(tfplugin5.SchemasResources, textField(tfplugin5.EntryKey, name), schema)...)
	}
	return reply
}

func block(object cty.Type) []byte {
	var encoded []byte
	for name, t := range object.AttributeTypes() {
		if t.IsListType() {
			nested := field(tfplugin5.BlockNested,
				textField(tfplugin5.NestedName, name),
				field(tfplugin5.NestedBlock, block(t.ElementType())),
				numberField(tfplugin5.NestedNesting, tfplugin5.NestingList))
			encoded = append(encoded, nested...)
			continue
		}
		attribute := textField(tfplugin5.AttributeName, name)
		attribute = append(attribute, field(tfplugin5.AttributeType, must(t.MarshalJSON()))...)
		if flags[name] == nil {
			attribute = append(attribute, numberField(tfplugin5.AttributeOptional, 1)...)
		}
		for _, flag := range flags[name] {
			attribute = append(attribute, numberField(flag, 1)...)
		}
		encoded = append(encoded, field(tfplugin5.BlockAttributes, attribute)...)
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
	return field(tfplugin5.ReplyState, field(tfplugin5.ValueMsgpack, must(msgpack.Marshal(v, resourceType))))
}

func errorField(number protowire.Number, summary string) []byte {
	severity := numberField(tfplugin5.DiagnosticSeverity, tfplugin5.SeverityError)
	return field(number, severity, textField(tfplugin5.DiagnosticSummary, summary))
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
	return must(msgpack.Unmarshal(fieldOf(fieldOf(message, number), tfplugin5.ValueMsgpack), t))
}
