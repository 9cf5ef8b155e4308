package fix_test

import (
	"strings"
	"testing"

	"driftscan/internal/command/run"
)

func TestAnExpressionIsSolvedForItsInput(t *testing.T) {
	for expression, want := range map[string]string{
		"var.n * 30": "3", "30 * var.n": "3", "local.half_minute * var.n": "3", "(var.n + 1) * 20 + 0": "",
		"var.n + 58": "32", "100 - var.n * 20": "", "120 / var.n": "", "var.n * 60 / 2": "3", "64 - var.n - 2": "-28",
	} {
		t.Run(expression, func(t *testing.T) {
			const above = "variable \"n\" {}\nlocals {\n  half_minute = 30\n}\n"
			s := one(above, "\n  timeout_sec = "+expression+"\n", "", slower)
			s = s.with(files{"terraform.tfvars": "n = 2\n"}, run.FixOptions{})
			if want == "" { // no whole number gives it
				s.wantEdit(t, "main.tf", "= "+expression, "= 90")
			} else {
				s.wantEdit(t, "terraform.tfvars", "2", want)
			}
		})
	}
	for _, expression := range []string{`"${var.n}-data"`, `format("%s-data", var.n)`, `join("-", [var.n, "data"])`} {
		t.Run(expression, func(t *testing.T) {
			s := one("variable \"n\" {}\n", "\n  description = "+expression+"\n",
				`"description": "web-data"`, `{"description": "ops-data"}`)
			s.with(files{"terraform.tfvars": "n = \"web\"\n"}, run.FixOptions{}).
				wantEdit(t, "terraform.tfvars", "web", "ops")
		})
	}
}

func TestABlockThatAnEmptyValueSwitchesOff(t *testing.T) {
	const block = "\n  dynamic \"circuit_breakers\" {\n    for_each = CONDITION ? [1] : []\n" +
		"    content {\n      max_connections = VALUE\n    }\n  }\n"
	for _, test := range []struct{ condition, value, off, on string }{
		{"local.it.most != null", "local.it.most", "{ most = null }", "{ most = 5 }"},
		{"(null != local.it)", "local.it.most", "null", "{ most = 5 }"},
		{"local.it > 0", "local.it", "0", "5"},
		{"true && !(local.it == null)", "local.it", "null", "5"},
	} {
		body := strings.NewReplacer("CONDITION", test.condition, "VALUE", test.value).Replace(block)
		it := func(text string) string { return "locals {\n  it = " + text + "\n}\n" }
		t.Run(test.condition+" comes", func(t *testing.T) {
			one(it(test.off), body, "", "{"+breakers+"}").wantEdit(t, "main.tf", it(test.off), it(test.on))
		})
		t.Run(test.condition+" goes", func(t *testing.T) {
			one(it(test.on), body, breakers, `{"circuitBreakers": null}`).
				wantEdit(t, "main.tf", it(test.on), it(test.off))
		})
	}
}

func TestAnInstalledModuleZipsAListOfMaps(t *testing.T) {
	const module = `variable "sites" { type = list(map(any)) }
		locals {
		  names = [for site in toset(var.sites) : site.name]
		  sites = zipmap(local.names, tolist(toset(var.sites)))
		}
	`
	const call = "module \"lb\" {\n  source = \"example/lb/google\"\n" +
		"  sites = [\n    SHOP,\n    { name = \"cart\" },\n  ]\n}\n"
	for shop, edited := range map[string]string{
		`{ name = "shop", timeout = 60 }`: `{ name = "shop", timeout = 90 }`,
		`{ name = "shop" }`:               `{ name = "shop", timeout = 90 }`,
	} {
		s := two(module, bySite)
		s.files = files{
			".terraform/modules/lb/main.tf":   s.files["main.tf"],
			".terraform/modules/modules.json": `{"Modules": [{"Key": "lb", "Dir": ".terraform/modules/lb"}]}`,
			"main.tf":                         strings.Replace(call, "SHOP", shop, 1),
		}
		for i := range s.resources {
			s.resources[i].address = "module.lb." + s.resources[i].address
		}
		s.wantEdit(t, "main.tf", shop, edited)
	}
}

func TestAnArgumentTakesThePlaceOfOneThatItConflictsWith(t *testing.T) {
	const ranges = `["10.0.0.0/8"]`
	t.Run("blocks, of which there must be one", func(t *testing.T) {
		s := firewall(ranges, ranges, ranges+`, "allowed": null, "denied": [{"IPProtocol": "tcp"}]`)
		s.options.KeepRisky = true
		s.wantEdit(t, "main.tf", "  allow {", "\n  deny {")
	})
	t.Run("lists, of which even an empty one conflicts", func(t *testing.T) {
		s := firewall(ranges+"\n  target_tags   = local.tags", ranges+`, "targetTags": ["web"]`,
			ranges+`, "targetTags": null, "targetServiceAccounts": ["a@example.com"]`)
		s.files["locals.tf"] = "locals {\n  tags = [\"web\"]\n}\n"
		outcome, after := s.fix(t)
		isSwapped := strings.Contains(after["locals.tf"], "null") && strings.Contains(after["main.tf"], "a@example.com")
		if !isSwapped || len(outcome.Left) > 0 {
			t.Errorf("left %v in %v", outcome.Left, after)
		}
	})
}
