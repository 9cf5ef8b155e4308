package eval_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/services"
)

type files map[string]string

// evaluate writes model-written code into a new working folder. A file "state" has the resources of its state.
func evaluate(tb testing.TB, code files, inputs eval.Inputs) *eval.Evaluation {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	for name, text := range code {
		err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644))
		if err != nil {
			tb.Fatal(err)
		}
	}
	folder := "."
	if code["root/main.tf"]+code["root/terragrunt.hcl"] != "" {
		folder = "root"
	}
	inputs.Getenv = func(name string) string { return code["$"+name] }
	config, err := eval.NewFiles(inputs.Getenv).Load(folder, ".terraform")
	if err != nil {
		tb.Fatal(err)
	}
	text := `{"version": 4, "resources": [` + code["state"] + `]}`
	state, err := tfstate.ParseAll(services.All(), "state", strings.NewReader(text))
	if err != nil {
		tb.Fatal(err)
	}
	inputs.Config, inputs.Objects = config, state.Objects
	result, err := eval.Evaluate(inputs)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func probe(expression string) string {
	return "resource \"probe\" \"it\" {\n  v = " + expression + "\n}\n"
}

func probed(e *eval.Evaluation) string {
	v := e.At("probe.it").Arguments.Get("v")
	if v.Kind() == value.Unknown {
		return "unknown"
	}
	return v.String()
}

func stored(address, attributes string) string {
	mode, steps := "managed", strings.Split(address, ".")
	if steps[0] == "data" {
		mode, steps = "data", steps[1:]
	}
	const resource = `{"mode": %q, "module": %q, "type": %q, "name": %q,
		"instances": [{"attributes": %s}]}`
	module, last := strings.Join(steps[:len(steps)-2], "."), steps[len(steps)-2:]
	return fmt.Sprintf(resource, mode, module, last[0], last[1], attributes)
}

