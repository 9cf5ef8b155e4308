package ignore

import (
	"strings"
	"testing"
	"time"

	"driftscan/internal/base/value"
)

var pool = Subject{Type: "google_container_node_pool", ID: "projects/p/locations/l/clusters/c/nodePools/web"}

func parse(t *testing.T, lines, field string) (*Rules, value.Path) {
	t.Helper()
	rules := new(Rules)
	if err := rules.addLines("f", lines); err != nil {
		t.Fatal(err)
	}
	var path value.Path
	if err := path.UnmarshalText([]byte(field)); err != nil {
		t.Fatal(err)
	}
	return rules, path
}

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
		rules, path := parse(t, test.rules, test.path)
		if got := rules.Match(pool, path) != ""; got != test.want {
			t.Errorf("%q on %q: got %v", test.rules, test.path, got)
		}
	}
}

func TestARuleHoldsThroughItsLastDay(t *testing.T) {
	expires := time.Date(2030, 5, 1, 0, 0, 0, 0, time.UTC)
	byDelay := map[time.Duration]string{23 * time.Hour: "f:1 (why; until 2030-05-01)", 24 * time.Hour: ""}
	for late, want := range byDelay {
		var rules Rules
		labels := map[string]string{"env": "dev*"}
		rules.Add(Rule{Pattern: "*", Labels: labels, Reason: "why", Expires: expires, Origin: "f:1"}, expires.Add(late))
		got := rules.Match(Subject{Labels: value.MustParse(`{"env": "dev-2"}`)}, nil)
		expired := strings.Contains(strings.Join(rules.Warnings(noResources), ""), "expired")
		if got != want || expired != (want == "") {
			t.Errorf("after %s: got %q, warnings %q", late, got, rules.Warnings(noResources))
		}
		if rules.Match(Subject{Labels: value.MustParse(`{"env": "prod"}`)}, nil) != "" {
			t.Error("matched other labels")
		}
	}
}

func TestAddresses(t *testing.T) {
	const nested = `module.shop["e.u"].module.lb[0].google_x.web[1]`
	for _, test := range []struct {
		rules, address, path string
		want                 bool
	}{
		{"google_x.web", "google_x.web", "", true},
		{"google_x.web", "google_x.web[0]", "", true},
		{"google_x.web", "google_x.website", "", false},
		{"google_x.web", nested, "", false},
		{"google_x.web[0]", "google_x.web[0]", "", true},
		{"google_x.web[0]", "google_x.web[1]", "size", false},
		{"google_x.*[0]", "google_x.web[1]", "size", false},
		{"google_x.*[0].size", "google_x.web[1]", "size", false},
		{"google_x.*[0].size", "google_x.web[0]", "size", true},
		{"google_x.web[0].a[0].b.c", "google_x.web[0]", "a[0].b[0].c", true},
		{"google_x.web[0].a[0].b.c", "google_x.web[2]", "a[0].b[0].c", false},
		{"google_x.web\n!google_x.web[0]", "google_x.web[0]", "", false},
		{nested + ".size", nested, "size", true},
		{nested + ".size", nested, "", false},
		{"module.shop", nested, "", true},
		{"module.shop.*", nested, "", true},
		{"module.sho", nested, "", false},
		{`module.shop["us"]`, nested, "", false},
		{`module.shop["e.u"].module.lb.google_x.web`, nested, "", true},
		{"module.shop.module.lb[1].*", nested, "", false},
		{"*.google_x.web.size", nested, "size", true},
		{"*.autoscaling", "google_x.autoscaling", "size", false},
		{"*.network.*", "module.network.google_x.web", "size", false},
	} {
		rules, path := parse(t, test.rules, test.path)
		subject := Subject{Type: "google_x", ID: "projects/p/x/one", Address: test.address}
		if got := rules.Match(subject, path) != ""; got != test.want {
			t.Errorf("%q on %s %s: got %v", test.rules, test.address, test.path, got)
		}
	}
}

