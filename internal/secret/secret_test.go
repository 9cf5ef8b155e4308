package secret

import "testing"

func TestLikely(t *testing.T) {
	for _, test := range []struct {
		name, setting string
		want          bool
	}{
		{"DB_PASS", "hunter2", true}, {"stripeKey", "abc", true}, {"URL", "redis://:pw@host", true}, {"X", "-----BEGIN PRIVATE KEY-----", true},
		{"SEED", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", true}, {"HOOK", "https://example.com/a?token=1", true},
		{"KEYBOARD", "dvorak", false}, {"USE_TOKEN", "true", false}, {"SECRET_NAME", "projects/p/secrets/a", false},
		{"BUCKET", "lantern-prod-uploads-europe-west1", false}, {"PORT", "8080", false}, {"URL", "https://example.com:8443/a@b", false},
	} {
		if got := Likely(test.name, test.setting); got != test.want {
			t.Errorf("Likely(%q, %q) = %v", test.name, test.setting, got)
		}
	}
}
