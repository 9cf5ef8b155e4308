package fix_test

import (
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/edit/fix"
)

// descriptions are the places in which code may keep the description "old".
var descriptions = []struct {
	argument string
	files    files
}{
	{`"old" # a note`, nil},
	{`"o${"l"}d"`, nil},
	{"trimspace(<<-END\n    old\n    END\n  )", nil},
	{"var.text", files{"terraform.tfvars": "text = \"old\"\r\n"}},
	{"var.text", files{"terraform.tfvars.json": `{"text": "old"}`}},
	{"local.text", files{"locals.tf.json": `{"locals": {"text": "old"}}`}},
	{`yamldecode(file("a.yaml")).text`, files{"a.yaml": "text: old # a note\n"}},
	{`yamldecode(file("a.yaml")).text`, files{"a.yaml": "{text: 'old'}\n"}},
	{`jsondecode(file("a.json")).text`, files{"a.json": `{"text": "old"}`}},
}

// Whatever text the cloud has, the edited code parses and gives that text, or nothing is edited.
func FuzzEditedCodeGivesTheLiveText(f *testing.F) {
	for place := range descriptions {
		f.Add(uint8(place), "${a} %{b} \"c\" 'd' \\ é: #\nEND\n")
	}
	f.Fuzz(func(t *testing.T, place uint8, text string) {
		// Terraform puts every string into Unicode's composed form.
		if !utf8.ValidString(text) || cty.StringVal(text).AsString() != text {
			t.Skip()
		}
		description := descriptions[int(place)%len(descriptions)]
		live := value.NewObject().With("description", value.NewString(text)).String()
		const variable = "variable \"text\" {\n  default = \"\"\n}\n"
		s := one(variable, "  description = "+description.argument+"\n", `"description": "old"`, live)
		maps.Copy(s.files, description.files)

		outcome, after := s.fix(t)
		config, err := tfconfig.NewFiles().Load(".", ".terraform")
		if err != nil {
			t.Fatalf("%v after:\n%s", err, fix.Patch(outcome.Files))
		}
		code, err := eval.Evaluate(eval.Inputs{Config: config, Getenv: func(string) string { return "" }})
		if err != nil {
			t.Fatalf("%v after:\n%s", err, fix.Patch(outcome.Files))
		}
		got := code.At(serviceType + ".shop").Arguments.Get("description")
		switch {
		case len(outcome.Left) > 0 && !maps.Equal(after, s.files):
			t.Errorf("the change is left, and yet:\n%s", fix.Patch(outcome.Files))
		case len(outcome.Left) == 0 && strings.TrimSpace(text) != "" && got.Text() != text:
			t.Errorf("the code gives %s after:\n%s", got, fix.Patch(outcome.Files))
		}
	})
}
