package ignore

import (
	"strings"
	"testing"
	"time"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

var pool = resource.ID{Type: resource.NodePool, Project: "p", Location: "l", Parent: "c", Name: "web"}

func TestPatterns(t *testing.T) {
	const label = `node_config[0].labels["app.io/name"]`
	for _, test := range []struct {
		rules, path string
		want        bool
	}{
		{"*", "", true},
		{"google_container_node_pool", "", true},
		{"google_container_node_pool.projects/p/locations/l/clusters/c/nodePools/we?", "", true},
		{"*/we", "", false},
		{"!*\n" + `google_container_node_pool\.projects/p/locations/l/clusters/c/nodePools/web`, "", true},
		{"*\n!*/web", "", false},
		{"*/web.node_config", "", false},
		{"*/web.node_config", label, true},
		{"*/web.node", label, false},
		{"*/web.node_config[0].labels", label, true},
		{`*/web.node_config.labels["app.io/name"]`, label, true},
		{`*/web.node_config.labels.app\.io/name`, label, true},
		{`*/web.node_config.labels["app"]`, label, false},
		{"*.node_config\r!*.labels", label, false},
		{"*.backend.max_rate", `backend["g"].max_rate`, true},
		{"  # */web", "", false},
	} {
		var rules Rules
		var path value.Path
		if err := rules.addLines("f", test.rules); err != nil || path.UnmarshalText([]byte(test.path)) != nil {
			t.Fatal(test, err)
		}
		if got := rules.Match(pool, value.Value{}, path) != ""; got != test.want {
			t.Errorf("%q on %q: got %v", test.rules, test.path, got)
		}
	}
}

func TestARuleHoldsThroughItsLastDay(t *testing.T) {
	expires := time.Date(2030, 5, 1, 0, 0, 0, 0, time.UTC)
	for late, want := range map[time.Duration]string{23 * time.Hour: "f:1 (why)", 24 * time.Hour: ""} {
		var rules Rules
		rules.Add(Rule{Pattern: "*", Labels: map[string]string{"env": "dev*"}, Reason: "why", Expires: expires, Origin: "f:1"}, expires.Add(late))
		got := rules.Match(pool, value.MustParse(`{"env": "dev-2"}`), nil)
		if expired := strings.Contains(strings.Join(rules.Warnings(), ""), "expired"); got != want || expired != (want == "") {
			t.Errorf("after %s: got %q, warnings %q", late, got, rules.Warnings())
		}
		if rules.Match(pool, value.MustParse(`{"env": "prod"}`), nil) != "" {
			t.Error("matched other labels")
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("a*\\\n!(?[0]\xff")
	f.Fuzz(func(t *testing.T, content string) {
		var rules Rules
		if rules.addLines("f", content+"\n!*") == nil && rules.Match(pool, value.Value{}, nil) != "" {
			t.Error("the last rule did not win")
		}
	})
}
