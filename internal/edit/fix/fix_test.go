package fix_test

import (
	"maps"
	"strings"
	"testing"

	"driftscan/internal/code/eval"
	"driftscan/internal/command/run"
	"driftscan/internal/edit/fix"
)

const (
	slower = `{"timeoutSec": 90}`
	named  = "  name = \"shop\"\n"
	group  = "projects/shop-prod/zones/us-east1-b/instanceGroups/"
)

// one is a stack with one backend service, whose block has a body.
func one(above, body, before, now string) stack {
	return stack{
		files:     files{"main.tf": above + service("shop", named+body)},
		resources: []deployed{{serviceType + ".shop", applied("shop", before), now}},
	}
}

// two is a stack with the instances "cart" and "shop" of one block, of which the second has changed.
func two(above, body string) stack {
	return stack{
		files: files{"main.tf": above + service("all", body+"\n  name = each.key\n")},
		resources: []deployed{
			{serviceType + `.all["cart"]`, applied("cart", ""), ""},
			{serviceType + `.all["shop"]`, applied("shop", ""), slower},
		},
	}
}

func (s stack) with(more files, options run.FixOptions) stack {
	maps.Copy(s.files, more)
	s.options = options
	return s
}

func firewall(ranges, before, now string) stack {
	const code = `resource "google_compute_firewall" "ssh" {
  name          = "ssh"
  network       = "main"
  source_ranges = RANGES
  allow {
    protocol = "tcp"
  }
}
`
	const api = `{"name": "ssh", "network": "main", "priority": 1000,
		"allowed": [{"IPProtocol": "tcp"}], "sourceRanges": `
	return stack{
		files:     files{"main.tf": strings.Replace(code, "RANGES", ranges, 1)},
		resources: []deployed{{"google_compute_firewall.ssh", api + before + "}", `{"sourceRanges": ` + now + "}"}},
	}
}

func function(variables, now string) stack {
	const api = `{"name": "hook", "runtime": "go123", "availableMemoryMb": 256, "timeout": "60s",
		"ingressSettings": "ALLOW_ALL", "environmentVariables": {"MODE": "live", "API_TOKEN": "first"}}`
	code := "resource \"google_cloudfunctions_function\" \"hook\" {\n  name    = \"hook\"\n  runtime = \"go123\"\n\n" +
		"  environment_variables = " + variables + "\n}\n"
	return stack{
		files:     files{"main.tf": code},
		resources: []deployed{{"google_cloudfunctions_function.hook", api, `{"environmentVariables": ` + now + "}"}},
	}
}

const (
	byVariable = "\n  timeout_sec = var.timeout\n"
	variable   = "variable \"timeout\" {\n  default = 60\n}\n"
	bySite     = "  for_each    = local.sites\n  timeout_sec = lookup(each.value, \"timeout\", 60)\n"
	breakers   = `"circuitBreakers": {"maxConnections": 5, "maxPendingRequests": 1024,
		"maxRequests": 1024, "maxRetries": 3}`
	backends = "\n  dynamic \"backend\" {\n    for_each = var.groups\n    content {\n" +
		"      group    = \"" + group + "${backend.value.name}\"\n      max_rate = backend.value.rate\n    }\n  }\n"
	limits = "\n  dynamic \"circuit_breakers\" {\n    for_each = local.most == null ? [] : [local.most]\n" +
		"    content {\n      max_connections = circuit_breakers.value.n\n    }\n  }\n"
	logging = "\n  dynamic \"log_config\" {\n    for_each = var.logs ? [1] : []\n    content {\n" +
		"      enable      = true\n      sample_rate = 1\n    }\n  }\n"
)

func backend(name, rate string) string {
	return `{"group": "` + group + name + `", "maxRate": ` + rate + `,
		"balancingMode": "UTILIZATION", "capacityScaler": 1}`
}

