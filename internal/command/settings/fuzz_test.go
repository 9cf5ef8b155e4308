package settings

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// A file is refused by name, or sets only the flags that have keys: never one that runs a program or writes code.
func FuzzLoad(f *testing.F) {
	f.Add("states: [a, b]\nall: true\nfail_on: none\nvars: &v [a=1]\ntypes: *v\n---\n")
	f.Add("ignore:\n  - {match: '*', labels: {env: d*}, reason: r, expires: 2030-01-31}\n")
	f.Add("stacks:\n  - config: infra\n    state: a.tfstate\n    var_files: [a.tfvars]\n")
	f.Add("ignore: [!!null [match]]\n")
	allowed := slices.Collect(maps.Values(flagsByKey))
	f.Fuzz(func(t *testing.T, content string) {
		loaded, err := load(t, content)
		if err != nil {
			if !strings.Contains(err.Error(), DefaultFile) {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		for _, flag := range loaded.Flags {
			if !slices.Contains(allowed, flag.Name) {
				t.Errorf("it sets --%s", flag.Name)
			}
		}
		for _, rule := range loaded.Ignore {
			if rule.Pattern == "" || rule.Reason == "" {
				t.Errorf("it has the rule %+v", rule)
			}
		}
	})
}
