package gate_test

import (
	"strings"
	"testing"

	"driftscan/internal/command/run"
	"driftscan/internal/review/findings"
	"driftscan/internal/review/gate"
)

// fuzzExcuse feeds a file to a report on one changed router. The file is refused by name, or leaves the finding
// as it is. It may excuse the finding only if it has the word that it takes for that.
func fuzzExcuse(f *testing.F, word string, give func(options *run.ReportOptions, path string)) {
	failOn, _ := gate.ParseFailOn([]string{"changed"})
	state := writeFile(f, "state.json", `{"version": 4, "resources": `+listOf(inState, 1)+`}`)
	live := writeFile(f, "live.json", listOf(inExport, 1))
	f.Fuzz(func(t *testing.T, content string) {
		options := run.ReportOptions{
			Scope:  run.Scope{Concurrency: 1, Types: []string{"google_compute_router"}},
			Inputs: run.Inputs{States: []string{state}, Snapshot: live},
			FailOn: failOn,
		}
		give(&options, writeFile(t, "given.json", content))
		report, err := run.Report(t.Context(), run.Sealed(), options)
		if err != nil {
			if !strings.Contains(err.Error(), "given.json") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		maySayIt := strings.Contains(content, word) || strings.ContainsAny(content, "\\\x00")
		if !report.Complete || report.Summary.Changed != 1 || report.Summary.Failing == 0 && !maySayIt {
			t.Errorf("got %+v", report.Summary)
		}
	})
}

func FuzzPlan(f *testing.F) {
	f.Add(`{"resource_changes": ` + listOf(inPlan, 1) + `}`)
	f.Add(`{"planned_values": {}, "errored": false, "variables": {"p": {"value": "p"}},
		"resource_drift": ` + listOf(inPlan, 1) + `, "resource_changes": [{
		"address": "module.m.google_compute_router.a",
		"module_address": "module.m", "type": "google_compute_router", "change": {"actions": ["create"],
		"importing": {"id": "x"}, "after": {"name": "r0"}}}], "configuration": {
		"provider_config": {"google": {"expressions": {"project": {"references": ["var.p"]}}}},
		"root_module": {"module_calls": {"m": {"module": {"resources": [{"address": "google_compute_router.a",
		"provider_config_key": "google", "expressions": {"region": {"constant_value": "us-east1"}}}]}}}}}}`)
	fuzzExcuse(f, "google_compute_router", func(options *run.ReportOptions, path string) {
		options.Plans = []string{path}
	})
}

func FuzzBaseline(f *testing.F) {
	const start = `{"format_version": "` + findings.FormatVersion + `", "resources": `
	f.Add(start + listOf(inBaseline, 2) + `}`)
	nested := strings.Replace(inBaseline, `"description"`, `"bgp[0].advertised_ip_ranges[\"a\"].range"`, 1)
	f.Add(start + listOf(nested, 1) +
		`, "divergences": [{"address": "a.b", "state": "s", "path": "c", "configured": 1, "live": 2}]}`)
	fuzzExcuse(f, `"new"`, func(options *run.ReportOptions, path string) { options.Baseline = path })
}
