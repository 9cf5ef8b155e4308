package fix_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"driftscan/internal/code/eval"
	"driftscan/internal/command/run"
	"driftscan/internal/edit/fix"
)

const (
	topicType = "google_pubsub_topic"
	provider  = "provider \"google\" {\n  project = \"shop-prod\"\n}\n"
)

var reconciling = run.FixOptions{Options: fix.Options{Adopt: true, DropMissing: true}}

func topicData(name, retention string) string {
	if retention == "" {
		return fmt.Sprintf(`{"name": %q}`, name)
	}
	return fmt.Sprintf(`{"name": %q, "messageRetentionDuration": %q}`, name, retention)
}

func topic(label, body string) string {
	return "resource \"" + topicType + "\" \"" + label + "\" {\n" + body + "}\n"
}

// topics is a stack whose state has "orders" and "returns" at an address with %s for the name.
func topics(address string, code files, more ...deployed) stack {
	s := stack{files: code, options: reconciling}
	s.files["provider.tf"] = provider
	for i, name := range []string{"orders", "returns"} {
		at := strings.NewReplacer("%s", name, "%d", fmt.Sprint(i)).Replace(address)
		s.resources = append(s.resources, deployed{at, topicData(name, ""), ""})
	}
	s.resources = append(s.resources, more...)
	return s
}

func (s stack) retaining(orders, returns string) stack {
	s.resources[0].before, s.resources[1].before = topicData("orders", orders), topicData("returns", returns)
	return s
}

func newTopic(retention string) deployed {
	return deployed{topicType, topicData("refunds", retention), ""}
}

const (
	byKey     = topicType + `.all["%s"]`
	byIndex   = topicType + `.all[%d]`
	inModules = `module.topic["%s"].` + topicType + ".this"
	inCalls   = `module.%s_topic.` + topicType + ".this"

	retained = "  name                       = each.key\n  message_retention_duration = try(each.value.keep, null)\n"
	ownTopic = "variable \"name\" {}\n\nvariable \"keep\" {\n  default = null\n}\n\n" +
		"resource \"google_pubsub_topic\" \"this\" {\n" +
		"  name                       = var.name\n  message_retention_duration = var.keep\n}\n"
)

func forEach(collection, body string) string {
	return topic("all", "  for_each = "+collection+"\n\n"+body)
}

func local(expression string) string { return "locals {\n  topics = " + expression + "\n}\n\n" }

func calls(names ...string) (code string) {
	for _, name := range names {
		code += "\nmodule \"" + name + "_topic\" {\n  source = \"./topic\"\n\n  name = \"" + name + "\"\n}\n"
	}
	return code[1:]
}

