package fix_test

import (
	"maps"
	"testing"

	"driftscan/internal/command/run"
)

const (
	fromSite   = "terraform {\n  source = \"${get_repo_root()}/site\"\n}\n"
	includesIt = "include \"root\" {\n  path   = \"${get_repo_root()}/root.hcl\"\n  expose = true\n}\n"
	deeply     = "include \"root\" {\n  path           = \"${get_repo_root()}/root.hcl\"\n" +
		"  merge_strategy = \"deep\"\n}\n"
)

// asUnit is a Terragrunt unit whose module takes a timeout, or limits that have one.
func asUnit(unit string, more files) stack {
	const variables = "variable \"timeout\" {\n  type    = number\n  default = 60\n}\n" +
		"variable \"limits\" {\n  type    = map(number)\n  default = {}\n}\n"
	s := one(variables, "\n  timeout_sec = lookup(var.limits, \"timeout\", var.timeout)\n", "", slower)
	s.files = files{"terragrunt.hcl": unit, "site/main.tf": s.files["main.tf"], ".git/HEAD": ""}
	maps.Copy(s.files, more)
	return s.with(nil, run.FixOptions{})
}

func TestAUnitsInputIsEditedAtItsOrigin(t *testing.T) {
	for file, c := range map[string]struct{ expression, text string }{
		"env.hcl":  {`read_terragrunt_config("env.hcl").locals.limits`, "locals {\n  limits = { timeout = 60 }\n}\n"},
		"root.hcl": {"include.root.locals.limits", "locals {\n  limits = { timeout = 60 }\n}\n"},
		"a.yaml":   {`yamldecode(file("a.yaml"))`, "timeout: 60\n"},
		"a.json":   {`jsondecode(file("${get_terragrunt_dir()}/a.json"))`, `{"timeout": 60}`},
		"a.tfvars": {`jsondecode(read_tfvars_file("a.tfvars"))`, "timeout = 60\n"},
	} {
		t.Run(file, func(t *testing.T) {
			more := files{"root.hcl": ""}
			more[file] = c.text
			asUnit(includesIt+fromSite+"inputs = { limits = "+c.expression+" }\n", more).wantEdit(t, file, "60", "90")
		})
	}
}

func TestAUnitGetsItsOwnInputWhereAnIncludedOneIsShared(t *testing.T) {
	const shared = fromSite + "inputs = { limits = { other = 1, timeout = 60 } }\n"
	t.Run("alone", func(t *testing.T) {
		asUnit(includesIt, files{"root.hcl": shared}).wantEdit(t, "root.hcl", "60", "90")
	})
	t.Run("shallow", func(t *testing.T) {
		asUnit(includesIt+"inputs = { a = 1 }\n", files{"root.hcl": shared, "qa/terragrunt.hcl": includesIt}).
			wantEdit(t, "terragrunt.hcl", "a = 1", "a = 1, limits = { other = 1, timeout = 90 }")
	})
	t.Run("deep, with no inputs", func(t *testing.T) {
		asUnit(deeply, files{"root.hcl": shared, "qa/terragrunt.hcl": deeply}).
			wantEdit(t, "terragrunt.hcl", "\n}\n", "\n}\n\ninputs = {\n  limits = {\n    timeout = 90\n  }\n}\n")
	})
}

func TestAUnitCountsThoughNobodyNamedIt(t *testing.T) {
	for reason, unit := range map[string]string{
		"shared with qa":                       fromSite,
		"the code in qa may use the value too": fromSite + "inputs = {",
	} {
		t.Run(reason, func(t *testing.T) {
			inModule(literal, slower).with(files{"qa/terragrunt.hcl": unit}, run.FixOptions{}).wantLeft(t, reason)
		})
	}
}

func TestAValueThatAHookTakesIsNotEdited(t *testing.T) {
	const unit = "locals {\n  t = 60\n}\nterraform {\n  source = \"./site\"\n" +
		"  after_hook \"a\" {\n    execute = [\"sleep\", local.t]\n  }\n}\n" +
		"inputs = { limits = { timeout = local.t } }\n"
	asUnit(unit, nil).wantEdit(t, "terragrunt.hcl", "timeout = local.t", "timeout = 90")
}
