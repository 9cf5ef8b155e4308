package secrecy_test

import (
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/secrecy"
	"driftscan/internal/types/services"
)

func TestEveryAskerGetsTheSameAnswer(t *testing.T) {
	const run, sql = "google_cloud_run_v2_service", "google_sql_database_instance"
	for _, test := range []struct {
		resourceType, path, value string
		isSecret                  bool
	}{
		{run, "template.containers.args", `["--password", "hunter2"]`, true},
		{run, "template.containers.args", `["serve --token hunter2"]`, true},
		{run, "template.containers.args", `["--user", "hunter2"]`, false},
		{run, "annotations", `{"api-key": "hunter2"}`, true},
		{run, "annotations", `{"sort-key": "hunter2"}`, false},
		{run, "description", `"hunter2"`, false},
		{run, "client", `"hunter2"`, true}, // it is marked
		{sql, "root_password", `"hunter2"`, true},
		{sql, "settings.database_flags", `[{"name": "ldap_bind_password", "value": "hunter2"}]`, true},
		{sql, "settings.database_flags", `[{"name": "password_encryption", "value": "hunter2"}]`, false},
	} {
		rules := secrecy.Rules{Type: services.All().Find(test.resourceType), Marked: []string{"client"}}
		field, v := rules.Type.Schema().Find(test.path), value.MustParse(test.value)
		var texts secrecy.Texts
		rules.Collect(&texts, field, v)
		masked := !strings.Contains(rules.Mask(field, "", v).String(), "hunter2")
		collected := !strings.Contains(texts.Mask(test.value), "hunter2")
		holds := rules.Holds(field, "", v)
		if masked != test.isSecret || collected != test.isSecret || holds != test.isSecret {
			t.Errorf("%s = %s: masked %t, collected %t, holds %t", test.path, v, masked, collected, holds)
		}
	}
}

func TestMembersAreNoSecret(t *testing.T) {
	members := &schema.Field{Name: "members", Path: "members", Element: schema.String, Shape: schema.Set}
	binding := catalog.Undefined("google_folder_iam_binding")
	binding.Learn(&schema.Field{Element: schema.Block, Fields: []*schema.Field{members}})
	rules := secrecy.Rules{Type: binding}
	for text, want := range map[string]bool{
		"user:sam@example.com":                           false,
		"group:ops@example.com":                          false,
		"serviceAccount:token@p.iam.gserviceaccount.com": false,
		"deleted:user:sam@example.com?uid=12":            false,
		"admin:hunter2@db.example.com":                   true,
	} {
		if got := rules.Holds(members, "", value.NewList(value.NewString(text))); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

func TestAHunkIsJudgedByItsWholeFile(t *testing.T) {
	for file, want := range map[string]bool{
		"stripe_key: hunter2":                                    true,
		`key = lower(hunter2)`:                                   false,
		"password: hunter2":                                      true,
		"db:\n  apiKey: 'hunter2'":                               true,
		"password: |\n  a\n  b\n  c\n  d\n  hunter2":             true,
		"tokens:\n- a\n- hunter2":                                true,
		"- name: DB_PASSWORD\n  value: hunter2":                  true,
		"value = \"hunter2\"\nname = \"DB_PASSWORD\"":            true,
		`{"client_secret": "hunter2"}`:                           true,
		"private_key = <<EOT\na\nb\nc\nd\nhunter2\nEOT":          true,
		"script = <<EOT\nexport DB_PASS=hunter2\nEOT":            true,
		"script = <<EOT\nlogin --password hunter2\nEOT":          true,
		`args = ["--password", "hunter2"]`:                       true,
		"args = [\n  \"--password\",\n  \"hunter2\",\n]":         true,
		"variable \"db_password\" {\n  default = \"hunter2\"\n}": true,
		`password = base64decode("hunter2")`:                     true,
		`secret = var.hunter2`:                                   false,
		"password: |\n  a\nuser: hunter2":                        false,
		`members = ["user:hunter2@example.com"]`:                 false,
		`member = "group:hunter2@example.com"`:                   false,
	} {
		for line := range strings.Lines(file) {
			hunk := "-1 +1 @@\n " + line
			if strings.Contains(line, "hunter2") && new(secrecy.Texts).InHunksOf(file, "")(hunk) != want {
				t.Errorf("want %t for\n%s", want, file)
			}
		}
	}
}
