package eval_test

import (
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
)

const declarations = `
variable "v" {
  type    = object({ a = list(string), n = optional(number, 2) })
  default = { a = ["x", "y"] }
}
variable "unset" {}
locals {
  m = { one = 1, two = [var.v, null] }
}
`

// An expression has one value however often it is evaluated, and every site of it lies in the file.
func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		`merge(local.m, { b = "${var.v.a[0]}-x" })["b"]`,
		`[for i, s in concat(var.v.a, ["z"]) : upper(s) if i < var.v.n][*]`,
		`try(local.m.two[0].n, var.unset) > 1 ? cidrsubnet("10.0.0.0/8", 4, 2) : cidrhost("::/64", -1)`,
		`format("%05d %s", sum([1, 2.5]) * 2, join(",", flatten([keys(local.m), []])))`,
		`lookup(yamldecode("a: [1]"), "a", jsondecode("{}"))`,
		`"%{ for k, v in transpose({ a = ["x"] }) }${k}=${one(v)}%{ endfor }"`,
		`element(matchkeys(range(3), [1, 2, 3], toset([2])), index([null, 1], 1))`,
		`coalesce(null, substr(replace(indent(2, "a\nb"), "/(a)/", "$1"), 0, -1), base64decode("YQ=="))`,
		`zipmap(slice(tolist(var.v.a), 0, 1), chunklist(setproduct([1], [true]), 1))`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		code := probe("(\n"+expression+"\n)") + declarations
		_, err := tfconfig.ParseExpression([]byte(expression), "it")
		// The value of these depends on the machine.
		if err != nil || strings.Contains(code, "file") || strings.Contains(code, "path") {
			t.Skip()
		}
		first := evaluate(t, files{"main.tf": code}, eval.Inputs{})
		second := evaluate(t, files{"main.tf": code}, eval.Inputs{IsStrict: true})
		if probed(first) != probed(second) {
			t.Errorf("it is %s, and then %s", probed(first), probed(second))
		}
		spot, _ := first.At("probe.it").Enter(nil)
		for _, site := range spot.Origins("v", nil, value.NewString("wanted")) {
			where := site.Range()
			if site.Outside == "" && (where.Start.Byte > where.End.Byte || where.End.Byte > len(code)) {
				t.Errorf("a site is at %v", where)
			}
		}
	})
}