func TestAnObjectJoinsItsFamily(t *testing.T) {
	const plain = "  name = each.key\n"
	one := func(code string) files { return files{"main.tf": code} }
	decoded := func(function, name, text string) files {
		return files{"main.tf": forEach(function+`(file("`+name+`"))`, retained), name: text}
	}
	listed := func(name, text string) files {
		code := forEach(`{ for t in yamldecode(file("t.yaml")) : t.name => t }`, retained)
		return files{"main.tf": code, name: text}
	}
	for name, test := range map[string]struct {
		stack
		file, old, edited string
	}{
		"a sorted set": {
			topics(byKey, one(forEach(`toset(["orders", "returns"])`, plain)), newTopic("")),
			"main.tf", `"returns"`, `"refunds", "returns"`,
		},
		"a set in no order": {
			topics(byKey, one(forEach(`toset(["returns", "orders"])`, plain)), newTopic("")),
			"main.tf", `"orders"`, `"orders", "refunds"`,
		},
		"a list with a comment on the next item": {
			topics(byKey, one(local("[\n    \"orders\",\n    # Rare.\n    \"returns\",\n  ]")+
				forEach("toset(local.topics)", plain)), newTopic("")),
			"main.tf", "    # Rare.", "    \"refunds\",\n    # Rare.",
		},
		"a map, without what has its default": {
			topics(byKey, one(local("{\n    orders  = {}\n    returns = {}\n  }")+forEach("local.topics", retained)),
				newTopic("")),
			"main.tf", "    returns", "    refunds = {}\n    returns",
		},
		"a map, with what differs": {
			topics(byKey, one(local("{\n    orders  = {}\n    returns = {}\n  }")+forEach("local.topics", retained)),
				newTopic("600s")),
			"main.tf", "    returns", "    refunds = { keep = \"600s\" }\n    returns",
		},
		"a map of spread objects, in their order": {
			topics(topicType+`.all["%s"]`,
				one(local("{\n    returns = {\n      keep = null\n      id   = \"returns\"\n    }\n\n"+
					"    orders = {\n      id = \"orders\"\n    }\n  }")+
					forEach("local.topics", strings.Replace(retained, "each.key", "each.value.id", 1))),
				newTopic("600s")),
			"main.tf", "\"orders\"\n    }\n",
			"\"orders\"\n    }\n\n    refunds = {\n      keep = \"600s\"\n      id   = \"refunds\"\n    }\n",
		},
		"a key that the code requires": {
			topics(byKey, one(local("{\n    orders  = { tags = {} }\n    returns = { tags = {} }\n  }")+
				forEach("local.topics", "  name   = each.key\n  labels = each.value.tags\n")), newTopic("")),
			"main.tf", "    returns", "    refunds = { tags = {} }\n    returns",
		},
		"a map of lists": {
			topics(byKey, one(local("{ orders = [], returns = [] }")+forEach("local.topics", plain)), newTopic("")),
			"main.tf", "returns = []", "refunds = [], returns = []",
		},
		"the keys of a map": {
			topics(byKey, one(local("{ orders = {}, returns = {} }")+forEach("toset(keys(local.topics))", plain)),
				newTopic("")),
			"main.tf", "returns = {}", "refunds = {}, returns = {}",
		},
		"a name with a fixed part": {
			topics(topicType+`.all["%s"]`, one(forEach(`{ orders = "order", returns = "return" }`,
				"  name = join(\"\", compact([\"\", lower(each.value), \"s\"]))\n")), newTopic("")),
			"main.tf", "returns =", `refunds = "refund", returns =`,
		},
		"the end of a counted list": {
			topics(byIndex, one(local(`["orders", "returns"]`)+
				topic("all", "  count = length(local.topics)\n\n  name = element(local.topics, count.index)\n")),
				newTopic("")),
			"main.tf", `"returns"`, `"returns", "refunds"`,
		},
		"the one of two lists that can say it": {
			topics(byKey, one(local(`concat(
    [for t in [{ name = "orders" }] : merge(t, { keep = "600s" })],
    [for t in [{ name = "returns" }] : merge(t, { keep = "900s" })],
  )`)+forEach("{ for t in local.topics : t.name => t }", retained)),
				newTopic("600s")).retaining("600s", "900s"),
			"main.tf", `"orders" }`, `"orders" }, { name = "refunds" }`,
		},
		"a switch": {
			topics(topicType+".%s", one(local("false")+topic("orders", "  name = \"orders\"\n")+
				topic("returns", "  name = \"returns\"\n")+
				topic("refunds", "  count = local.topics ? 1 : 0\n  name  = \"refunds\"\n")), newTopic("")),
			"main.tf", "false", "true",
		},
		"JSON": {
			topics(byKey, decoded("jsondecode", "t.json",
				"{\n  \"returns\": {},\n  \"orders\": {\n    \"keep\": null\n  }\n}\n"),
				newTopic("600s")),
			"t.json", "null\n  }", "null\n  },\n  \"refunds\": {\n    \"keep\": \"600s\"\n  }",
		},
		"a map in YAML": {
			topics(byKey, decoded("yamldecode", "t.yaml", "# Topics.\norders:\n  note: a\nreturns:\n  note: b\n"),
				newTopic("600s")),
			"t.yaml", "returns:", "refunds:\n  keep: 600s\nreturns:",
		},
		"a list in YAML": {
			topics(byKey, listed("t.yaml", "- name: returns\n- name: orders\n"), newTopic("600s")),
			"t.yaml", "orders\n", "orders\n- name: refunds\n  keep: 600s\n",
		},
		"a sorted list in YAML": {
			topics(byKey, listed("t.yaml", "- name: orders\n- name: returns\n"), newTopic("600s")),
			"t.yaml", "orders\n", "orders\n- name: refunds\n  keep: 600s\n",
		},
		"the map of a module": {
			topics(inModules, files{"topic/main.tf": ownTopic, "main.tf": local("{ orders = null, returns = null }") +
				"module \"topic\" {\n  source   = \"./topic\"\n  for_each = local.topics\n\n" +
				"  name = each.key\n  keep = each.value\n}\n"}, newTopic("600s")),
			"main.tf", "returns =", `refunds = "600s", returns =`,
		},
		"another call": {
			topics(inCalls, files{"topic/main.tf": ownTopic, "main.tf": calls("orders", "returns")}, newTopic("600s")),
			"main.tf", "\"returns\"\n}\n", "\"returns\"\n}\n\n" +
				strings.Replace(calls("refunds"), "\n}", "\n  keep = \"600s\"\n}", 1),
		},
		"a block of its own, where no family can say it": {
			topics(byKey, one(forEach(`toset(["orders", "returns"])`, plain)), newTopic("600s")),
			"main.tf", "key\n}\n",
			"key\n}\n\n" + topic("refunds", "  name = \"refunds\"\n\n  message_retention_duration = \"600s\"\n"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.wantEdit(t, test.file, test.old, test.edited)
			if imports := importsWritten(); !strings.Contains(imports, `id = "projects/shop-prod/topics/refunds"`) {
				t.Errorf("the imports are:\n%s", imports)
			}
		})
	}
}

