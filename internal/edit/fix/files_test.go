package fix_test

import (
	"fmt"
	"strings"
	"testing"

	"driftscan/internal/command/run"
	"driftscan/internal/edit/fix"
)

const fromSites = "locals {\n  timeout = yamldecode(file(\"sites.cfg\")).shop.timeout\n}\n"

func TestAFileIsEditedInTheSyntaxThatItIsReadIn(t *testing.T) {
	for _, text := range []string{
		"shop:\r  timeout: 60\r",
		"# a\u2028# b\nn: \"a\u0085b\"\ncart:\n  timeout: 5\nshop:\n  timeout: 60\n",
		"shop: &shop\n  timeout: &t 60\n",
	} {
		one(fromSites, byLocal, "", slower).with(files{"sites.cfg": text}, run.FixOptions{}).
			wantEdit(t, "sites.cfg", "60", "90")
	}
	one(fromSites, byLocal, "", slower).with(files{"sites.cfg": "t: &t 60\nshop:\n  timeout: *t\n"}, run.FixOptions{}).
		wantEdit(t, "sites.cfg", "*t", "90")
	for _, name := range []string{"prod.env", "prod.yaml"} {
		one(variable, byVariable, "", slower).with(files{name: "# Live\n"}, withVarFile(name)).
			wantEdit(t, name, "Live\n", "Live\ntimeout = 90\n")
	}
}

func TestKeptNamesTheEditedLineAndItsComment(t *testing.T) {
	const body = "\n  description = \"http://a\"\n  port_name   = \"a\"\n\n  timeout_sec = local.timeout # a minute\n"
	s := one(localValue, body, `"portName": "a", "description": "http://a"`,
		`{"timeoutSec": 90, "description": "http://b", "portName": "b", "enableCDN": true}`)
	s.files["user.tf"] = "resource \"a_b\" \"c\" {\n  t = local.timeout\n}\n"
	outcome, after := s.fix(t)
	lines := strings.Split(after["main.tf"], "\n")
	for _, kept := range outcome.Kept {
		line := lines[kept.Position.Line-1]
		if !strings.Contains(line, kept.Path.String()) || kept.HasComment != strings.Contains(line, "#") {
			t.Errorf("%s is at %q, with a comment: %v", kept.Path, line, kept.HasComment)
		}
	}
	if len(outcome.Kept) != 4 {
		t.Error(fix.Patch(outcome.Files))
	}
}

func TestManyChangesTakeFewProofs(t *testing.T) {
	const count = 200
	s := two("", "  for_each    = local.sites\n  timeout_sec = lookup(each.value, \"timeout\", 60)\n")
	s.resources, s.files["sites.tf"] = nil, "locals {\n  sites = {\n"
	for i := range count {
		name := fmt.Sprint("s", i)
		s.files["sites.tf"] += "    " + name + " = " + []string{"{}", "{ timeout = 60 }"}[i%2] + "\n"
		now := fmt.Sprintf(`{"timeoutSec": %d}`, 100+i)
		s.resources = append(s.resources,
			deployed{fmt.Sprintf("%s.all[%q]", serviceType, name), applied(name, ""), now})
	}
	s.files["sites.tf"] += "  }\n}\n"
	s.options.MostEvaluated = 2 * count
	if outcome, _ := s.fix(t); len(outcome.Kept) != count {
		t.Errorf("%d are kept", len(outcome.Kept))
	}

	s.files["main.tf"] = service("all", "  for_each = local.sites\n  name = each.key\n  timeout_sec = 60\n")
	s.options.MostEvaluated = 5 * count
	if outcome, _ := s.fix(t); len(outcome.Left) != count || outcome.IsCutShort {
		t.Errorf("%d are left, cut short: %v", len(outcome.Left), outcome.IsCutShort)
	}
}