func TestVariablesComeInTerraformsOrder(t *testing.T) {
	const declared = "variable \"v\" {\n  type    = list(string)\n  default = [\"default\"]\n}\n"
	code := files{
		"main.tf":          declared + probe("var.v[0]"),
		"$TF_VAR_v":        `["environment"]`,
		"terraform.tfvars": `v = ["tfvars"]`, "terraform.tfvars.json": `{"v": ["json"]}`,
		"a.auto.tfvars": `v = ["a"]`, "b.auto.tfvars": `v = ["b"]`, "named.tfvars": `v = ["named"]`,
	}
	flag, file := eval.Assignment{Name: "v", Text: `["flag"]`}, eval.Assignment{File: "named.tfvars"}
	check := func(want string, assignments ...eval.Assignment) {
		t.Helper()
		if got := probed(evaluate(t, code, eval.Inputs{Assignments: assignments})); got != `"`+want+`"` {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	check("named", flag, file)
	check("flag", file, flag)
	for _, next := range [][2]string{
		{"b", "b.auto.tfvars"}, {"a", "a.auto.tfvars"}, {"json", "terraform.tfvars.json"},
		{"tfvars", "terraform.tfvars"}, {"environment", "$TF_VAR_v"}, {"default", ""},
	} {
		check(next[0])
		delete(code, next[1])
	}
}

func TestReferencesTakeTheStatesValues(t *testing.T) {
	e := evaluate(t, files{
		"main.tf": probe(`[a_b.new["x"].id, data.a_b.c.id, module.m.id, a_b.counted[0].id]`) + `
			resource "a_b" "new" { for_each = toset(["x", "y"]) }
			resource "a_b" "counted" { count = 1 }
			data "a_b" "c" {}
			module "m" { source = "./m" }
			moved {
			  from = a_b.old
			  to   = a_b.new["x"]
			}
			import {
			  to = a_b.new["y"]
			  id = "y"
			}`,
		"m/main.tf": "resource \"a_b\" \"c\" {}\noutput \"id\" { value = a_b.c.id }\n" +
			"moved {\n  from = a_b.first\n  to   = a_b.c\n}\n",
		"state": strings.Join([]string{
			stored("a_b.old", `{"id": "moved"}`), stored("data.a_b.c", `{"id": "data"}`),
			stored("module.m.a_b.first", `{"id": "inner"}`), stored("a_b.counted", `{"id": "single"}`),
		}, ","),
	}, eval.Inputs{})
	if got := probed(e); got != `["moved","data","inner","single"]` {
		t.Error(got)
	}
	fresh := e.At(`a_b.new["y"]`)
	if e.Find("a_b.old").Address != `a_b.new["x"]` || !fresh.IsImported || fresh.StoredAs != "" {
		t.Errorf("the move or the import is lost: %+v", fresh)
	}
}

func TestModulesMayUseEachOthersOutputs(t *testing.T) {
	e := evaluate(t, files{
		"main.tf": probe("module.a.out") + "module \"a\" {\n  source = \"./m\"\n  in = module.b.out\n}\n" +
			"module \"b\" {\n  source = \"./m\"\n  in = module.a.own\n}\n",
		"m/main.tf": "variable \"in\" {}\noutput \"out\" { value = var.in }\noutput \"own\" { value = 7 }\n",
	}, eval.Inputs{})
	if probed(e) != "7" || len(e.Problems) > 0 {
		t.Errorf("got %s with %v", probed(e), e.Problems)
	}
}

func TestWhatDrawsOnASensitiveValueIsMarked(t *testing.T) {
	e := evaluate(t, files{"main.tf": "variable \"key\" {\n  default   = \"k\"\n  sensitive = true\n}\n" +
		"resource \"probe\" \"it\" {\n  plain = 1\n  inner {\n    v = lookup({ a = \"-${var.key}\" }, \"a\")\n  }\n}\n",
	}, eval.Inputs{})
	if got := e.At("probe.it").Sensitive; !slices.Equal(got, []string{"inner.v"}) {
		t.Error(got)
	}
}

func TestNoFileOutsideTheRepositoryIsRead(t *testing.T) {
	for path, want := range map[string]string{"own": `"a"`, "../beside": "unknown", ".git/config": "unknown"} {
		code := files{"root/own": "a", "root/.git/config": "b", "beside": "c"}
		code["root/main.tf"] = probe(`try(file("` + path + `"), "")`)
		if got := probed(evaluate(t, code, eval.Inputs{})); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestACycleOrAHugeExpansionEndsInAProblem(t *testing.T) {
	doubling := func(start, step string) string {
		code := "locals {\n  v0 = " + start + "\n"
		for i := range 60 {
			code += fmt.Sprintf("  v%d = %s\n", i+1, strings.ReplaceAll(step, "X", fmt.Sprint("local.v", i)))
		}
		return code + "}\n" + probe("length(jsonencode(local.v60))")
	}
	nested := "a0: &a0 [1, 1]\n"
	for i := range 60 {
		nested += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, code := range map[string]string{
		"a cycle":   "locals {\n  a = local.b\n  b = local.a\n}\n" + probe("local.a"),
		"loops":     probe("try(" + strings.Repeat("[for n in range(1000) : ", 3) + "1]]], 0)"),
		"a string":  doubling(`"ab"`, `"${X}${X}"`),
		"a list":    doubling(`[1]`, `[X, X]`),
		"a count":   "resource \"a_b\" \"c\" { count = 1e12 }\n" + probe("length(a_b.c)"),
		"aliases":   probe(`length(yamldecode(file("nested.yaml")))`),
		"templates": probe(`templatefile("loop.tpl", {})`),
	} {
		t.Run(name, func(t *testing.T) {
			const loop = `${templatefile("loop.tpl", {})}`
			e := evaluate(t, files{"main.tf": code, "loop.tpl": loop, "nested.yaml": nested}, eval.Inputs{})
			if probed(e) != "unknown" || len(e.Problems) == 0 {
				t.Errorf("got %.50s with %v", probed(e), e.Problems)
			}
		})
	}
	for _, expression := range []string{`"n${1e99999999}"`, `format("%999999999d", 1)`, `indent(1e9, "a\nb")`} {
		if got := probed(evaluate(t, files{"main.tf": probe(expression)}, eval.Inputs{})); got != "unknown" {
			t.Errorf("%s is %.50s", expression, got)
		}
	}
}

func TestAValueIsTracedToItsBytes(t *testing.T) {
	code := files{
		"main.tf": "# Délai\nvariable \"sites\" {}\nmodule \"m\" {\n  source = \"./m\"\n" +
			"  in = merge({ a = 1 }, { for k, s in var.sites : k => s.n if true })\n}\n" + probe("module.m.out"),
		"m/main.tf":        "variable \"in\" {}\noutput \"out\" { value = true ? lookup(var.in, \"b\", 0) : 0 }\n",
		"terraform.tfvars": "# é\nsites = { b = { n = 42 } }\n",
	}
	block, _ := evaluate(t, code, eval.Inputs{}).At("probe.it").Enter(nil)
	where := block.Origins("v", nil, value.NewInt(5))[0].Range()
	if got := string(where.SliceBytes([]byte(code[where.Filename]))); got != "42" {
		t.Errorf("the origin is %q in %s", got, where.Filename)
	}
}

// BenchmarkEvaluate has 1,000 instances, through a module with a typed variable and a dynamic block.
func BenchmarkEvaluate(b *testing.B) {
	e := evaluate(b, files{
		"main.tf": `
			locals {
			  sites = { for i in range(1000) : "site-${i}" => { zones = ["a", "b"], labels = { n = i } } }
			}
			module "site" {
			  for_each = local.sites
			  source   = "./site"
			  name     = each.key
			  settings = each.value
			}`,
		"site/main.tf": `
			variable "name" {}
			variable "settings" {
			  type = object({ zones = list(string), labels = map(string), timeout = optional(number, 30) })
			}
			resource "google_compute_backend_service" "this" {
			  name        = var.name
			  timeout_sec = var.settings.timeout
			  description = jsonencode(merge({ team = "web" }, var.settings.labels))
			  dynamic "backend" {
			    for_each = toset(var.settings.zones)
			    content { group = format("zones/%s/instanceGroups/%s", backend.value, var.name) }
			  }
			}`,
	}, eval.Inputs{})
	for b.Loop() {
		if again, err := eval.Evaluate(e.Inputs); err != nil || len(again.Instances) != 1000 {
			b.Fatal(err)
		}
	}
}