func importsWritten() string {
	text, _ := os.ReadFile(eval.ImportsFile)
	return string(text)
}

// grants is a stack whose project has a grant of the viewer's role to ada in its state, and one more that is live.
func grants(code, key, role, member string) stack {
	const inState = `{"mode": "managed", "type": "google_project_iam_member", "name": "all",
		"instances": [{"index_key": %q,
		"attributes": {"id": "shop-prod/roles/viewer/user:ada@example.com", "project": "shop-prod",
		"role": "roles/viewer", "member": "user:ada@example.com", "condition": []}}]}`
	const inExport = `{"name": "//cloudresourcemanager.googleapis.com/projects/shop-prod",` +
		` "asset_type": "cloudresourcemanager.googleapis.com/Project", "iam_policy": {"bindings": [` +
		`{"role": "roles/viewer", "members": ["user:ada@example.com"]}, {"role": %q, "members": [%q]}]}}` + "\n"
	s := topics(byKey, files{"grants.tf": code,
		"main.tf": forEach(`toset(["orders", "returns"])`, "  name = each.key\n")})
	s.inState, s.inExport = fmt.Sprintf(inState, key), fmt.Sprintf(inExport, role, member)
	return s
}

func TestAGrantJoinsItsFamily(t *testing.T) {
	const ada, bob = `"user:ada@example.com"`, "user:bob@example.com"
	members := func(collection, role, member string) string {
		return "resource \"google_project_iam_member\" \"all\" {\n  for_each = " + collection +
			"\n\n  project = \"shop-prod\"\n  role    = " + role + "\n  member  = " + member + "\n}\n"
	}
	byRole := local(`{ "roles/viewer" = [`+ada+`] }`) + members(
		`merge([for role, all in local.topics : { for m in all : "${role} ${m}" => { role = role, member = m } }]...)`,
		"each.value.role", "each.value.member")
	pairs := members(`{ for p in setproduct(["roles/viewer"], [`+ada+`]) : "${p[0]} ${p[1]}" => p }`,
		"each.value[0]", "each.value[1]")
	const key = "roles/viewer user:ada@example.com"
	for name, test := range map[string]struct {
		stack
		old, edited string
	}{
		"a role that is there": {grants(byRole, key, "roles/viewer", bob), ada, ada + `, "` + bob + `"`},
		"a new role": {
			grants(byRole, key, "roles/run.viewer", bob), ada + "]", ada + `], "roles/run.viewer" = ["` + bob + `"]`,
		},
		"a product of roles and members": {grants(pairs, key, "roles/viewer", bob), ada, ada + `, "` + bob + `"`},
		"the roles of one member": {
			grants(members(`toset(["viewer"])`, `"roles/${each.key}"`, ada),
				"viewer", "roles/run.viewer", ada[1:len(ada)-1]),
			`"viewer"`, `"viewer", "run.viewer"`,
		},
		"a product that would grant more": {
			grants(pairs, key, "roles/run.viewer", bob), "[1]\n}\n", "[1]\n}\n\n" +
				"resource \"google_project_iam_member\" \"run_viewer_bob\" {\n  project = \"shop-prod\"\n\n" +
				"  role   = \"roles/run.viewer\"\n  member = \"" + bob + "\"\n}\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.wantEdit(t, "grants.tf", test.old, test.edited)
			if importsWritten() != "" {
				t.Errorf("a member got an import:\n%s", importsWritten())
			}
		})
	}
	t.Run("a risky one", func(t *testing.T) { grants(byRole, key, "roles/owner", bob).wantLeft(t, "it is risky") })
}

