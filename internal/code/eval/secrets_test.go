package eval_test

import (
	"slices"
	"testing"

	"driftscan/internal/code/eval"
	"driftscan/internal/types/secrecy"
)

func TestWhatGoesIntoASensitiveValueIsCollected(t *testing.T) {
	const hidden = "variable \"x\" {\n  sensitive = true\n}\n"
	const local = "locals {\n  a = \"hunter2\"\n  b = \"plain\"\n}\n"
	const given = `x = "hunter2"`
	for name, code := range map[string]files{
		"ephemeral":  {"main.tf": "variable \"x\" {\n  ephemeral = true\n}\n", "terraform.tfvars": given},
		"overridden": {"main.tf": hidden, "terraform.tfvars": given, "z.auto.tfvars": `x = "other"`},
		"a key":      {"main.tf": hidden, "terraform.tfvars": `x = { hunter2 = true }`},
		"encoded":    {"main.tf": "locals {\n  c = sensitive(base64encode(local.a))\n}\n"},
		"an input":   {"main.tf": "module \"m\" {\n  source = \"./m\"\n  x = local.a\n}\n", "m/main.tf": hidden},
		"an output":  {"main.tf": "output \"o\" {\n  value = local.a\n  sensitive = true\n}\n"},
		"a provider": {"main.tf": "provider \"other\" {\n  token = local.a\n  host = local.b\n}\n"},
		"a resource": {"main.tf": "resource \"kubernetes_secret\" \"s\" {\n  data = { a = local.a }\n}\n"},
		"unexpanded": {"main.tf": "resource \"other_user\" \"u\" {\n  count = 0\n  password = local.a\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			code["main.tf"] += local + probe("local.b")
			var secrets secrecy.Texts
			evaluate(t, code, eval.Inputs{}).CollectSecrets(&secrets)
			if got := secrets.Mask("hunter2 plain"); got != "(sensitive) plain" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestASensitiveKeyIsToldFromASensitiveValue(t *testing.T) {
	const variable = "variable \"x\" {\n  default = \"hunter2\"\n  sensitive = true\n}\n"
	for expression, want := range map[string]bool{
		`{ (var.x) = 1 }`:             true,
		`{ (sensitive("abcd")) = 1 }`: true,
		`{ name = var.x }`:            false,
		`sensitive({ name = var.x })`: false,
	} {
		marked := evaluate(t, files{"main.tf": variable + probe(expression)}, eval.Inputs{}).At("probe.it").Sensitive
		if slices.Contains(marked, "v."+secrecy.Keys) != want {
			t.Errorf("%s marks %q", expression, marked)
		}
	}
}