func TestTheEditThatAMaintainerWouldMake(t *testing.T) {
	groups := "variable \"groups\" {\n  default = [\n    { name = \"a\", rate = 5 },\n  ]\n}\n"
	oneBackend := `"backends": [` + backend("a", "5") + `]`
	logs := `"logConfig": {"enable": true, "sampleRate": 1}`
	fromYAML := "locals {\n  sites = yamldecode(file(\"sites.yaml\"))\n}\n"
	module := files{
		"main.tf":      "module \"shop\" {\n  source = \"./site\"\n}\n",
		"site/main.tf": variable + service("shop", named+byVariable),
	}
	inModule := deployed{"module.shop." + serviceType + ".shop", applied("shop", ""), slower}
	const jsonArguments = "\n  \"name\": \"shop\",\n  \"timeout_sec\": 60\n"
	inJSON := files{"main.tf.json": `{"resource": {"` + serviceType + `": {"shop": {` + jsonArguments + "}}}}\n"}
	fromWindows := files{"main.tf": "\ufeff" + strings.ReplaceAll(service("shop", named), "\n", "\r\n")}
	sites := files{"sites.yaml": "cart: {}\nshop:\n  tier: é # best\n"}
	for name, test := range map[string]struct {
		stack
		file, old, edited string
	}{
		"a literal": {one("", "\n  timeout_sec = 60 # slow\n", "", slower), "main.tf", "60 #", "90 #"},
		"a file with a mark and Windows line ends": {
			one("", "", "", slower).with(fromWindows, run.FixOptions{}),
			"main.tf", "name = \"shop\"\r\n", "name        = \"shop\"\r\n  timeout_sec = 90\r\n",
		},
		"a file that is not formatted": {
			one("", "    port_name=\"a\"\n", `"portName": "a"`, slower),
			"main.tf", "\"a\"\n", "\"a\"\n    timeout_sec = 90\n",
		},
		"an argument that is gone": {
			one("", "\n  description = \"old\" # why\n", `"description": "old"`, `{"description": null}`),
			"main.tf", "description = \"old\" # why", "# why",
		},
		"a block that is new": {
			one("", "", "", "{"+breakers+"}"),
			"main.tf", named, named + "\n  circuit_breakers {\n    max_connections = 5\n  }\n",
		},
		"a block that is new, above a comment on lifecycle": {
			one("", "\n  # Keep.\n  lifecycle {\n    prevent_destroy = true\n  }\n", "", "{"+breakers+"}"),
			"main.tf", "  # Keep.", "  circuit_breakers {\n    max_connections = 5\n  }\n\n  # Keep.",
		},
		"a line of a heredoc": {
			one("", "\n  description = <<-EOT\n    one\n    two\n  EOT\n",
				`"description": "one\ntwo\n"`, `{"description": "one\n\"${x}\"\n"}`),
			"main.tf", "two", `"$${x}"`,
		},
		"the first item of a list that has a comment": {
			one("", "\n  custom_request_headers = [\n    # None yet.\n  ]\n", "", `{"customRequestHeaders": ["a:b"]}`),
			"main.tf", "yet.\n", "yet.\n    \"a:b\",\n",
		},
		"a new item of a list of numbers": {
			one("", "\n  custom_request_headers = [80]\n",
				`"customRequestHeaders": ["80"]`, `{"customRequestHeaders": ["80", "443"]}`),
			"main.tf", "[80]", "[80, 443]",
		},
		"a block that is gone": {
			one("", "\n  circuit_breakers {\n    max_connections = 5\n  }\n", breakers, `{"circuitBreakers": null}`),
			"main.tf", "\n  circuit_breakers {\n    max_connections = 5\n  }\n", "",
		},
		"a default": {one(variable, byVariable, "", slower), "main.tf", "= 60", "= 90"},
		"a default, beside a root module of OpenTofu's that has its own variables": {
			one(variable+"variable \"env\" {\n  default = 1\n}\n", byVariable, "", slower).with(
				files{"other/main.tofu": "variable \"env\" {}\n", "other/dev.tfvars": "env = 2\n"}, run.FixOptions{}),
			"main.tf", "= 60", "= 90",
		},
		"a default, where a file of variables is named": {
			one(variable, byVariable, "", slower).with(files{"prod.tfvars": "# Live\n"}, withVarFile("prod.tfvars")),
			"prod.tfvars", "Live\n", "Live\ntimeout = 90\n",
		},
		"the file of variables that wins": {
			one(variable, byVariable, "", slower).with(
				files{"terraform.tfvars": "timeout = 60\n", "a.auto.tfvars.json": `{"timeout": 60}`}, run.FixOptions{}),
			"a.auto.tfvars.json", "60", "90",
		},
		"a part of a string": {
			one("locals {\n  team = \"web\"\n}\n", "\n  description = \"For ${local.team}.\"\n",
				`"description": "For web."`, `{"description": "For ops."}`),
			"main.tf", `"web"`, `"ops"`,
		},
		"the text beside an interpolation": {
			one("locals {\n  team = \"web\"\n}\n", "\n  description = \"For ${local.team}.\"\n",
				`"description": "For web."`, `{"description": "By web."}`),
			"main.tf", "For ${", "By ${",
		},
		"a key that a lookup wants": {
			two("locals {\n  sites = { cart = {}, shop = {} }\n}\n", bySite),
			"main.tf", "shop = {}", "shop = { timeout = 90 }",
		},
		"a key in a YAML file": {
			two(fromYAML, bySite).with(sites, run.FixOptions{}),
			"sites.yaml", "best\n", "best\n  timeout: 90\n",
		},
		"a module's input": {
			stack{files: module, resources: []deployed{inModule}},
			"main.tf", "source = \"./site\"\n", "source  = \"./site\"\n  timeout = 90\n",
		},
		"code in JSON": {
			stack{files: inJSON, resources: one("", "", "", `{"description": "${x}"}`).resources},
			"main.tf.json", "60\n", "60,\n  \"description\": \"$${x}\"\n",
		},
		"a new item of a dynamic block": {
			one(groups, backends, oneBackend, `{"backends": [`+backend("a", "5")+","+backend("b", "7")+`]}`),
			"main.tf", "5 },\n", "5 },\n    { name = \"b\", rate = 7 },\n",
		},
		"an item of a dynamic block that is gone": {
			one(groups, backends, oneBackend, `{"backends": null}`), "main.tf", "    { name = \"a\", rate = 5 },\n", "",
		},
		"the flag that turns a block on": {
			one("variable \"logs\" {\n  default = false\n}\n", logging, "", "{"+logs+"}"), "main.tf", "false", "true",
		},
		"the flag that turns a block off": {
			one("variable \"logs\" {\n  default = true\n}\n", logging, logs, `{"logConfig": null}`),
			"main.tf", "default = true", "default = false",
		},
		"the value whose block is gone": {
			one("locals {\n  most = { n = 5 }\n}\n", limits, breakers, `{"circuitBreakers": null}`),
			"main.tf", "{ n = 5 }", "null",
		},
		"the value whose block is new": {
			one("locals {\n  most = null\n}\n", limits, "", "{"+breakers+"}"),
			"main.tf", "most = null", "most = { n = 5 }",
		},
		"items that came and went": {
			firewall(`concat(["10.0.0.0/8"], ["192.0.2.0/24", "192.0.3.0/24"])`,
				`["10.0.0.0/8", "192.0.2.0/24", "192.0.3.0/24"]`, `["10.0.0.0/8", "198.51.100.0/24"]`),
			"main.tf", `"192.0.2.0/24", "192.0.3.0/24"`, `"198.51.100.0/24"`,
		},
		"an item that a loop makes": {
			firewall(`[for host in ["192.0.2.1"] : "${host}/32"]`,
				`["192.0.2.1/32"]`, `["192.0.2.1/32", "192.0.2.9/32"]`),
			"main.tf", `"192.0.2.1"`, `"192.0.2.1", "192.0.2.9"`,
		},
		"a risky change, when asked": {
			firewall(`["10.0.0.0/8"]`, `["10.0.0.0/8"]`, `["0.0.0.0/0"]`).with(nil,
				run.FixOptions{Options: fix.Options{KeepRisky: true}}),
			"main.tf", "10.0.0.0/8", "0.0.0.0/0",
		},
		"a plain environment variable": {
			function(`{ MODE = "live", API_TOKEN = "first" }`, `{"MODE": "debug", "API_TOKEN": "first"}`),
			"main.tf", `"live"`, `"debug"`,
		},
	} {
		t.Run(name, func(t *testing.T) { test.wantEdit(t, test.file, test.old, test.edited) })
	}
}

