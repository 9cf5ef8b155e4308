package fix_test

import (
	"os"
	"strings"
	"testing"

	"driftscan/internal/code/eval"
	"driftscan/internal/command/run"
)

// inModule is a stack that calls the module in site, where a service has a body.
func inModule(body, now string) stack {
	s := one("", body, "", now)
	s.files = files{"main.tf": `module "shop" { source = "./site" }`, "site/main.tf": s.files["main.tf"]}
	s.resources[0].address = "module.shop." + s.resources[0].address
	return s
}

const (
	literal    = "\n  timeout_sec = 60\n"
	callsSite  = "module \"shop\" {\n  source = \"../site\"\n"
	inTfvars   = "variable \"timeout\" {}\nvariable \"env\" {}\n"
	byLocal    = "\n  timeout_sec = local.timeout\n"
	localValue = "locals {\n  timeout = 60\n}\n"
)

func TestAnotherRootModuleCountsThoughNobodyNamedIt(t *testing.T) {
	for reason, other := range map[string]files{
		"shared with envs/staging, where module.shop." + serviceType + ".shop would change too": {
			"envs/staging/main.tf": `module "shop" { source = "../../site" }`,
		},
		"shared with the environment of eu.tfvars in staging": {
			"staging/main.tf":   "variable \"env\" {}\n" + callsSite + "  count = var.env\n}\n",
			"staging/eu.tfvars": "env = 1\n", "staging/asia.tfvars": "env = 0\n",
		},
		"shared with staging, where it goes into module.shop[*]": {
			"staging/main.tf": callsSite + "  for_each = data.a_b.c.names\n}\ndata \"a_b\" \"c\" {}\n",
		},
		"the code in qa may use the value too":      {"qa/main.tf": callsSite + "}\n", "qa/terraform.tfvars": "{"},
		"the code in staging may use the value too": {"staging/main.tf": callsSite},
	} {
		t.Run(reason, func(t *testing.T) {
			inModule(literal, slower).with(other, run.FixOptions{}).wantLeft(t, reason)
		})
	}
	for name, other := range map[string]files{
		"an example":                    {"site/examples/a/main.tf": `module "shop" { source = "../.." }`},
		"a test":                        {"tests/main.tf": callsSite + "}\n"},
		"one that has no instance":      {"staging/main.tf": callsSite + "  count = 0\n}\n"},
		"broken code that is unrelated": {"staging/main.tf": "module {"},
	} {
		t.Run(name, func(t *testing.T) {
			inModule(literal, slower).with(other, run.FixOptions{}).wantEdit(t, "site/main.tf", "60", "90")
		})
	}
}

func TestAReferenceThatOnlyAStateCouldResolveIsStillAChange(t *testing.T) {
	const api = `{"name": "NAME", "checkIntervalSec": 5, "timeoutSec": 5,
		"healthyThreshold": 2, "unhealthyThreshold": 2}`
	const link = `"healthChecks": ["projects/shop-prod/global/healthChecks/`
	s := inModule("\n  health_checks = [google_compute_health_check.a.id]\n", "{"+link+`b"]}`)
	s.resources[0].before = applied("shop", link+`a"]`)
	for _, name := range []string{"a", "b"} {
		s.files["site/"+name+".tf"] = `resource "google_compute_health_check" "` + name + `" { name = "` + name + `" }`
		address := "module.shop.google_compute_health_check." + name
		s.resources = append(s.resources, deployed{address, strings.Replace(api, "NAME", name, 1), ""})
	}
	s.wantEdit(t, "site/main.tf", "check.a.id", "check.b.id")
	s.with(files{"staging/main.tf": callsSite + "}\n"}, run.FixOptions{}).wantLeft(t, "shared with staging")
}

