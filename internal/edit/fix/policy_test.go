package fix_test

import (
	"fmt"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/edit/fix"
)

const (
	viewers = "  binding {\n    role    = \"roles/pubsub.viewer\"\n    members = [\"group:dev@example.com\"]\n  }\n"
	byRole  = "  dynamic \"binding\" {\n    for_each = local.roles\n    content {\n" +
		"      role    = binding.key\n      members = binding.value\n    }\n  }\n"
	roles = "locals {\n  roles = {\n    \"roles/pubsub.viewer\" = [\"group:dev@example.com\"]\n  }\n}\n"
	until = "    condition {\n      title      = \"May\"\n      expression = \"a\"\n    }\n"
	reads = "  audit_config {\n    service = \"allServices\"\n\n" +
		"    audit_log_configs {\n      log_type = \"DATA_READ\"\n    }\n  }\n"

	dev       = `{"role": "roles/pubsub.viewer", "members": ["group:dev@example.com"]}`
	ops       = `{"role": "roles/pubsub.publisher", "members": ["group:ops@example.com", "user:kim@example.com"]}`
	devUntil  = `{"role": "roles/pubsub.viewer", "members": ["group:dev@example.com"], "condition": %s}`
	auditLogs = `, "auditConfigs": [{"service": "allServices", "auditLogConfigs": [%s]}]`
)

func granting(bindings, more string) string { return `{"bindings": [` + bindings + `]` + more + `}` }

// topicPolicy is a topic whose policy a data source makes.
func topicPolicy(above, blocks, before, now string) stack {
	const code = `data "google_iam_policy" "news" {
%s}

resource "google_pubsub_topic_iam_policy" "news" {
  topic       = "news"
  policy_data = data.google_iam_policy.news.policy_data
}
`
	const state = `{"mode": "managed", "type": "google_pubsub_topic_iam_policy", "name": "news", "instances": [
		{"attributes": {"id": "projects/shop-prod/topics/news", "project": "shop-prod",
		"topic": "projects/shop-prod/topics/news", "policy_data": %s}}]}`
	const asset = `{"name": "//pubsub.googleapis.com/projects/shop-prod/topics/news", "iam_policy": %s, ` +
		`"asset_type": "pubsub.googleapis.com/Topic", "resource": {"data": {"name": "projects/shop-prod/topics/news"}}}`
	return stack{
		files:    files{"main.tf": above + fmt.Sprintf(code, blocks)},
		inState:  fmt.Sprintf(state, value.NewString(before)),
		inExport: fmt.Sprintf(asset, now) + "\n",
	}
}

func TestAPolicyIsKeptInItsDataSource(t *testing.T) {
	const publishers = "  binding {\n    role    = \"roles/pubsub.publisher\"\n" +
		"    members = [\"group:ops@example.com\", \"user:kim@example.com\"]\n  }\n"
	one, both := granting(dev, ""), granting(dev+","+ops, "")
	withSam := granting(strings.Replace(dev, `"]`, `", "user:sam@example.com"]`, 1), "")
	onlySam := strings.Replace(one, "group:dev", "user:sam", 1)
	may := granting(fmt.Sprintf(devUntil, `{"title": "May", "expression": "a"}`), "")
	june := granting(fmt.Sprintf(devUntil, `{"title": "June", "expression": "b"}`), "")
	conditional := strings.Replace(viewers, "  }\n", "\n"+until+"  }\n", 1)
	logging := func(logs string) string { return granting(dev, fmt.Sprintf(auditLogs, logs)) }
	read := logging(`{"logType": "DATA_READ"}`)
	const opsRole = "    \"roles/pubsub.viewer\"    = [\"group:dev@example.com\"]\n" +
		"    \"roles/pubsub.publisher\" = [\"group:ops@example.com\", \"user:kim@example.com\"]\n"
	devRole := "    \"roles/pubsub.viewer\" = [\"group:dev@example.com\"]\n"
	bothRoles := strings.Replace(roles, devRole, opsRole, 1)
	for name, test := range map[string]struct {
		stack
		old, edited string
	}{
		"a new member":           {topicPolicy("", viewers, one, withSam), `com"]`, `com", "user:sam@example.com"]`},
		"another member":         {topicPolicy("", viewers, one, onlySam), "group:dev", "user:sam"},
		"a new binding":          {topicPolicy("", viewers, one, both), viewers, viewers + "\n" + publishers},
		"a binding that went":    {topicPolicy("", viewers+"\n"+publishers, both, one), "\n" + publishers, ""},
		"a member in a map":      {topicPolicy(roles, byRole, one, withSam), `com"]`, `com", "user:sam@example.com"]`},
		"a new role in a map":    {topicPolicy(roles, byRole, one, both), devRole, opsRole},
		"a role gone from a map": {topicPolicy(bothRoles, byRole, both, one), opsRole, devRole},
		"a new condition":        {topicPolicy("", viewers, one, may), viewers, conditional},
		"a condition that went":  {topicPolicy("", conditional, may, one), conditional, viewers},
		"another condition": {
			topicPolicy("", conditional, may, june),
			until, strings.NewReplacer("May", "June", `"a"`, `"b"`).Replace(until),
		},
		"a new audit config":        {topicPolicy("", viewers, one, read), viewers, viewers + "\n" + reads},
		"an audit config that went": {topicPolicy("", viewers+"\n"+reads, read, one), "\n" + reads, ""},
		"a new kind of log": {
			topicPolicy("", viewers+reads, read, logging(`{"logType": "DATA_READ"}, {"logType": "DATA_WRITE"}`)),
			"READ\"\n    }\n", "READ\"\n    }\n\n    audit_log_configs {\n      log_type = \"DATA_WRITE\"\n    }\n",
		},
		"an exempted member": {
			topicPolicy("", viewers+reads, read,
				logging(`{"logType": "DATA_READ", "exemptedMembers": ["user:a@b.c"]}`)),
			"log_type = \"DATA_READ\"\n",
			"log_type         = \"DATA_READ\"\n      exempted_members = [\"user:a@b.c\"]\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.options.KeepRisky = true
			test.wantEdit(t, "main.tf", test.old, test.edited)
		})
	}
}

func TestANewBindingLeavesOutWhoMustNotBeKept(t *testing.T) {
	const members = `"allUsers", "deleted:user:old@example.com?uid=1", "user:kim@example.com"`
	now := granting(dev+`, {"role": "roles/pubsub.publisher", "members": [`+members+`]}`, "")
	outcome, after := topicPolicy("", viewers, granting(dev, ""), now).fix(t)
	if !strings.Contains(after["main.tf"], `members = ["user:kim@example.com"]`) || len(outcome.Left) != 2 {
		t.Errorf("%d are left after:\n%s", len(outcome.Left), fix.Patch(outcome.Files))
	}
	for _, left := range outcome.Left {
		if left.Position.Line != 1 {
			t.Errorf("%s is at %s, and not in the data source", left.Path, left.Position)
		}
	}
}
