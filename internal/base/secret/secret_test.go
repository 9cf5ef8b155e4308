package secret

import "testing"

func TestSettingsThatLookLikeSecrets(t *testing.T) {
	for _, setting := range [][2]string{
		{"DB_PASS", "hunter2"},
		{"DBPASS", "x1"},
		{"body", "eyJ0b2tlbiI6ICJ4MSJ9"}, // {"token": "x1"}
		{"SMTP_PSW", "hunter"},
		{"STRIPEKEY", "abc"},
		{"stripeKey", "abc"},
		{"MYSQLPWD2", "abc"},
		{"AWS_CREDS", "abc"},
		{"SQL_CONN_STR", "abc"},
		{"URL", "redis://:pw@host"},
		{"URL", "postgres://app:pa/ss@10.0.0.3/shop"},
		{"URL", "amqp://app:12/34@queue"},
		{"X", "-----BEGIN PRIVATE KEY-----"},
		{"SEED", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"},
		{"HOOK", "https://example.com/a?token=1"},
		{"CONFIG", `{"db": {"password": "x1"}}`},
		{"DB", "app:p/w@tcp(10.0.0.3:3306)/shop"},
		{"AZ", "AccountName=a;AccountKey=Zm9v=="},
		{"REPO", "https://0123abcd@example.com/x"},
		{"CHAT", "https://example.com/api/webhooks/1/abc"},
		{"startup-script", "export API_TOKEN=abc"},
	} {
		if !Likely(setting[0], setting[1]) {
			t.Errorf("%s=%s is not taken for a secret", setting[0], setting[1])
		}
	}
}

func TestSettingsThatDoNot(t *testing.T) {
	for _, setting := range [][2]string{
		{"startup-script", "export API_TOKEN=$(cat /run/token) MODE=fast"},
		{"CONFIG", `{"retries": 3, "auth": true}`},
		{"KEYBOARD", "dvorak"},
		{"CHAOS_MONKEY", "weekdays"},
		{"CACHE_BYPASS", "/admin"},
		{"USE_TOKEN", "true"},
		{"SECRET_NAME", "projects/p/secrets/a"},
		{"BUCKET", "lantern-prod-uploads-europe-west1"},
		{"PORT", "8080"},
		{"body", "eyJyZXBvcnQiOiAiZGFpbHkiLCAiZGF5cyI6IDd9"}, // {"report": "daily", "days": 7}
		{"URL", "https://example.com:8443/a@b"},
		{"REPO", "ssh://git@example.com/shop.git"},
		{"IMAGE", "api:1.4@sha256:00ff"},
	} {
		if Likely(setting[0], setting[1]) {
			t.Errorf("%s=%s is taken for a secret", setting[0], setting[1])
		}
	}
}

func TestHide(t *testing.T) {
	for text, want := range map[string]string{
		"see https://me:a/b#c@d@example.com/x":        "see https://me:(sensitive)@example.com/x",
		"https://example.com/a?sig=abc&b=1":           "https://example.com/a?sig=(sensitive)&b=1",
		"https://example.com/a?token=123":             "https://example.com/a?token=(sensitive)",
		"http://[::1]:80/a@b":                         "http://[::1]:80/a@b",
		"key AIzaSyA-0123456789abcdefghijklmnopqrstu": Mask,
		"temporary password: hunter2":                 Mask,
		"Checks the Bearer token of each request":     "Checks the Bearer token of each request",
		"token: see the wiki":                         "token: see the wiki",
	} {
		got := Hide(text)
		if got != want || Evident(text) != (got != text) {
			t.Errorf("Hide(%q) = %q, want %q; evident: %v", text, got, want, Evident(text))
		}
	}
}
