package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"driftscan/internal/command/run"
	"driftscan/internal/review/findings"
)

// The templates of a router whose description has changed. # stands for its number.
const (
	routerID     = "projects/p/regions/us-east1/routers/r#"
	routerBefore = `{"id": "` + routerID + `", "description": "old"}`
	routerAfter  = `{"id": "` + routerID + `", "description": "new"}`

	inState  = `{"type": "google_compute_router", "name": "r#", "instances": [{"attributes": ` + routerBefore + `}]}`
	inExport = `{"name": "//compute.googleapis.com/` + routerID + `", "asset_type": "compute.googleapis.com/Router",
		"resource": {"data": {"name": "r#", "description": "new"}}}`
	inPlan = `{"address": "google_compute_router.r#", "mode": "managed", "type": "google_compute_router",
		"change": {"actions": ["update"], "before": ` + routerAfter + `, "after": ` + routerBefore + `}}`
	inBaseline = `{"type": "google_compute_router", "id": "` + routerID + `", "status": "changed",
		"changes": [{"path": "description", "state": "old", "live": "new"}]}`
)

func BenchmarkPlanSize(b *testing.B) {
	addPlan := func(options *run.ReportOptions, count int) {
		options.Plans = []string{writeFile(b, "plan.json", `{"resource_changes": `+listOf(inPlan, count)+`}`)}
	}
	benchmarkGrowth(b, addPlan, func(r findings.Resource) bool { return r.ResolvedByPlan == "undoes it" })
}

func BenchmarkBaselineSize(b *testing.B) {
	addBaseline := func(options *run.ReportOptions, count int) {
		const form = `{"format_version": %q, "resources": %s}`
		content := fmt.Sprintf(form, findings.FormatVersion, listOf(inBaseline, count))
		options.Baseline = writeFile(b, "baseline.json", content)
	}
	benchmarkGrowth(b, addBaseline, func(r findings.Resource) bool { return r.Baseline == findings.Known })
}

// benchmarkGrowth runs a whole report on changed routers, with an input that must excuse them.
func benchmarkGrowth(b *testing.B, addInput func(*run.ReportOptions, int), isExcused func(findings.Resource) bool) {
	for _, count := range []int{1000, 10000} {
		state := writeFile(b, "state.json", `{"version": 4, "resources": `+listOf(inState, count)+`}`)
		options := run.ReportOptions{
			Scope:  run.Scope{Concurrency: 1, Types: []string{"google_compute_router"}},
			Inputs: run.Inputs{States: []string{state}, Snapshot: writeFile(b, "live.json", listOf(inExport, count))},
		}
		addInput(&options, count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				report, err := run.Report(b.Context(), run.Sealed(), options)
				if err != nil {
					b.Fatal(err)
				}
				if len(report.Resources) != count || !isExcused(report.Resources[0]) {
					b.Fatalf("got %d resources, starting with %+v", len(report.Resources), report.Resources[0])
				}
			}
		})
	}
}

func listOf(template string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(template, "#", fmt.Sprint(i))
	}
	return "[" + strings.Join(items, ",") + "]"
}
