package report

import (
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/review/findings"
)

func TestADifferenceShowsOnlyWhatDiffers(t *testing.T) {
	const api = `"https://www.googleapis.com/compute/v1/projects/`
	long, near := strings.Repeat("語", 200), strings.Repeat("語", 30)
	resource := &findings.Resource{ID: "projects/p/regions/r/routers/a"}
	for _, c := range []struct{ name, state, live, want string }{
		{"a value", `1`, `2`, `1 -> 2`},
		{"no value", `null`, `{"a": [1]}`, `(none) -> {a = [1]}`},
		{"items", `[1, 2, 3]`, `[1, 2, 4, 5]`, `- 3  + 4  + 5  (2 kept)`},
		{"a repeated item", `[1]`, `[1, 1]`, `+ 1  (1 kept)`},
		{"a new list", `null`, `["a"]`, `+ "a"`},
		{"a set's order means nothing", `[1, 2]`, `[2, 1, 3]`, `+ 3  (2 kept)`},
		{"an ordered list", `[1, 2]`, `[1, 3, 2]`, `+ 3  (2 kept)`},
		{"an ordered list in another order", `[1, 2]`, `[2, 1, 3]`, `[1, 2] -> [2, 1, 3]`},
		{
			"long texts", `"` + long + `old` + long + `"`, `"` + long + `new` + long + `"`,
			`"…` + near + `old` + near + `…" -> "…` + near + `new` + near + `…"`,
		},
		{
			"two buckets", `"//a.googleapis.com/ours/projects/p/x/y"`, `"//a.googleapis.com/theirs/projects/p/x/z"`,
			`"//a.googleapis.com/ours/projects/p/x/y" -> "//a.googleapis.com/theirs/projects/p/x/z"`,
		},
		{"only the order", `[1, 2]`, `[2, 1]`, `[1, 2] -> [2, 1]`},
		{"a masked part", `"a?sig=(sensitive)"`, `"a?sig=(sensitive)"`, `changed (sensitive)`},
		{
			"masked items may differ", `["k=(sensitive)"]`, `["k=(sensitive)", "b"]`,
			`+ "b"  (1 masked, which may differ)`,
		},
		{
			"links by name", api + `host/global/networks/a"`, api + `host/global/networks/b"`,
			`"…/networks/a" -> "…/networks/b"`,
		},
		{
			"links by region", `"projects/p/regions/r/subnetworks/a"`, api + `p/regions/s/subnetworks/a"`,
			`"…/regions/r/subnetworks/a" -> "…/regions/s/subnetworks/a"`,
		},
		{
			"links by project", `"projects/p/topics/a"`, `"projects/q/topics/a"`,
			`"projects/p/topics/a" -> "projects/q/topics/a"`,
		},
		{"one link nearby", api + `p/regions/r/addresses/a"`, `null`, `"…/addresses/a" -> (none)`},
		{"one link far off", `null`, api + `q/global/networks/a"`, `(none) -> "…/projects/q/global/networks/a"`},
		{
			"a link and its child", `"projects/p/secrets/a"`, `"projects/p/secrets/a/versions/1"`,
			`"…/secrets/a" -> "…/secrets/a/versions/1"`,
		},
		{
			"links in items",
			`[{"ip": ` + api + `p/global/addresses/a"}]`, `[{"ip": ` + api + `p/global/addresses/b"}]`,
			`- {ip = "…/addresses/a"}  + {ip = "…/addresses/b"}`,
		},
		{
			"two spellings of one link", api + `p/global/networks/a"`, `"projects/p/global/networks/a"`,
			api + `p/global/networks/a" -> "projects/p/global/networks/a"`,
		},
		{
			"another host is what differs", `"https://a.example/projects/p/x/y"`, `"https://b.example/projects/p/x/z"`,
			`"https://a.example/projects/p/x/y" -> "https://b.example/projects/p/x/z"`,
		},
	} {
		values := findings.Values{State: value.MustParse(c.state), Live: value.MustParse(c.live)}
		values.IsOrdered = strings.Contains(c.name, "ordered")
		if got := differenceOf(resource, values).String(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
		if values.State.String() != value.MustParse(c.state).String() {
			t.Errorf("%s: the report's own value became %s", c.name, values.State)
		}
	}
}

func TestFoldingKeepsWordsWhole(t *testing.T) {
	for _, c := range []struct {
		text  string
		width int
		want  string
	}{
		{
			`master_authorized_networks_config[0].cidr_blocks["0.0.0.0/0"]:`, 56,
			`master_authorized_networks_config[0].cidr_blocks|["0.0.0.0/0"]:`,
		},
		{
			`node_config[0].kubelet_config[0].cpu_manager_policy`, 40,
			`node_config[0].kubelet_config[0].|cpu_manager_policy`,
		},
		{`module.edge["eu.west"].google_compute_router.main`, 30, `module.edge["eu.west"].|google_compute_router.main`},
		{`projects/shop/regions/europe-west1/routers/a in b`, 30, `projects/shop/regions/|europe-west1/routers/a in b`},
		{`日本語の長い説明`, 7, `日本語|の長い|説明`},
		{`abcdef ::x`, 7, `abcdef|:\u003ax`},
	} {
		if got := strings.Join(fold(c.text, c.width, anyBreak...), "|"); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestACommandFoldsOnlyBetweenItsWords(t *testing.T) {
	got := foldCommand(`terraform apply '-target=a["it'\''s a b"]' -target=c`, 20)
	if want := "terraform apply \\\n  '-target=a[\"it'\\''s a b\"]' \\\n  -target=c"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestNeitherSideOfAListIsBlank(t *testing.T) {
	for _, c := range []struct{ state, live, before, after string }{
		{`["a"]`, `["a", "b"]`, `(1 kept)`, `+ "b"|(1 kept)`},
		{`[]`, `["b"]`, noValue, `+ "b"`},
		{`["a"]`, `[]`, `- "a"`, noValue},
	} {
		values := findings.Values{State: value.MustParse(c.state), Live: value.MustParse(c.live)}
		before, after := differenceOf(new(findings.Resource), values).sides()
		if strings.Join(before, "|") != c.before || strings.Join(after, "|") != c.after {
			t.Errorf("%s to %s is shown as %q and %q", c.state, c.live, before, after)
		}
	}
}
