package fix_test

import (
	"testing"

	"driftscan/internal/command/run"
)

func bucket(condition, before, now string) stack {
	const api = `{"name": "logs", "location": "US-EAST1", "storageClass": "STANDARD", "lifecycle": `
	rule := func(condition string) string {
		return `{"rule": [{"action": {"type": "Delete"}, "condition": ` + condition + `}]}`
	}
	code := "resource \"google_storage_bucket\" \"logs\" {\n  name = \"logs\"\n  location = \"US-EAST1\"\n" +
		"  lifecycle_rule {\n    action { type = \"Delete\" }\n    condition {\n" + condition + "\n    }\n  }\n}\n"
	s := stack{
		files: files{"main.tf": code},
		resources: []deployed{{
			"google_storage_bucket.logs", api + rule(before) + "}", `{"lifecycle": ` + rule(now) + "}",
		}},
	}
	s.options.KeepRisky = true
	return s
}

func TestALiveValueThatIsNoValidCodeIsLeft(t *testing.T) {
	t.Run("a zero that needs its flag", func(t *testing.T) {
		bucket("age = 30", `{"age": 30}`, `{"age": 0}`).wantLeft(t, "write it with send_age_if_zero")
	})
	t.Run("a number that its flag would make zero", func(t *testing.T) {
		bucket("age = 30\nsend_age_if_zero = true\nnum_newer_versions = 2",
			`{"age": 30, "numNewerVersions": 2}`, `{"numNewerVersions": 2}`).wantLeft(t, "would send 0")
	})
	t.Run("a number that is only gone", func(t *testing.T) {
		bucket("age = 30\nnum_newer_versions = 2", `{"age": 30, "numNewerVersions": 2}`, `{"numNewerVersions": 2}`).
			wantEdit(t, "main.tf", "age = 30\n", "")
	})
	t.Run("a deleted topic", func(t *testing.T) {
		const topic = "projects/shop-prod/topics/news"
		code := "resource \"google_pubsub_subscription\" \"all\" {\n  name = \"all\"\n  topic = \"" + topic + "\"\n}\n"
		api := `{"name": "all", "topic": "` + topic + `", "messageRetentionDuration": "604800s"}`
		resources := []deployed{{"google_pubsub_subscription.all", api, `{"topic": "_deleted-topic_"}`}}
		stack{files: files{"main.tf": code}, resources: resources}.wantLeft(t, "does not accept the live value")
	})
	t.Run("what generate would ignore", func(t *testing.T) {
		code := "resource \"google_compute_router\" \"vpn\" {\n  name = \"vpn\"\n  network = \"main\"\n" +
			"  bgp {\n    asn = 64514\n    keepalive_interval = 20\n  }\n}\n"
		const bgp = `"bgp": {"asn": 64514, "advertiseMode": "DEFAULT", "keepaliveInterval": 20`
		resources := []deployed{{
			"google_compute_router.vpn", `{"name": "vpn", "network": "main", ` + bgp + "}}",
			"{" + bgp + `, "advertisedGroups": ["ALL_SUBNETS"]}}`,
		}}
		stack{files: files{"main.tf": code}, resources: resources}.wantLeft(t, "only with advertise_mode CUSTOM")
	})
}

func TestEachRefusalHasItsReason(t *testing.T) {
	limited := byLocal + "  lifecycle {\n    precondition {\n      condition = local.timeout < 80\n    }\n  }\n"
	ranges := `["10.0.0.0/8"]`
	conflicting := firewall(ranges+"\n  target_tags = [\"web\"]", ranges+`, "targetTags": ["web"]`,
		ranges+`, "targetServiceAccounts": ["a@example.com"]`)
	both := two("", "  for_each = { cart = 60, shop = 60 }\n  timeout_sec = 60\n")
	both.resources[0].now, both.options.Only = slower, []string{serviceType + `.all["shop"]`}
	for reason, test := range map[string]stack{
		"the code names another resource": one("", "", "", "").with(files{
			"main.tf": "locals {\n  name = \"other\"\n}\n" + service("shop", "  name = local.name\n"),
		}, run.FixOptions{}),
		"the code does not have the resource": one("", "", "", slower).with(
			files{"main.tf": `resource "a_b" "c" {}`}, run.FixOptions{}),
		"the instances of its block":           two("", "  for_each = toset([uuid()])\n"),
		"or a precondition":                    one(localValue, limited, "", slower),
		"the provider would refuse":            conflicting,
		`shared with ` + serviceType + `.all[`: both,
		"another argument too": two("",
			"  for_each = { cart = 60, shop = 60 }\n  timeout_sec = each.value\n  secret_note = each.value\n"),
	} {
		t.Run(reason, func(t *testing.T) { test.wantLeft(t, reason) })
	}
}

func TestADefaultLabelIsLeftUntilTheProviderBlockHasIt(t *testing.T) {
	topic := func(team string) stack {
		code := "provider \"google\" {\n  default_labels = { team = \"" + team + "\" }\n}\n" +
			"resource \"google_pubsub_topic\" \"news\" {\n  name = \"news\"\n}\n"
		const state = `{"mode": "managed", "type": "google_pubsub_topic", "name": "news", "instances": [{"attributes":
			{"id": "projects/shop-prod/topics/news", "project": "shop-prod", "name": "news", "labels": {},
			"terraform_labels": {"team": "web"}, "effective_labels": {"team": "web"}}}]}`
		const asset = `{"name": "//pubsub.googleapis.com/projects/shop-prod/topics/news", ` +
			`"asset_type": "pubsub.googleapis.com/Topic", ` +
			`"resource": {"data": {"name": "projects/shop-prod/topics/news", "labels": {"team": "ops"}}}}`
		return stack{files: files{"main.tf": code}, inState: state, inExport: asset + "\n"}
	}
	topic("web").wantLeft(t, "the provider's default_labels")
	if outcome, _ := topic("ops").fix(t); len(outcome.Left)+len(outcome.Kept) > 0 {
		t.Errorf("%d are left, and %d kept", len(outcome.Left), len(outcome.Kept))
	}
}
