package ignore

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var noResources = slices.Values([]Subject{})

var estate = slices.Values([]Subject{
	{
		Type: "google_service", ID: "projects/shop/services/gallery",
		Address: `module.shop["eu"].google_service.photos[0]`,
	},
	{Type: "google_service", ID: "projects/shop/services/web-1", Address: "google_service.first"},
	{Type: "google_service", ID: "projects/shop/services/web-2", Address: "google_service.second"},
	{Type: "google_service", ID: "projects/shop/services/db"},
	{Type: "google_function", ID: "projects/shop/functions/scratchpad-7"},
})

func TestAnUnusedRuleGetsTheNearestName(t *testing.T) {
	const (
		gallery = "google_service.projects/shop/services/gallery"
		scratch = "google_function.projects/shop/functions/scratchpad-7"
	)
	for pattern, want := range map[string]string{
		"google_service.projects/shop/services/galery":             gallery,
		"google_service.projects/shop/service/gallery.timeout_sec": gallery,
		"google_service.*/galelry.backend[0].max_rate":             gallery,
		"!*/gallerys":                             gallery,
		"*/g?llary":                               gallery,
		"google_function.*/skrachpad-*":           scratch,
		"google_function.scratchpad-7":            scratch,
		"projects/shop/functions/scratchpad-7":    scratch,
		"google_service.frist":                    "google_service.first",
		"module.shop.google_service.fotos.size":   "",
		"module.shop.google_service.photo.size":   "module.shop.google_service.photos",
		`module.shop["ue"].google_service.photos`: `module.shop["eu"].google_service.photos`,
		"module.shpo":                             "module.shop",
		"module.shops.*":                          "module.shop",
		"google_servise":                          "google_service",

		// Nothing is near.
		"google_service.*/billing":                 "",
		"google_service.projects/shop/services/lb": "",
		"google_function.*/tmp-*":                  "",
		"google_function.*/gallery":                "",
		"module.network":                           "",
		// The resource is named rightly, and its field has no drift.
		"google_service.*/web-2.timeout_sec": "",
		"google_service.first.labels.*":      "",
		"*.labels.owner":                     "",
	} {
		rules, _ := parse(t, pattern, "")
		if want != "" {
			want = " (did you mean " + want + "?)"
		}
		want = "f:1: the ignore rule " + pattern + " matches nothing in this scan" + want
		got := rules.Warnings(estate)
		if !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestManyUnusedRulesGiveOneWarningThatLeadsWithTheSlips(t *testing.T) {
	rules, _ := parse(t, "a\nb\nc\nd\ne\nf\nmodule.shpo\n*/web", "")
	rules.Match(pool, nil)
	const want = "7 ignore rules match nothing in this scan: module.shpo at f:7 (did you mean module.shop?); " +
		"a at f:1; b at f:2; c at f:3; d at f:4; and 2 more"
	got := rules.Warnings(estate)
	if !slices.Equal(got, []string{want}) {
		t.Errorf("got %q", got)
	}
}

func largeEstate(yield func(Subject) bool) {
	for i := range 100_000 {
		id := fmt.Sprintf("projects/shop-%d/global/backendServices/web-%d", i%500, i)
		address := fmt.Sprintf("module.shop.google_service.web[%d]", i)
		if !yield(Subject{Type: "google_service", ID: id, Address: address}) {
			return
		}
	}
}

func TestTheSearchForNamesIsBounded(t *testing.T) {
	finder := newNameFinder(largeEstate)
	got := finder.nearest("*/wbe-99999")
	if !strings.HasSuffix(got, "/web-99999") {
		t.Errorf("got %q", got)
	}
	for i := range 500 {
		finder.nearest(fmt.Sprintf("*/retired-%d", i))
	}
	if finder.effort > mostEffort*1.01 {
		t.Errorf("it took %d lookups", finder.effort)
	}
}

func BenchmarkHundredsOfUnusedRules(b *testing.B) {
	var rules Rules
	for i := range 500 {
		_ = rules.addLines("f", fmt.Sprintf("*/retired-%d.timeout_sec", i))
	}
	for b.Loop() {
		rules.Warnings(largeEstate)
	}
}

// A name that a rule matches costs nothing, so no rule that is right gets a hint.
func FuzzLooseGlob(f *testing.F) {
	f.Add("a*/b?[0]", "axx/by[0]")
	f.Add(`\*é*`, "*éa")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		isWide := func(r rune) bool { return r > '~' || r == '[' }
		if strings.Contains(pattern, "?") && strings.ContainsFunc(text, isWide) { // to a loose glob, "?" is one byte
			t.Skip()
		}
		var rules Rules
		rules.index(pattern, compile(pattern))
		text = strings.ToValidUTF8(text, "")
		if len(rules.matching(text)) > 0 && newLooseGlob(pattern).read(text).asGroup != 0 {
			t.Errorf("%q matches %q, but at a cost", pattern, text)
		}
	})
}
