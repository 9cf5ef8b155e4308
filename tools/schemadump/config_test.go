package main

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/types/schema"
)

const example = `{"name":"example","element":"block","fields":[
	{"name":"by_name","element":"block","shape":"map","assigned":true,"optional":true,"fields":[
		{"name":"size","element":"number","optional":true}]},
	{"name":"one","element":"block","shape":"object","single":true,"optional":true,"fields":[
		{"name":"name","element":"string","optional":true}]}]}`

func TestBlocksThatAreNoListsAreWrittenAndConfigured(t *testing.T) {
	root := new(schema.Field)
	if err := json.Unmarshal([]byte(example), root); err != nil {
		t.Fatal(err)
	}
	root.SetPaths()
	var out bytes.Buffer
	if err := write(&out, root, 0); err != nil || out.String() != example {
		t.Errorf("got %v and\n%s", err, &out)
	}
	implied := cty.Object(map[string]cty.Type{
		"by_name": cty.Map(cty.Object(map[string]cty.Type{"size": cty.Number})),
		"one":     cty.Object(map[string]cty.Type{"name": cty.String}),
	})
	for path, v := range map[string]cty.Value{"by_name.size": cty.NumberIntVal(7), "one.name": cty.StringVal("a")} {
		config := object(implied, around(root, root.Find(path), v))
		if !config.Type().Equals(implied) || !lookUp(config, path).RawEquals(v) {
			t.Errorf("a configuration for %s is %#v", path, config)
		}
	}
}
