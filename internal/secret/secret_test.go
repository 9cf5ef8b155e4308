package secret

import "testing"

func TestLikely(t *testing.T) {
	for _, test := range []struct {
		name, setting string
		want          bool
	}{
		{"DB_PASS", "hunter2", true}, {"stripeKey", "abc", true}, {"URL", "redis://:pw@host", true}, {"X", "-----BEGIN PRIVATE KEY-----", true},
		{"SEED", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", true}, {"HOOK", "https://example.com/a?token=1", true},
		{"CONFIG", `{"db": {"password": "x1"}}`, true}, {"DB", "app:pw@tcp(10.0.0.3:3306)/shop", true}, {"AZ", "AccountName=a;AccountKey=Zm9v==", true},
		{"REPO", "https://0123abcd@example.com/x", true}, {"DBPASS", "x1", true}, {"CHAT", "https://example.com/api/webhooks/1/abc", true},
		{"startup-script", "export API_TOKEN=abc", true}, {"startup-script", "export API_TOKEN=$(cat /run/token) MODE=fast", false},
		{"CONFIG", `{"retries": 3, "auth": true}`, false},
		{"KEYBOARD", "dvorak", false}, {"USE_TOKEN", "true", false}, {"SECRET_NAME", "projects/p/secrets/a", false},
		{"BUCKET", "lantern-prod-uploads-europe-west1", false}, {"PORT", "8080", false}, {"URL", "https://example.com:8443/a@b", false},
	} {
		if got := Likely(test.name, test.setting); got != test.want {
			t.Errorf("Likely(%q, %q) = %v", test.name, test.setting, got)
		}
	}
}