func TestWhatIsLeftToAPerson(t *testing.T) {
	const manifest = `{"Modules": [{"Key": "shop", "Dir": ".terraform/modules/shop"}]}`
	inModule := []deployed{{"module.shop." + serviceType + ".shop", applied("shop", ""), slower}}
	fixed := service("shop", named+"\n  timeout_sec = 60\n")
	limited := "variable \"timeout\" {\n  default = 60\n  validation {\n    condition = var.timeout < 80\n  }\n}\n"
	for reason, test := range map[string]stack{
		"shared with " + serviceType + `.all["cart"]`: two("",
			"  for_each    = toset([\"cart\", \"shop\"])\n  timeout_sec = 60\n"),
		"shared with dev, where module.shop." + serviceType + ".shop would change too": {
			files: files{
				"main.tf": `module "shop" { source = "./site" }`, "site/main.tf": fixed,
				"dev/main.tf": `module "shop" { source = "../site" }`,
			},
			resources: inModule, options: run.FixOptions{Configs: []string{"dev"}},
		},
		"an installed module": {
			files: files{
				"main.tf":                         `module "shop" { source = "example/site/google" }`,
				".terraform/modules/modules.json": manifest, ".terraform/modules/shop/main.tf": fixed,
			},
			resources: inModule,
		},
		"given by --var timeout": one(variable, byVariable, "", slower).with(nil,
			run.FixOptions{Assignments: []eval.Assignment{{Name: "timeout", Text: "60"}}}),
		"the environment of dev.tfvars": one(variable+"variable \"env\" {\n  default = 1\n}\n",
			byVariable, "", slower).with(
			files{"dev.tfvars": "env = 2\n"}, run.FixOptions{}),
		"the text of a file": one("", "\n  description = trimspace(file(\"about.txt\"))\n", `"description": "old"`,
			`{"description": "new"}`).with(files{"about.txt": "old\n"}, run.FixOptions{}),
		"type or validation":     one(limited, byVariable, "", slower),
		"could not be evaluated": one("", "\n  timeout_sec = length(timestamp())\n", "", slower),
		"--keep-risky":           firewall(`["10.0.0.0/8"]`, `["10.0.0.0/8"]`, `["0.0.0.0/0"]`),
		"looks like a secret": function(`{ MODE = "live", API_TOKEN = "first" }`,
			`{"MODE": "live", "API_TOKEN": "second"}`),
	} {
		t.Run(reason, func(t *testing.T) { test.wantLeft(t, reason) })
	}
}

