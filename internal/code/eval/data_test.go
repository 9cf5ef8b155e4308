package eval_test

import (
	"testing"

	"driftscan/internal/code/eval"
)

func TestAPolicyIsWorkedOutFromTheCode(t *testing.T) {
	const policy = `
		data "google_iam_policy" "all" {
		  dynamic "binding" {
		    for_each = { b = ["user:z", "user:a"], a = ["group:g"] }
		    content {
		      role    = "roles/${binding.key}"
		      members = binding.value
		    }
		  }
		  binding {
		    role    = "roles/b"
		    members = ["user:m"]
		  }
		  binding {
		    role    = "roles/a"
		    members = ["user:t"]
		    condition {
		      title      = "Soon"
		      expression = "true"
		    }
		  }
		  audit_config {
		    service = "allServices"
		    audit_log_configs { log_type = "DATA_READ" }
		  }
		}
	`
	const want = `{"auditConfigs":[{"auditLogConfigs":[{"logType":"DATA_READ"}],"service":"allServices"}],` +
		`"bindings":[{"members":["group:g"],"role":"roles/a"},` +
		`{"condition":{"expression":"true","title":"Soon"},"members":["user:t"],"role":"roles/a"},` +
		`{"members":["user:a","user:m","user:z"],"role":"roles/b"}]}`
	it := evaluate(t, files{
		"main.tf": policy + "locals { all = data.google_iam_policy.all }\n" + probe("local.all.policy_data"),
		"state":   stored("data.google_iam_policy.all", `{"policy_data": "{}"}`),
	}, eval.Inputs{}).At("probe.it")
	if got := it.Arguments.Get("v").Text(); got != want {
		t.Error(got)
	}
	if source := it.PolicyIn("v"); source == nil || source.Address != "data.google_iam_policy.all" {
		t.Errorf("it comes from %v", source)
	}
}

func TestAPolicyWithAnUnknownMemberIsUnknown(t *testing.T) {
	const policy = "data \"google_iam_policy\" \"all\" {\n  binding {\n role = \"r\"\n members = [uuid()]\n }\n}\n"
	e := evaluate(t, files{
		"main.tf": policy + probe("data.google_iam_policy.all.policy_data"),
		"state":   stored("data.google_iam_policy.all", `{"policy_data": "{}"}`),
	}, eval.Inputs{})
	if got := probed(e); got != "unknown" {
		t.Error(got)
	}
}

func TestAValueThatIsStoredWithItsTypeIsUnwrapped(t *testing.T) {
	const outputs = `{"outputs": {"value": {"port": 80, "zones": ["b", "a"]},
		"type": ["object", {"port": "number", "zones": ["set", "string"]}]}}`
	e := evaluate(t, files{
		"main.tf": probe("[data.terraform_remote_state.a.outputs, terraform_data.b.output, a_b.c.labels]") + `
			data "terraform_remote_state" "a" {}
			resource "terraform_data" "b" {}
			resource "a_b" "c" {}`,
		"state": stored("data.terraform_remote_state.a", outputs) + "," +
			stored("terraform_data.b", `{"output": {"value": "x", "type": "string"}}`) + "," +
			stored("a_b.c", `{"labels": {"value": "x", "type": "string"}}`),
	}, eval.Inputs{})
	if got := probed(e); got != `[{"port":80,"zones":["a","b"]},"x",{"type":"string","value":"x"}]` {
		t.Error(got)
	}
}