func TestAnotherEnvironmentCounts(t *testing.T) {
	environments := func(names ...string) run.FixOptions {
		var options run.FixOptions
		for _, name := range names {
			options.Assignments = append(options.Assignments, eval.Assignment{File: name})
		}
		return options
	}
	const prod, dev = "env = \"prod\"\n", "env = \"dev\"\n"
	t.Run("a file of its own", func(t *testing.T) {
		own := files{"env/prod.tfvars": prod + "timeout=60\n", "env/dev.tfvars": dev + "timeout=60\n"}
		one(inTfvars, byVariable, "", slower).with(own, environments("env/prod.tfvars")).
			wantEdit(t, "env/prod.tfvars", "60", "90")
	})
	t.Run("a folder of its own", func(t *testing.T) {
		own := files{
			"prod/a.tfvars": prod, "prod/b.tfvars": "timeout = 60\n",
			"dev/a.tfvars": dev, "dev/b.tfvars": "timeout = 60\n",
		}
		one(inTfvars, byVariable, "", slower).with(own, environments("prod/a.tfvars", "prod/b.tfvars")).
			wantEdit(t, "prod/b.tfvars", "60", "90")
	})
	t.Run("an entry of its own, beside values that no state is there for", func(t *testing.T) {
		const byEnv = "locals {\n  all = {\n    prod = { t = 60, id = a_b.c.id }\n" +
			"    dev  = { t = 30, id = a_b.c.id }\n  }\n" +
			"  own = local.all[var.env]\n}\nvariable \"env\" {}\nresource \"a_b\" \"c\" {}\n"
		one(byEnv, "\n  timeout_sec = local.own.t\n", "", slower).
			with(files{"prod.tfvars": prod, "dev.tfvars": dev}, environments("prod.tfvars")).
			wantEdit(t, "main.tf", "60", "90")
	})
	t.Run("a file that both are given", func(t *testing.T) {
		common := files{"common.tfvars": "timeout = 60\n", "prod.tfvars": prod, "dev.tfvars": dev}
		one(inTfvars, byVariable, "", slower).with(common, environments("common.tfvars", "prod.tfvars")).
			wantLeft(t, "shared with the environment of dev.tfvars")
	})
	t.Run("a file that is encrypted", func(t *testing.T) {
		one("", literal, "", slower).with(files{"dev.tfvars": "\x01GITCRYPT\x01"}, run.FixOptions{}).
			wantLeft(t, "shared with the environment of dev.tfvars")
	})
	t.Run("a workspace", func(t *testing.T) {
		one("", literal, "", slower).with(files{"terraform.tfstate.d/dev/terraform.tfstate": "{}"}, run.FixOptions{}).
			wantLeft(t, "shared with the workspace dev")
	})
}

func TestAFileThatOthersLinkToOrReadIsOneFile(t *testing.T) {
	const user = "resource \"a_b\" \"c\" {\n  timeout = local.timeout\n}\n"
	for name, link := range map[string]func(string, string) error{"a link": os.Symlink, "a hard link": os.Link} {
		t.Run(name, func(t *testing.T) {
			s := one("", byLocal, "", slower).
				with(files{"common.tf": localValue, "dev/main.tf": user}, run.FixOptions{})
			s.prepare = func(folder string) error { return link(folder+"/common.tf", "dev/common.tf") }
			s.wantEdit(t, "main.tf", "local.timeout", "90")
		})
	}
	reads := func(path string) string { return "locals {\n  timeout = yamldecode(file(\"" + path + "\")).t\n}\n" }
	one(reads("s.yaml"), byLocal, "", slower).
		with(files{"s.yaml": "t: 60\n", "dev/main.tf": reads("../s.yaml") + user}, run.FixOptions{}).
		wantEdit(t, "main.tf", `yamldecode(file("s.yaml")).t`, "90")
}

// The service then gets a literal of its own, and the local stays.
func TestAUserThatCannotBeEvaluatedKeepsItsValue(t *testing.T) {
	in := func(header, body string) string { return header + " {\n" + body + "\n}\n" }
	const other, unknown, uses = `resource "a_b" "c"`, "for_each = toset([uuid()])\n", "t = local.timeout"
	for name, user := range map[string]string{
		"a block that is not expanded":   in(other, unknown+uses),
		"the keys of such a block":       in(other, `for_each = toset([uuid(), "k${local.timeout}"])`),
		"a dynamic block":                in(other, in(`dynamic "d"`, unknown+in("content", uses))),
		"a module that is not installed": in(`module "m"`, "source = \"example/m/google\"\n"+uses),
		"a module that is not expanded":  in(`module "m"`, "source = \"./m\"\n"+unknown+uses),
		"another provider":               in(`provider "helm"`, in("kubernetes", uses)),
		"a provisioner":                  in(other, in(`provisioner "local-exec"`, `command = local.timeout`)),
		"an ephemeral resource":          in(`ephemeral "a_b" "c"`, uses),
		"an import":                      in("import", "to = a_b.c\nid = local.timeout"),
		"an entry of a map":              in(other, `labels = { a = "${uuid()}-${local.timeout}" }`),
		"the number of instances":        in(other, "count = local.timeout"),
		"a data source":                  in(`data "a_b" "c"`, uses),
	} {
		t.Run(name, func(t *testing.T) {
			one(localValue, byLocal, "", slower).
				with(files{"user.tf": user, "m/main.tf": "variable \"t\" {}"}, run.FixOptions{}).
				wantEdit(t, "main.tf", "local.timeout", "90")
		})
	}
}

func TestAResourceThatRefersToTheArgumentCounts(t *testing.T) {
	user := files{"user.tf": "resource \"a_b\" \"c\" {\n  t = " + serviceType + ".shop.timeout_sec\n}\n"}
	one("", literal, "", slower).with(user, run.FixOptions{}).wantLeft(t, "shared with a_b.c")
}

func TestWhatOnlyNamesTheResourceDoesNotCount(t *testing.T) {
	const address = serviceType + ".shop"
	user := "import {\n  to = " + address + "\n  id = \"shop\"\n}\n" +
		"module \"m\" {\n  source = \"example/m/google\"\n  id = " + address + ".id\n" +
		"  depends_on = [" + address + "]\n}\n"
	one("", literal, "", slower).with(files{"user.tf": user}, run.FixOptions{}).wantEdit(t, "main.tf", "60", "90")
}