func TestALinkBecomesAReference(t *testing.T) {
	const check = `{"name": "deep", "checkIntervalSec": 5, "timeoutSec": 5,
		"healthyThreshold": 2, "unhealthyThreshold": 2}`
	s := one("resource \"google_compute_health_check\" \"deep\" {\n  name = \"deep\"\n}\n", "", "",
		`{"healthChecks": ["https://www.googleapis.com/compute/v1/projects/shop-prod/global/healthChecks/deep"]}`)
	s.resources = append(s.resources, deployed{"google_compute_health_check.deep", check, ""})
	_, after := s.fix(t)
	if !strings.Contains(after["main.tf"], "health_checks = [google_compute_health_check.deep.id]") {
		t.Error(after["main.tf"])
	}

	s.files["twin.tf"] = "resource \"google_compute_health_check\" \"twin\" {\n  name = \"deep\"\n}\n"
	s.resources = append(s.resources, deployed{"google_compute_health_check.twin", check, deleted})
	if _, after = s.fix(t); !strings.Contains(after["main.tf"], `/healthChecks/deep"]`) {
		t.Errorf("with two that it could mean:\n%s", after["main.tf"])
	}
}

func TestAnEditNeverReachesAValueThatCannotBeSeen(t *testing.T) {
	const other = "resource \"terraform_data\" \"other\" {\n  input = \"${uuid()}-${var.timeout}\"\n}\n"
	_, after := one(other+variable, byVariable, "", slower).fix(t)
	if !strings.Contains(after["main.tf"], "default = 60") || !strings.Contains(after["main.tf"], "timeout_sec = 90") {
		t.Error(after["main.tf"])
	}
}

func TestIgnoreChangesHoldsForAResourceThatIsMoved(t *testing.T) {
	const moved = "moved {\n  from = " + serviceType + ".old\n  to   = " + serviceType + ".shop\n}\n"
	s := one(moved, "\n  timeout_sec = 60\n  lifecycle {\n    ignore_changes = [timeout_sec]\n  }\n", "", slower)
	s.resources[0].address = serviceType + ".old"
	if outcome, _ := s.fix(t); len(outcome.Kept)+len(outcome.Left) > 0 {
		t.Errorf("kept %v, left %v", outcome.Kept, outcome.Left)
	}
}
