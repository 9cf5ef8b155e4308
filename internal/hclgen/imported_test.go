package hclgen_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/hclgen"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// gadget is a provider whose schema hides three defaults, and a conflict between size and old_size.
type gadget struct{ live value.Value }

func (g gadget) Live() value.Value      { return g.live }
func (gadget) Shown(text string) string { return text }

func (gadget) Schema() *schema.Field {
	root := &schema.Field{Name: "google_gadget", Element: schema.Block, Fields: []*schema.Field{
		{Name: "enabled", Element: schema.Bool, Optional: true},
		{Name: "force", Element: schema.Bool, Optional: true},
		{Name: "name", Element: schema.String, Required: true},
		{Name: "old_size", Element: schema.Number, Optional: true, Computed: true},
		{Name: "port", Element: schema.Block, Shape: schema.Map, Optional: true, Fields: []*schema.Field{
			{Name: "number", Element: schema.Number, Required: true},
		}},
		{Name: "size", Element: schema.Number, Optional: true},
		{Name: "tier", Element: schema.String, Optional: true},
		{Name: "token", Element: schema.String, Optional: true, Sensitive: true},
	}}
	root.SetPaths()
	return root
}

func (g gadget) Try(_ context.Context, arguments value.Value) (drift.ProviderPlan, []string, error) {
	if arguments.Get("size").IsSet() && arguments.Get("old_size").IsSet() {
		return drift.ProviderPlan{}, []string{`"size": conflicts with old_size`}, nil
	}
	planned := value.MustParse(`{"enabled": true, "force": false, "tier": "BASIC"}`)
	planned = planned.With("old_size", g.live.Get("old_size"))
	for _, argument := range arguments.Members() {
		planned = planned.With(argument.Name, argument.Value)
	}
	return drift.ProviderPlan{State: planned}, nil, nil
}

var gadgetID = catalog.ID{Type: catalog.Undefined("google_gadget"), Container: "shop", Name: "projects/shop/gadgets/g"}

func TestSettlingLearnsDefaultsAndConflictsFromTheProvider(t *testing.T) {
	live := value.MustParse(`{"name": "g", "enabled": false, "force": null, "size": 2, "old_size": 2, "tier": "BASIC",
		"token": "open-sesame", "port": {"web": {"number": 80}}}`)
	imported, err := hclgen.Settle(t.Context(), gadgetID, "shop/g", gadget{live})
	if err != nil {
		t.Fatal(err)
	}
	want := `{"enabled":false,"name":"g","port":{"web":{"number":80}},"size":2,"token":"open-sesame"}`
	if got := imported.Arguments.String(); got != value.MustParse(want).String() {
		t.Errorf("got %s", got)
	}
	module, err := hclgen.Generate(nil, hclgen.Target{Provider: schema.Newest()}, imported)
	if err != nil {
		t.Fatal(err)
	}
	code := ""
	for _, file := range module.Files {
		if strings.HasSuffix(file.Name, ".tf") {
			code += string(file.Content)
		}
	}
	for _, text := range []string{`port "web" {`, "var.g_token", `id = "shop/g"`, "force,"} {
		if !strings.Contains(code, text) || strings.Contains(code, "open-sesame") {
			t.Errorf("no %s, or a secret, in:\n%s", text, code)
		}
	}
}

func TestWhatCannotPlanCleanIsUnwritable(t *testing.T) {
	_, err := hclgen.Settle(t.Context(), gadgetID, "shop/g", gadget{value.MustParse(`{"name": null}`)})
	if !errors.As(err, new(hclgen.Unwritable)) || !strings.Contains(err.Error(), "requires name") {
		t.Errorf("got %v", err)
	}
}
