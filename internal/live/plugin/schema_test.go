package plugin

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

func schemaOf(root block) *Schema {
	return &Schema{Name: "example", Type: root.impliedType(), block: root}
}

func TestEveryKindOfNestingIsRepresented(t *testing.T) {
	named := block{attributes: map[string]attribute{"name": {valueType: cty.String, optional: true}}}
	s := schemaOf(block{
		attributes: map[string]attribute{
			"by_name":     {valueType: cty.Map(cty.Object(map[string]cty.Type{"size": cty.Number})), optional: true},
			"grid":        {valueType: cty.List(cty.List(cty.String)), optional: true},
			"password_wo": {valueType: cty.String, optional: true, writeOnly: true},
		},
		blocks: map[string]nestedBlock{
			"few":      {shape: schema.Set, minItems: 2, maxItems: 3},
			"one":      {shape: schema.Object, block: named},
			"timeouts": {shape: schema.Object},
		},
	})
	want := value.MustParse(`{"name":"example","element":"block","fields":[
		{"name":"by_name","element":"block","shape":"map","assigned":true,"optional":true,"fields":[
			{"name":"size","element":"number","optional":true}]},
		{"name":"few","element":"block","shape":"set","min_items":2,"max_items":3,"required":true},
		{"name":"grid","element":"other","shape":"list","optional":true},
		{"name":"one","element":"block","shape":"object","single":true,"optional":true,"fields":[
			{"name":"name","element":"string","optional":true}]},
		{"name":"password_wo","element":"string","optional":true,"write_only":true}]}`)
	got, err := json.Marshal(s.Fields())
	if err != nil || !value.Equal(value.MustParse(string(got)), want) {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestAProposalKeepsWhatIsComputedOfTheItemsThatStay(t *testing.T) {
	item := block{attributes: map[string]attribute{
		"name": {valueType: cty.String, required: true},
		"uid":  {valueType: cty.String, computed: true},
	}}
	s := schemaOf(block{
		attributes: map[string]attribute{"id": {valueType: cty.String, optional: true, computed: true}},
		blocks: map[string]nestedBlock{
			"list": {shape: schema.List, block: item},
			"set":  {shape: schema.Set, block: item},
		},
	})
	parse := func(text string) cty.Value {
		v, err := ctyjson.Unmarshal([]byte(text), s.Type)
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	stored := parse(`{"id": "old", "list": [{"name": "a", "uid": "0"}, {"name": "b", "uid": "0"}],
		"set": [{"name": "a", "uid": "0"}, {"name": "b", "uid": "0"}]}`)
	live := parse(`{"id": "new", "list": [{"name": "z", "uid": "1"}],
		"set": [{"name": "b", "uid": "2"}, {"name": "c", "uid": "3"}]}`)
	want := parse(`{"id": "new", "list": [{"name": "a", "uid": "1"}, {"name": "b"}],
		"set": [{"name": "a"}, {"name": "b", "uid": "2"}]}`)
	if got := s.Proposed(live, s.Arguments(stored)); !got.RawEquals(want) {
		t.Errorf("got %#v", got)
	}
}

func TestACutOffAnswerIsAnErrorAndNotAResourceThatIsGone(t *testing.T) {
	whole, _ := message(nil).withValues(1, cty.String, cty.StringVal("there"))
	for length := range whole {
		if v, err := whole[:length].first(1).value(cty.String); err == nil {
			t.Errorf("%d bytes gave %#v", length, v)
		}
	}
}
