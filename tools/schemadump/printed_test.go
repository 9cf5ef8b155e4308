package main

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/zclconf/go-cty/cty"
)

const printedExample = `{
	"attributes": {
		"by_name": {"type": ["map", ["object", {"size": "number"}]], "optional": true},
		"grid": {"type": ["list", ["list", "string"]], "optional": true},
		"nested": {"nested_type": {"nesting_mode": "single", "attributes": {
			"on": {"type": "bool", "required": true}}}, "optional": true},
		"password_wo": {"type": "string", "optional": true, "write_only": true}
	},
	"block_types": {
		"few": {"nesting_mode": "set", "min_items": 2, "max_items": 3, "block": {}},
		"one": {"nesting_mode": "group", "block": {"attributes": {"name": {"type": "string", "optional": true}}}},
		"timeouts": {"nesting_mode": "single", "block": {}}
	}
}`

const writtenExample = `{"name":"example","element":"block","fields":[
	{"name":"by_name","element":"block","shape":"map","assigned":true,"optional":true,"fields":[
		{"name":"size","element":"number","optional":true}]},
	{"name":"few","element":"block","shape":"set","min_items":2,"max_items":3,"required":true},
	{"name":"grid","element":"other","shape":"list","optional":true},
	{"name":"nested","element":"block","shape":"object","single":true,"assigned":true,"optional":true,"fields":[
		{"name":"on","element":"bool","required":true}]},
	{"name":"one","element":"block","shape":"object","single":true,"optional":true,"fields":[
		{"name":"name","element":"string","optional":true}]},
	{"name":"password_wo","element":"string","optional":true,"write_only":true}]}`

func TestEveryKindOfNestingIsRepresented(t *testing.T) {
	var block printedBlock
	if err := json.Unmarshal([]byte(printedExample), &block); err != nil {
		t.Fatal(err)
	}
	root := block.resource("example")
	var out bytes.Buffer
	if err := write(&out, root, 0); err != nil || out.String() != writtenExample {
		t.Errorf("got %v and\n%s", err, &out)
	}
	for path, v := range map[string]cty.Value{
		"by_name.size": cty.NumberIntVal(7), "nested.on": cty.True, "one.name": cty.StringVal("a"),
	} {
		config := object(block.impliedType(), around(root, root.Find(path), v))
		if !config.Type().Equals(block.impliedType()) || !lookUp(config, path).RawEquals(v) {
			t.Errorf("a configuration for %s is %#v", path, config)
		}
	}
}
