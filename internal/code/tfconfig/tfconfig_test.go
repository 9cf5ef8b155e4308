package tfconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
)

const (
	routerType = "google_compute_router"
	ignoring   = "lifecycle {\n ignore_changes = all\n}"
)

func router(label, body string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", routerType, label, body)
}

func load(t testing.TB, files map[string]string) (*Config, error) {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return NewFiles().Load(folder, ".terraform")
}

func mustLoad(t testing.TB, files map[string]string) *Config {
	t.Helper()
	config, err := load(t, files)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// stateOf returns a state with a router of that name at each address.
func stateOf(source, name string, addresses ...string) *tfstate.State {
	state := &tfstate.State{Source: source}
	id := catalog.ID{Type: servicestest.Router, Container: "p", Location: "r-a1", Name: name}
	for _, address := range addresses {
		state.Instances = append(state.Instances, &tfstate.Instance{ID: id, Address: address, State: state})
	}
	return state
}

func blockAt(config *Config, address string) *Resource {
	return config.Find(stateOf("s", "egress", address).Instances[0])
}

func TestAShadowedFileHidesNothing(t *testing.T) {
	const ignoringJSON = `{"resource": {"google_compute_router": {"a": {"lifecycle": {"ignore_changes": "all"}}}}}`
	plain, hiding := router("a", ""), router("a", ignoring)
	for _, test := range []struct {
		files map[string]string
		want  bool
	}{
		{map[string]string{"main.tf": hiding, "main.tofu": plain}, false},
		{map[string]string{"main.tf": plain, "main.tofu": hiding}, true},
		{map[string]string{"main.tf": plain, "override.tf": hiding, "override.tofu": ""}, false},
		{map[string]string{"main.tf": plain, "a_override.tf.json": ignoringJSON, "a_override.tofu.json": "{}"}, false},
		{map[string]string{"main.tf.json": ignoringJSON, "main.tofu": ""}, true},
	} {
		_, got := blockAt(mustLoad(t, test.files), routerType+".a").IgnoresChanges(value.Path{{Name: "description"}})
		if got != test.want {
			t.Errorf("%q: got %v", test.files, got)
		}
	}
}

func TestDeepCodeIsRefused(t *testing.T) {
	deep := func(text string) string { return strings.Repeat(text, 2*maxDepth) }
	for name, content := range map[string]string{
		"brackets.tf": "a = " + deep("["), "unbalanced.tf": "a = " + deep("[)"), "blocks.tf": deep("b {\n"),
		"templates.tf": "a = " + deep(`"${`), "directives.tf": `a = "` + deep("%{\nif x}"),
		"unary.tf": "a = " + deep("!") + "x", "binary.tf": "a = (" + deep("1 +\n") + "1)",
		"conditionals.tf": "a = " + deep("x ? 1 : ") + "1", "indexes.tf": "a = x" + deep("[y]"),
		"lists.tf.json": deep("["),
	} {
		_, err := load(t, map[string]string{name: content})
		if message := fmt.Sprint(err); !strings.Contains(message, name) || !strings.Contains(message, "levels deep") {
			t.Errorf("%s: %v", name, err)
		}
	}
	wide := "a = [" + deep("-1, ") + "]\nb = \"" + deep("%{if x}y%{endif}") + "\"\n" + deep("c {\n d = -x[0]\n}\n")
	mustLoad(t, map[string]string{"main.tf": router("a", wide)})
}

func TestHugeConstantsAreNotEvaluated(t *testing.T) {
	loops := strings.Repeat("[for x in [1, 2, 3, 4] : ", 30) + "1" + strings.Repeat("]", 30)
	for _, name := range []string{"1e600000000", `"a${1e600000000}"`, loops} {
		block := blockAt(mustLoad(t, map[string]string{"main.tf": router("a", "name = "+name)}), routerType+".a")
		if block == nil || !block.Sets("name") {
			t.Errorf("%s: the block or its name was not found", name)
		}
	}
}

func TestModulesThatFanOutAreReadOnce(t *testing.T) {
	const depth = 40
	calls := func(source string) string {
		return fmt.Sprintf("module \"a\" { source = %q }\nmodule \"b\" { source = %[1]q }\n", source)
	}
	files := map[string]string{"main.tf": calls("./m0"), fmt.Sprintf("m%d/main.tf", depth): router("leaf", "")}
	for i := range depth {
		files[fmt.Sprintf("m%d/main.tf", i)] = calls(fmt.Sprintf("../m%d", i+1))
	}
	state := stateOf("s", "egress", "module.a[0]."+strings.Repeat("module.b.", depth)+routerType+".leaf")
	code := Match([]*Config{mustLoad(t, files)}, []*tfstate.State{state})
	if code.Of(state.Source).Find(state.Instances[0]) == nil {
		t.Error("the leaf was not found")
	}
	_, err := load(t, map[string]string{"main.tf": calls("./")})
	if !strings.Contains(fmt.Sprint(err), "calls itself") {
		t.Errorf("a cycle gives %v", err)
	}
}

func TestMatch(t *testing.T) {
	code := func(label, body string) *Config {
		return mustLoad(t, map[string]string{"main.tf": router(label, body)})
	}
	local, globbed, named := code("a", ""), code("a", ""), code("b", `name = "one"`)
	globbed.States = "**/prod/*"
	states := []*tfstate.State{
		stateOf(filepath.Join(local.Folder, "terraform.tfstate.d", "dev", "terraform.tfstate"), "x"),
		stateOf("gs://b/prod/default.tfstate", "x"),
		stateOf("one", "one", routerType+".b"),
		stateOf("two", "two", routerType+".b"),
		stateOf("contested", "x", routerType+".c"),
	}
	tied := Match([]*Config{local, globbed, named, code("c", ""), code("c", "")}, states)
	for i, want := range []*Config{local, globbed, named, nil, nil} {
		if tied.Of(states[i].Source) != want {
			t.Errorf("%s has the wrong code", states[i].Source)
		}
	}
}

func TestABlockThatLacksItsLabelsIsRefused(t *testing.T) {
	for _, block := range []string{"data {}", `data "a" {}`, "output {}"} {
		_, err := load(t, map[string]string{"main.tf": router("a", "") + block})
		if !strings.Contains(fmt.Sprint(err), "main.tf:4") {
			t.Errorf("%s: %v", block, err)
		}
	}
}

func TestATestFolderIsARootModuleOnlyWithAStateOfItsOwn(t *testing.T) {
	const backend = "terraform {\n  backend \"gcs\" {}\n}\n"
	code := router("a", "")
	repository := mustLoad(t, map[string]string{
		"main.tf":                    code,
		"envs/test/main.tf":          code + backend,
		"envs/test/db/main.tf":       code + backend,
		"tests/setup/main.tf":        code,
		"tests/broken/main.tf":       "resource {{",
		"tests/fixtures/one/main.tf": code + backend,
	}).Folder
	roots, unreadable := NewFiles().RootModules(repository)
	var got []string
	for _, root := range roots {
		got = append(got, filepath.ToSlash(strings.TrimPrefix(root.Folder, repository)))
	}
	if strings.Join(got, " ") != " /envs/test /envs/test/db" || len(unreadable) > 0 {
		t.Errorf("got %q, and could not read %q", got, unreadable)
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, count := range []int{200, 2000} {
		var configs []*Config
		var states []*tfstate.State
		for i := range count {
			name := fmt.Sprint("egress-", i)
			configs = append(configs, mustLoad(b, map[string]string{"main.tf": router("a", `name = "`+name+`"`)}))
			states = append(states, stateOf(name, name, routerType+".a"))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if Match(configs, states).Of(states[count-1].Source) != configs[count-1] {
					b.Fatal("the last state has the wrong code")
				}
			}
		})
	}
}
