package eval_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/types/secrecy"
)

const (
	fromModule = "terraform {\n  source = \"..//module\"\n}\n"
	unitModule = "variable \"v\" {\n  type    = string\n  default = \"default\"\n}\n"
)

// unit is the one in the folder root, whose module's probe has var.v.
func unit(text string, more files) files {
	all := files{"root/terragrunt.hcl": text, "module/main.tf": unitModule + probe("var.v")}
	maps.Copy(all, more)
	return all
}

func withExtra(settings string) string {
	return "terraform {\n  source = \"../module\"\n  extra_arguments \"a\" {\n" + settings + "\n  }\n}\n"
}

func generated(path, contents string) string {
	return "generate \"it\" {\n  path = \"" + path + "\"\n  contents = <<E\n" + contents + "\nE\n}\n"
}

func TestAUnitsVariable(t *testing.T) {
	const (
		input    = "inputs = { v = \"input\" }\n"
		forApply = "commands = get_terraform_commands_that_need_vars()\n"
		mocked   = "dependency \"d\" {\n  config_path = \"../d\"\n  mock_outputs = { o = \"mock\" }\n}\n"
	)
	inFile := files{"root/a.tfvars": `v = "file"`}
	for name, c := range map[string]struct {
		text string
		more files
		want string
	}{
		"no input":         {fromModule, nil, `"default"`},
		"an input":         {fromModule + input, nil, `"input"`},
		"a list as text":   {fromModule + `inputs = { v = [1] }`, nil, `"[1]"`},
		"TF_VAR_":          {fromModule + input, files{"$TF_VAR_v": "env"}, `"env"`},
		"own tfvars":       {fromModule + input, files{"root/terraform.tfvars": `v = "own"`}, `"own"`},
		"source's tfvars":  {fromModule + input, files{"module/a.auto.tfvars": `v = "its"`}, `"its"`},
		"generated tfvars": {fromModule + input + generated("a.auto.tfvars", `v = "made"`), nil, `"made"`},
		"a required file":  {withExtra(forApply+`required_var_files = ["a.tfvars"]`) + input, inFile, `"file"`},
		"a flag":           {withExtra(forApply+`arguments = ["-var-file", "a.tfvars"]`) + input, inFile, `"file"`},
		"for init only":    {withExtra("commands = [\"init\"]\narguments = [\"-var=v=1\"]") + input, nil, `"input"`},
		"lacking optional": {withExtra(forApply+`optional_var_files = ["b.tfvars"]`) + input, nil, `"input"`},
		"lacking required": {withExtra(forApply+`required_var_files = ["b.tfvars"]`) + input, nil, "unknown"},
		"env_vars":         {withExtra(forApply+`env_vars = { TF_VAR_v = "extra" }`) + input, nil, `"extra"`},
		"run_cmd":          {fromModule + `inputs = { v = try(run_cmd("true"), "x") }`, nil, "unknown"},
		"no such name":     {fromModule + `inputs = { v = try(inputs.v, "x") }`, nil, `"x"`},
		"beside a fault":   {fromModule + `inputs = { v = "fine", w = [][1] }`, nil, `"fine"`},
		"over secrets":     {fromModule + `inputs = merge(sops_decrypt_file("s"), { v = "a" })`, nil, `"a"`},
		"under secrets":    {fromModule + `inputs = merge({ v = "a" }, sops_decrypt_file("s"))`, nil, "unknown"},
		"a mock":           {fromModule + mocked + `inputs = { v = dependency.d.outputs.o }`, nil, "unknown"},
		"a token":          {fromModule + `inputs = { v = get_env("A_TOKEN") }`, files{"$A_TOKEN": "abc"}, "unknown"},
		"a file outside":   {fromModule + `inputs = read_terragrunt_config("../../a.hcl", {}).inputs`, nil, "unknown"},
		"itself":           {fromModule + `inputs = read_terragrunt_config(".").inputs`, nil, "unknown"},
		"a stack's values": {fromModule + `inputs = values`, files{"root/terragrunt.values.hcl": "v = 1"}, `"1"`},
		"the unit's file over the source's": {
			fromModule,
			files{"root/main.tf": probe(`file("${path.module}/text")`), "module/text": "source"}, `"source"`,
		},
		"JSON for a variable of any type": {
			fromModule + `inputs = { v = jsonencode([1]) }`,
			files{"module/main.tf": `variable "v" { type = any }` + "\n" + probe("var.v")}, "[1]",
		},
		"generated code with an unknown part": {
			fromModule + generated("main.tf", probe(`["a", "${run_cmd("true")}"][0]`)), nil, `"a"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := probed(evaluate(t, unit(c.text, c.more), eval.Inputs{})); got != c.want {
				t.Errorf("it is %s, want %s", got, c.want)
			}
		})
	}
}

func TestOnlyWhatTheEnvironmentGivesIsMasked(t *testing.T) {
	for inputs, want := range map[string]int{`v = get_env("TEAM")`: 1, `v = "a", w = get_env("TEAM")`: 0} {
		e := evaluate(t, unit(fromModule+"inputs = { "+inputs+" }", files{"$TEAM": "shop"}), eval.Inputs{})
		if got := e.At("probe.it").Sensitive; len(got) != want {
			t.Errorf("with %s, %v is masked", inputs, got)
		}
	}
}

func TestTheInputOfASensitiveVariableIsASecret(t *testing.T) {
	const text = fromModule + "locals {\n  a = \"plain-words\"\n}\ninputs = { v = \"x-${local.a}\" }\n"
	hidden := files{"module/main.tf": `variable "v" { sensitive = true }`}
	var secrets secrecy.Texts
	evaluate(t, unit(text, hidden), eval.Inputs{}).CollectSecrets(&secrets)
	if secrets.Mask("plain-words") == "plain-words" {
		t.Error("a part of it is not masked")
	}
}

func TestAUnitWhoseSourceIsNotDownloadedMayHaveAnyResource(t *testing.T) {
	e := evaluate(t, unit(`terraform { source = "git::https://example.com/a.git//b?ref=v1" }`, nil), eval.Inputs{})
	if !e.MayHave("google_pubsub_topic.it") || len(e.Config.NotInstalled) != 1 {
		t.Errorf("what is not installed is %v", e.Config.NotInstalled)
	}
}

// No unit makes reading, evaluating or tracing panic, and the proof sees the same value as the report.
func FuzzUnit(f *testing.F) {
	const shared = "locals {\n  a = [1]\n}\ninputs = { v = \"shared\", m = { k = local.a } }\n"
	for _, seed := range []string{
		fromModule + "include {\n  path = find_in_parent_folders(\"a.hcl\")\n}\ninputs = { v = include.locals.a[0] }",
		fromModule + "include \"a\" {\n  path = \"../a.hcl\"\n  merge_strategy = \"deep\"\n}\n" +
			"inputs = { m = { k = [2] } }",
		fromModule + `inputs = merge(read_terragrunt_config("../a.hcl").inputs, { w = get_env("A", "b") })`,
		fromModule + "remote_state = { backend = \"gcs\", config = 1 }\ngenerate = { a = null, b = { path = 1 } }",
		fromModule + "dependency \"d\" {\n  config_path = \".\"\n}\n" + generated("a.tf", "${dependency.d.outputs.o}"),
		withExtra("commands = [\"plan\"]\narguments = [\"-var\", \"v=1\", \"-var-file\"]\nenv_vars = 1"),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		config := evaluate(t, unit(fromModule, files{"a.hcl": shared}), eval.Inputs{}).Config
		if err := os.WriteFile("root/terragrunt.hcl", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		getenv := func(string) string { return "" }
		config, err := eval.NewFiles(getenv).Load(config.Folder, "")
		if err != nil {
			if !strings.Contains(err.Error(), "root") {
				t.Errorf("the error names no folder: %v", err)
			}
			return
		}
		plain, plainErr := eval.Evaluate(eval.Inputs{Config: config, Getenv: getenv})
		strict, strictErr := eval.Evaluate(eval.Inputs{Config: config, Getenv: getenv, IsStrict: true})
		if plainErr != nil || strictErr != nil || plain.At("probe.it") == nil {
			return
		}
		if probed(plain) != probed(strict) {
			t.Errorf("it is %s, and then %s", probed(plain), probed(strict))
		}
		plain.UnitInputs()
		spot, _ := plain.At("probe.it").Enter(nil)
		spot.Origins("v", nil, value.NewString("wanted"))
	})
}