func environments(more ...deployed) stack {
	code := files{
		"main.tf": "variable \"env\" {}\nvariable \"topics\" {}\n" +
			forEach("toset(var.topics)", "  name = each.key\n"),
		"prod.tfvars": "env    = \"prod\"\ntopics = [\"orders\", \"returns\"]\n",
		"dev.tfvars":  "env    = \"dev\"\ntopics = [\"orders\"]\n",
	}
	s := topics(byKey, code, more...)
	s.options.Assignments = []eval.Assignment{{File: "prod.tfvars"}}
	return s
}

func TestWhatIsAdoptedIsKeptToItsEnvironment(t *testing.T) {
	t.Run("an import", func(t *testing.T) {
		environments(newTopic("")).wantEdit(t, "prod.tfvars", `"returns"`, `"refunds", "returns"`)
		if !strings.Contains(importsWritten(), `for_each = var.env == "prod" ? [1] : []`) {
			t.Errorf("the imports are:\n%s", importsWritten())
		}
	})
	t.Run("a block", func(t *testing.T) {
		_, after := environments(newTopic("600s")).fix(t)
		const count, target = `count = var.env == "prod" ? 1 : 0`, "to = google_pubsub_topic.refunds[0]"
		if !strings.Contains(after["main.tf"], count) || !strings.Contains(importsWritten(), target) {
			t.Errorf("the code is:\n%s%s", after["main.tf"], importsWritten())
		}
	})
	t.Run("a Terraform with no for_each in imports", func(t *testing.T) {
		s := environments(newTopic(""))
		s.version = "1.6.6"
		outcome, _ := s.fix(t)
		if importsWritten() != "" || outcome.Kept[0].ImportByHand != "projects/shop-prod/topics/refunds" {
			t.Errorf("it is to import %q, and has:\n%s", outcome.Kept[0].ImportByHand, importsWritten())
		}
	})
}

func TestAnImportGoesOnceItIsApplied(t *testing.T) {
	s := topics(byKey, files{"main.tf": forEach(`toset(["orders", "refunds", "returns"])`, "  name = each.key\n")},
		newTopic(""))
	if outcome, _ := s.fix(t); len(outcome.Files) != 1 || !outcome.Files[0].IsNew {
		t.Fatalf("the patch is:\n%s", fix.Patch(outcome.Files))
	}
	imports := importsWritten()
	s.resources[2].address = topicType + `.all["refunds"]`
	s.prepare = func(string) error { return os.WriteFile(eval.ImportsFile, []byte(imports), 0o644) }
	outcome, _ := s.fix(t)
	if _, err := os.Stat(eval.ImportsFile); err == nil || outcome.AppliedImports != 1 {
		t.Errorf("%d were removed, and these are left:\n%s", outcome.AppliedImports, importsWritten())
	}
}

func TestAnImportOfAnotherObjectSettlesNothing(t *testing.T) {
	for _, name := range []string{"other", "refunds-old", "old_refunds"} {
		t.Run(name, func(t *testing.T) {
			code := forEach(`toset(["orders", "refunds", "returns"])`, "  name = each.key\n") +
				"import {\n  to = google_pubsub_topic.all[\"refunds\"]\n  id = \"shop-prod/" + name + "\"\n}\n"
			topics(byKey, files{"main.tf": code}, newTopic("")).wantLeft(t, "names another object")
		})
	}
}

