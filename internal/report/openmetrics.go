package report

import (
	"bufio"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// samples has a gauge's values by their labels.
type samples map[string]int64

// writeOpenMetrics has only gauges and no timestamps, so that readers of Prometheus's older format take it too.
func writeOpenMetrics(out *bufio.Writer, r *findings.Report, _ Options) error {
	gauge := func(name, help string, values samples) {
		fmt.Fprintf(out, "# HELP driftscan_%s %s\n# TYPE driftscan_%s gauge\n", name, help, name)
		for _, labels := range slices.Sorted(maps.Keys(values)) {
			fmt.Fprintf(out, "driftscan_%s%s %d\n", name, labels, values[labels])
		}
	}
	single := func(name, help string, number int) { gauge(name, help, samples{"": int64(number)}) }
	complete := 0
	if r.Complete {
		complete = 1
	}
	single("scan_complete", "1 if all that was asked for could be read, and else 0.", complete)
	gauge("scan_timestamp_seconds", "When the scan began.", samples{"": r.ScannedAt.Unix()})
	single("failing", "The findings that fail the run.", r.Summary.Failing)
	single("unchecked", "What the states or the code have, and was not compared.", len(r.Unchecked))
	gauge("resources", "The resources of each status.", resourceSamples(r))
	counts, oldest := findingSamples(r)
	gauge("findings", "The findings, divergences included.", counts)
	if len(r.Trend) > 0 {
		gauge("first_seen_timestamp_seconds", "When the oldest of those findings was first seen.", oldest)
		single("new_findings", "The findings that the last scan did not have.", r.Summary.New)
		single("resolved_findings", "The findings that have gone since the last scan.", len(r.Resolved))
	}
	_, err := out.WriteString("# EOF\n")
	return err
}

// resourceSamples has a zero for each status that a scanned project lacks, so that its series goes on.
func resourceSamples(r *findings.Report) samples {
	counts := samples{}
	statuses := append([]drift.Status{drift.InSync, drift.Unknown, drift.Ignored}, drift.Findings...)
	for _, project := range r.Projects {
		for _, status := range statuses {
			counts[labels("status", string(status), "project", project.Project)] = 0
		}
	}
	for i := range r.Resources {
		counts[labels("status", string(r.Resources[i].Status), "project", r.Resources[i].Place())]++
	}
	return counts
}

func findingSamples(r *findings.Report) (counts, oldest samples) {
	counts, oldest = samples{}, samples{}
	for _, finding := range everyResource(r) {
		if finding.ShortKey == "" {
			continue
		}
		series := labels("status", string(finding.Status), "project", finding.Place(), "stack", finding.Stack,
			"owners", strings.Join(finding.Owners, " "),
			"risky", strconv.FormatBool(hasRisk(finding)), "failing", strconv.FormatBool(finding.Failing))
		counts[series]++
		if since := finding.FirstSeen.Unix(); counts[series] == 1 || since < oldest[series] {
			oldest[series] = since
		}
	}
	return counts, oldest
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// labels takes names and values in turn.
func labels(pairs ...string) string {
	var all []string
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, pair[0]+`="`+labelEscapes.Replace(terminal.Inert(pair[1]))+`"`)
	}
	return "{" + strings.Join(all, ",") + "}"
}
