package fix_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/edit/fix"
)

// idioms pass the value X on unchanged. NAME is a name of their own, and what follows a line break is declared above.
var idioms = []string{
	`(X)`, `tonumber("${X}")`, `[1, X][1]`, `{ a = X }.a`, `max(X, 1)`, `X * 1`,
	`lookup({ a = X }, "a", 5)`, `lookup({}, "a", X)`, `try({}.a, X)`, `coalesce(null, X)`,
	`merge({ a = 1 }, { a = X }).a`, `concat([1], [X])[1]`, `flatten([[X]])[0]`, `one([X])`, `element([X], 3)`,
	`[for n in [X] : n][0]`, `{ for k, n in { a = X } : k => n }["a"]`, `(true ? X : 1)`, `([{ a = X }][*].a)[0]`,
	"local.NAME\nlocals {\n  NAME = X\n}",
	"local.NAME.a\nlocals {\n  NAME = {\n    a = X # a note\n  }\n}",
}

func TestAFixEitherGivesTheLiveValueOrChangesNothing(t *testing.T) {
	const rounds = 60
	kept := 0
	for seed := range uint64(rounds) {
		random := rand.New(rand.NewPCG(seed, 14))
		var above strings.Builder
		wrap := func(expression string) string {
			for range random.IntN(4) {
				names := strings.NewReplacer("X", expression, "NAME", fmt.Sprint("v", random.Uint32()))
				used, declared, _ := strings.Cut(names.Replace(idioms[random.IntN(len(idioms))]), "\n")
				expression = used
				above.WriteString(declared + "\n")
			}
			return expression
		}
		shared := wrap("60")
		above.WriteString("locals {\n  shared = " + shared + "\n}\n")
		sources := []string{"60", "local.shared"}
		cart, shop := wrap(sources[random.IntN(2)]), wrap(sources[random.IntN(2)])
		body := fmt.Sprintf("  for_each = { cart = %s, shop = %s }\n  timeout_sec = each.value\n", cart, shop)
		s := two(above.String(), body)

		outcome, after := s.fix(t)
		want := map[string]string{"cart": "60", "shop": "90"}
		if len(outcome.Left) > 0 {
			want["shop"] = "60"
		} else {
			kept++
		}
		got := timeouts(t)
		lostNotes := strings.Count(after["main.tf"], "# a note") != strings.Count(s.files["main.tf"], "# a note")
		if !maps.Equal(got, want) || lostNotes || len(outcome.Left) > 0 && !maps.Equal(after, s.files) {
			t.Errorf("seed %d: timeouts %v after:\n%s", seed, got, fix.Patch(outcome.Files))
		}
	}
	if kept < rounds { // each instance has an expression of its own, so there is always an edit
		t.Errorf("only %d of %d were kept", kept, rounds)
	}
}

// timeouts evaluates the code in the working folder.
func timeouts(t *testing.T) map[string]string {
	t.Helper()
	config, err := tfconfig.NewFiles().Load(".", ".terraform")
	if err != nil {
		t.Fatal(err)
	}
	code, err := eval.Evaluate(eval.Inputs{Config: config, Getenv: func(string) string { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for _, instance := range code.Instances {
		found[instance.Arguments.Get("name").Text()] = instance.Arguments.Get("timeout_sec").Text()
	}
	return found
}
