package eval_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/code/eval"
)

func TestBlocksExpandAsTerraformsDo(t *testing.T) {
	e := evaluate(t, files{
		"main.tf": `
			resource "a_b" "counted" { count = "2" }
			resource "a_b" "keyed" { for_each = { "x.y" = 1 } }
			resource "a_b" "none" { for_each = toset([]) }
			resource "a_b" "off" {
			  lifecycle { enabled = false }
			}
			resource "a_b" "unknown" { count = length(uuid()) }
			module "absent" { source = "example/absent/google" }
			module "each" {
			  source   = "./m"
			  for_each = toset(["k"])
			}`,
		"m/main.tf": `data "a_b" "inner" {}`,
		"state": stored("a_b.unknown", "{}") + "," + stored("module.absent.a_b.c", "{}") + "," +
			stored("a_b.none", "{}"),
	}, eval.Inputs{})
	var addresses []string
	for _, instance := range e.Instances {
		addresses = append(addresses, instance.Address)
	}
	want := []string{"a_b.counted[0]", "a_b.counted[1]", `a_b.keyed["x.y"]`, `module.each["k"].data.a_b.inner`}
	if !slices.Equal(addresses, want) {
		t.Error(addresses)
	}
	for address, mayHave := range map[string]bool{"a_b.unknown": true, "module.absent.a_b.c": true, "a_b.none": false} {
		if e.MayHave(address) != mayHave {
			t.Errorf("MayHave(%s) is not %v", address, mayHave)
		}
	}
}

func TestNestedBlocksAreListsInTheCodesOrder(t *testing.T) {
	e := evaluate(t, files{"main.tf": `
		resource "probe" "it" {
		  depends_on = []
		  v { n = 0 }
		  dynamic "v" {
		    for_each = { b = 2, a = 1 }
		    iterator = pair
		    content { n = "${pair.key}${pair.value}" }
		  }
		  timeouts { create = "1m" }
		}`}, eval.Inputs{})
	if got := e.At("probe.it").Arguments.String(); got != `{"v":[{"n":0},{"n":"a1"},{"n":"b2"}]}` {
		t.Error(got)
	}
}

func TestAVariableTakesItsTypeAndItsDefaults(t *testing.T) {
	const long = `{ for i in range(20) : "k${i}" => { port = "${i}" } }`
	e := evaluate(t, files{
		"main.tf": probe("module.m.out") +
			"module \"m\" {\n  source = \"./m\"\n  all = " + long + "\n  name = null\n}\n",
		"m/main.tf": `
			variable "all" {
			  type = map(object({ port = number, tier = optional(string, "low"), note = optional(string) }))
			}
			variable "name" {
			  default  = "web"
			  nullable = false
			}
			output "out" { value = [var.all.k7, var.name] }`,
	}, eval.Inputs{})
	if got := probed(e); got != `[{"note":null,"port":7,"tier":"low"},"web"]` {
		t.Error(got)
	}
}

func TestARemovedBlockCoversItsInstancesAndModules(t *testing.T) {
	e := evaluate(t, files{
		"main.tf":   "removed { from = a_b.old }\nremoved { from = module.gone }\nmodule \"m\" { source = \"./m\" }\n",
		"m/main.tf": "removed { from = a_b.inner }\n",
	}, eval.Inputs{})
	for address, want := range map[string]bool{
		`a_b.old["x"]`: true, "module.gone[0].a_b.c": true, `module.m["k"].a_b.inner`: true,
		"a_b.older": false, "a_b.inner": false, "module.m.a_b.old": false,
	} {
		if e.IsRemoved(address) != want {
			t.Errorf("IsRemoved(%s) is not %v", address, want)
		}
	}
}

func TestAnInstanceHasTheProviderThatItIsPassed(t *testing.T) {
	e := evaluate(t, files{
		"main.tf": `
			locals { team = "web" }
			provider "google" { default_labels = { team = local.team } }
			provider "google" {
			  alias          = "ops"
			  default_labels = { team = "ops" }
			}
			resource "google_a" "own" { provider = google.ops }
			module "plain" { source = "./m" }
			module "passed" {
			  source    = "./m"
			  providers = { google = google.ops }
			}`,
		"m/main.tf": `resource "google_a" "b" {}`,
	}, eval.Inputs{})
	for address, want := range map[string]string{
		"google_a.own": "ops", "module.plain.google_a.b": "web", "module.passed.google_a.b": "ops",
	} {
		if got := e.At(address).Provider().At("default_labels.team").Text(); got != want {
			t.Errorf("%s has %q, want %q", address, got, want)
		}
	}
}

func TestOnlyWhatGoesIntoAnUnknownValueChangesItsDigest(t *testing.T) {
	for expression, isSeen := range map[string]bool{
		`"${uuid()}-${local.all.n}"`:                          true,
		`[for id in a_b.c.ids : local.all.n]`:                 true,
		`[a_b.c.one, a_b.c.two][local.all.n]`:                 true,
		`local.all.n == 0 ? a_b.c.one : a_b.c.two`:            true,
		`local.all[uuid()]`:                                   true,
		`"${uuid()}-${local.all["other"]}"`:                   false,
		`"${lookup(local.all, "id", "")}-a"`:                  false,
		`merge(local.all, { more = uuid() }).other`:           false,
		`{ for key, v in local.all : key => v }[lower("ID")]`: false,
	} {
		digests := func(n string) map[eval.Digest]string {
			const code = "resource \"a_b\" \"c\" {}\nlocals {\n  all = { n = N, other = 5, id = a_b.c.id }\n}\n"
			edited := strings.Replace(code, "N", n, 1)
			return evaluate(t, files{"main.tf": edited + probe(expression)}, eval.Inputs{IsStrict: true}).Opaque
		}
		if maps.Equal(digests("0"), digests("1")) == isSeen {
			t.Errorf("%s: the change is seen: %v", expression, !isSeen)
		}
	}
}

func TestADynamicBlockWithNoLabelIsUnknown(t *testing.T) {
	const code = "resource \"probe\" \"it\" {\n  dynamic {\n    for_each = [1]\n    content {}\n  }\n}\n"
	if got := evaluate(t, files{"main.tf": code}, eval.Inputs{}).At("probe.it").Arguments; got.IsWhollyKnown() {
		t.Error(got)
	}
}