func TestAnAppliedImportGoesFromAFileThatIsEditedToo(t *testing.T) {
	const applied = "import {\n  to = google_pubsub_topic.returns\n  id = \"returns\"\n}\n"
	orders, returns := topic("orders", "  name = \"orders\"\n"), topic("returns", "  name = \"returns\"\n")
	code := files{eval.ImportsFile: orders + "\n" + applied + "\n" + returns}
	topics(topicType+".%s", code).without(0).wantEdit(t, eval.ImportsFile, orders+"\n"+applied+"\n", "")
}

func TestABlockLeavesOutTheProvidersDefaultLabels(t *testing.T) {
	const defaults = "provider \"google\" {\n  project        = \"shop-prod\"\n" +
		"  default_labels = { env = \"prod\", team = \"web\" }\n}\n"
	for labels, written := range map[string]string{
		`{"env": "prod", "team": "web"}`: "",
		`{"env": "prod", "team": "ops"}`: "\n  labels = {\n    team = \"ops\"\n  }\n",
	} {
		live := deployed{topicType, topicData("refunds", "600s"), `{"labels": ` + labels + "}"}
		s := topics(byKey, files{"main.tf": forEach(`toset(["orders", "returns"])`, "  name = each.key\n")}, live)
		s.files["provider.tf"] = defaults
		block := topic("refunds", "  name = \"refunds\"\n\n  message_retention_duration = \"600s\"\n"+written)
		if outcome, after := s.fix(t); !strings.HasSuffix(after["main.tf"], block) {
			t.Errorf("with the labels %s, the patch is:\n%s", labels, fix.Patch(outcome.Files))
		}
	}
}

func TestCodeThatHasTheResourceGetsItsLiveValuesToo(t *testing.T) {
	code := forEach(`toset(["orders", "returns"])`, "  name = each.key\n") + topic("refunds", "  name = \"refunds\"\n")
	topics(byKey, files{"main.tf": code}, newTopic("600s")).wantEdit(t, "main.tf", "name = \"refunds\"\n",
		"name                       = \"refunds\"\n  message_retention_duration = \"600s\"\n")
}

func TestABlockTakesNoNameThatWasVacated(t *testing.T) {
	code := forEach(`toset(["orders", "returns"])`, "  name = each.key\n") +
		"removed {\n  from = google_pubsub_topic.refunds\n}\n"
	outcome, _ := topics(byKey, files{"main.tf": code}, newTopic("600s")).fix(t)
	if address := outcome.Kept[0].Address; address != topicType+".refunds_shop_prod" {
		t.Errorf("it is adopted as %s", address)
	}
}

func TestAGrantIsNotTakenForWhatMayBeAnother(t *testing.T) {
	const bob = "user:bob@example.com"
	block := func(kind, label, body string) string {
		return "resource \"google_project_iam_" + kind + "\" \"" + label + "\" {\n" +
			"  project = \"shop-prod\"\n" + body + "}\n"
	}
	ada := block("member", "all",
		"  for_each = { ada = 1 }\n  role = \"roles/viewer\"\n  member = \"user:ada@example.com\"\n")
	t.Run("one whose condition is not known", func(t *testing.T) {
		code := block("member", "bob", "  role = \"roles/owner\"\n  member = \""+bob+"\"\n"+
			"  condition {\n    title = timestamp()\n    expression = timestamp()\n  }\n")
		grants(ada+code, "ada", "roles/owner", bob).wantLeft(t, "it is risky")
	})
	t.Run("one that a binding would take away", func(t *testing.T) {
		code := block("binding", "run", "  role = \"roles/run.viewer\"\n  members = []\n")
		grants(ada+code, "ada", "roles/run.viewer", bob).wantLeft(t, "decides who has that role")
	})
}

func TestWhatAnotherStateMayHaveIsAdoptedOnlyByName(t *testing.T) {
	labelled := deployed{topicType, `{"name": "refunds", "labels": {"goog-terraform-provisioned": "true"}}`, ""}
	s := topics(byKey, files{"main.tf": forEach(`toset(["orders", "returns"])`, "  name = each.key\n")}, labelled)
	s.wantLeft(t, "a state that was not given may have it")
	s.options.Only = []string{"projects/shop-prod/topics/refunds"}
	if outcome, _ := s.fix(t); len(outcome.Kept) != 1 {
		t.Errorf("with --only, these are left: %+v", outcome.Left)
	}
}
