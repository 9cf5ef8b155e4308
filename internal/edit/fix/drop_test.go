package fix_test

import (
	"strings"
	"testing"
)

// without has one of the stack's two topics deleted.
func (s stack) without(i int) stack {
	s.resources[i].now = deleted
	return s
}

func TestWhatIsMissingLeavesTheCode(t *testing.T) {
	const plain = "  name = each.key\n"
	one := func(code string) files { return files{"main.tf": code} }
	first, last := topic("orders", "  name = \"orders\"\n"), "# Rare.\n"+topic("returns", "  name = \"returns\" # so\n")
	blocks := first + "\n" + last
	switched := local("true") + topic("orders", "  name = \"orders\"\n") +
		topic("returns", "  count = local.topics ? 1 : 0\n  name  = \"returns\"\n")
	for name, test := range map[string]struct {
		stack
		old, edited string
	}{
		"an item, with its comments": {
			topics(byKey, one(local("[\n    \"orders\",\n    # Rare.\n    \"returns\", # old\n  ]")+
				forEach("toset(local.topics)", plain))).without(1),
			"    # Rare.\n    \"returns\", # old\n", "",
		},
		"an item of a default": {
			topics(byKey, one("variable \"topics\" {\n  default = [\"orders\", \"returns\"]\n}\n"+
				forEach("toset(var.topics)", plain))).without(0),
			`"orders", `, "",
		},
		"a list that has no item left": {
			topics(byKey, one(local(`{ a = ["orders"], b = ["returns"] }`)+
				forEach("toset(flatten([for all in local.topics : all]))", plain))).without(1),
			`, b = ["returns"]`, "",
		},
		"the last block":  {topics(topicType+".%s", one(blocks)).without(1), "\n" + last, ""},
		"the first block": {topics(topicType+".%s", one(blocks)).without(0), first + "\n", ""},
		"a switch": {
			stack{files: one(switched), options: reconciling, resources: []deployed{
				{topicType + ".orders", topicData("orders", ""), ""},
				{topicType + ".returns[0]", topicData("returns", ""), deleted},
			}},
			"true", "false",
		},
		"a call": {
			topics(inCalls, files{"topic/main.tf": ownTopic, "main.tf": calls("orders", "returns")}).without(1),
			"\n" + calls("returns"), "",
		},
	} {
		t.Run(name, func(t *testing.T) { test.wantEdit(t, "main.tf", test.old, test.edited) })
	}
}

func TestWhatMustStayIsNotDropped(t *testing.T) {
	set := forEach(`toset(["orders", "returns"])`, "  name = each.key\n")
	counted := local(`["orders", "returns"]`) +
		topic("all", "  count = length(local.topics)\n  name  = local.topics[count.index]\n")
	shared := environments().without(0)
	shared.files["main.tf"] = "variable \"env\" {}\nvariable \"topics\" {}\n" + set
	for reason, s := range map[string]stack{
		"renumbered": topics(byIndex, files{"main.tf": counted}).without(0),
		"still used by output.id": topics(byKey, files{
			"main.tf": set + "output \"id\" {\n  value = google_pubsub_topic.all[\"orders\"].id\n}\n",
		}).without(0),
		"still used by the import block at main.tf:6": topics(byKey, files{
			"main.tf": set + "import {\n  to = google_pubsub_topic.all[\"orders\"]\n  id = \"orders\"\n}\n",
		}).without(0),
		"still used by module.returns_topic": topics(inCalls, files{
			"topic/main.tf": ownTopic,
			"main.tf": calls("orders") +
				strings.Replace(calls("returns"), "\n}", "\n  depends_on = [module.orders_topic]\n}", 1),
		}).without(0),
		"still used by check.c": topics(byKey, files{
			"main.tf": set +
				"check \"c\" {\n  assert {\n    condition = google_pubsub_topic.all[\"orders\"].name != \"\"\n" +
				"    error_message = \"no\"\n  }\n}\n",
		}).without(0),
		"shared with the environment of dev.tfvars": shared,
	} {
		t.Run(reason, func(t *testing.T) { s.wantLeft(t, reason) })
	}
}