func TestARuleCanBeForOneStack(t *testing.T) {
	subject := Subject{Type: "google_x", ID: "projects/p/x/one", Address: "module.shop.google_x.web", Stack: "prod"}
	for lines, want := range map[string]bool{
		"prod":                          true,
		"prod:google_x":                 true,
		"prod:module.shop":              true,
		"prod:module.shop.google_x.web": true,
		"dev":                           false,
		"dev:module.shop":               false,
		"google_x.*\n!prod:module.shop": false,
	} {
		rules, _ := parse(t, lines, "")
		if got := rules.Match(subject, nil) != ""; got != want {
			t.Errorf("%q: got %v", lines, got)
		}
	}
}

func TestCoversType(t *testing.T) {
	for lines, want := range map[string]string{
		"google_x":                       "f:1",
		"google_x.*":                     "f:1",
		"google_*":                       "f:1",
		"*":                              "f:1",
		"!*/a\ngoogle_x.*":               "f:2",
		"google_x.*\n!google_y*":         "f:1",
		"google_x.*\n!google_*":          "",
		"google_x.*\n!google_xy.*":       "f:1",
		"google_x.*/a":                   "",
		"google_x.*.*":                   "",
		"google_xy.*":                    "",
		"google_x.*\n!*.size":            "",
		"google_x.*\n!google_x":          "",
		"google_x.*\n!google_x.web.size": "",
		"google_x.*\n!module.shop":       "",
		// A stack may have the type.
		"google_x.*\n!prod:google_x.web": "",
		"google_x.*\n!prod":              "",
		"google_x.*\n!envs/v1.2:*":       "",
		"google_x.*\n!google_io:*":       "",
	} {
		rules, _ := parse(t, lines, "")
		if got := rules.CoversType("google_x"); got != want {
			t.Errorf("%q: got %q, want %q", lines, got, want)
		}
		if want != "" && strings.Contains(strings.Join(rules.Warnings(noResources), ""), want) {
			t.Errorf("%q: the rule counts as unused", lines)
		}
	}
	var labelled Rules
	labelled.Add(Rule{Pattern: "*", Labels: map[string]string{"env": "dev"}, Origin: "f:1"}, time.Time{})
	if labelled.CoversType("google_x") != "" {
		t.Error("a rule for some labels covers the type")
	}
}

func TestTheLastRuleWhoseLabelsAllMatchWins(t *testing.T) {
	var rules Rules
	for _, rule := range []Rule{
		{Origin: "dev", Pattern: "*", Labels: map[string]string{"env": "dev"}},
		{Origin: "dev web", Pattern: "*", Labels: map[string]string{"env": "d*", "team": "web-?"}},
		{Origin: "any owner", Pattern: "*", Labels: map[string]string{"owner": "*"}},
		{Origin: "other type", Pattern: "google_y.*", Labels: map[string]string{"env": "dev"}},
		{Origin: "taken back", Pattern: "!*", Labels: map[string]string{"env": "dev", "watch": ""}},
	} {
		rules.Add(rule, time.Time{})
	}
	for labels, want := range map[string]string{
		`{}`:                               "",
		`{"env": "dev"}`:                   "dev",
		`{"env": "devel"}`:                 "",
		`{"team": "web-1"}`:                "",
		`{"team": "web-1", "env": "dev"}`:  "dev web",
		`{"team": "web-10", "env": "dev"}`: "dev",
		`{"owner": "", "env": "dev"}`:      "any owner",
		`{"watch": "", "env": "dev"}`:      "",
		`{"watch": "no", "env": "dev"}`:    "dev",
	} {
		got := rules.Match(Subject{Type: "google_x", ID: "id", Labels: value.MustParse(labels)}, nil)
		if got != want {
			t.Errorf("%s: got %q, want %q", labels, got, want)
		}
	}
	warnings := rules.Warnings(noResources)
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "other type:") {
		t.Errorf("got the warnings %q", warnings)
	}
}

func FuzzRules(f *testing.F) {
	f.Add("a*\\\n!(?[0]\xff")
	f.Fuzz(func(t *testing.T, content string) {
		var rules Rules
		if rules.addLines("f", content+"\n!*") == nil && rules.Match(pool, nil) != "" {
			t.Error("the last rule did not win")
		}
	})
}
