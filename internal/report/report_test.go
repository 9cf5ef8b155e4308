package report

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"driftscan/internal/base/terminal"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
	"driftscan/internal/testing/servicestest"
)

const hostile = "::warning::x <img src=x> ]]> `` \\| | @team #1 [a](https://example.com) \x1b[2J \u009b \u202e " +
	"##[error]\n::error::y ```"

func reportOf(count int, text string) *findings.Report {
	r := &findings.Report{FormatVersion: findings.FormatVersion, Errors: []scan.Error{{Message: text}},
		Unsupported: map[string]int{text: 1}, States: []string{text}}
	for i := range count {
		path := value.Path{{Name: "labels", Key: value.NewString(text)}}
		r.Resources = append(r.Resources, findings.Resource{
			Status: drift.Changed, Failing: true, Type: servicestest.Router.Name, ID: fmt.Sprint(i, text),
			Address: text, State: text, Notes: []string{text},
			Changes: []findings.Change{{Values: findings.Values{Path: path, State: value.NewString(text),
				Live: value.NewString("日本語の長い説明")}, ForcesReplacement: true}},
			NextSteps: []findings.Step{{Action: findings.Keep, Text: "Keep:", HCL: text}},
		})
	}
	r.Tally(nil)
	return r
}

func render(t *testing.T, name string, r *findings.Report, screen terminal.Screen) string {
	t.Helper()
	var out strings.Builder
	if err := formats[name].Write(&out, r, Options{Screen: screen}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestOutsideTextStaysTextInEveryFormat(t *testing.T) {
	acts := regexp.MustCompile(`(?m)^\s*::|##\w*\[|[\x00-\x09\x0b-\x1f\x{7f}-\x{9f}\x{202e}]`)
	for _, name := range FormatNames() {
		for _, width := range []int{0, 23, 24, 25, 40} {
			found := acts.FindString(render(t, name, reportOf(1, hostile), terminal.Screen{Width: width}))
			if found != "" {
				t.Errorf("%s at width %d has %q", name, width, found)
			}
		}
	}
	got := value.MustParse(render(t, "json", reportOf(1, hostile), terminal.Screen{})).At("resources.address").Text()
	if got != hostile {
		t.Errorf("JSON changed the text to %q", got)
	}
	if strings.Contains(render(t, "html", reportOf(1, hostile), terminal.Screen{}), "<img") {
		t.Error("the page has the markup")
	}
}

func TestMarkdownRendersAsTextInATableOfThreeColumns(t *testing.T) {
	var page strings.Builder
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	err := converter.Convert([]byte(render(t, "markdown", reportOf(1, hostile), terminal.Screen{})), &page)
	if err != nil {
		t.Fatal(err)
	}
	outsideCode := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(page.String(), "")
	found := regexp.MustCompile(`<img|<a |@team|#1`).FindString(outsideCode)
	if found != "" || !strings.Contains(page.String(), "<td><code>&quot;日本語") {
		t.Errorf("%q in\n%s", found, &page)
	}
}

func TestMarkdownFitsACommentAndSaysWhatIsLeftOut(t *testing.T) {
	for _, r := range []*findings.Report{reportOf(3000, "a"), reportOf(2, strings.Repeat("é", 100_000))} {
		out := render(t, "markdown", r, terminal.Screen{})
		if len(out) > 65_536 || !strings.Contains(out, "Shortened") || !strings.Contains(out, "Changed (") {
			t.Errorf("%d bytes, ending %q", len(out), out[len(out)-100:])
		}
	}
}

func TestMarkdownDropsNextStepsBeforeFindings(t *testing.T) {
	r := reportOf(45, "a")
	for i := range r.Resources {
		r.Resources[i].NextSteps[0].HCL = strings.Repeat("a = 1\n", 400)
	}
	out := render(t, "markdown", r, terminal.Screen{})
	if strings.Count(out, "| Attribute |") != 45 || !strings.Contains(out, "Shortened") {
		t.Error(out)
	}
}

func TestTheTableFitsATerminalAndIsWholeOffOne(t *testing.T) {
	long := strings.Repeat("segment/", 30)
	r := reportOf(3, long)
	for _, width := range []int{40, 80, 133} {
		for line := range strings.Lines(render(t, "table", r, terminal.Screen{Width: width})) {
			if runewidth.StringWidth(line) > width {
				t.Errorf("wider than %d: %q", width, line)
			}
		}
	}
	out := render(t, "table", r, terminal.Screen{})
	if !strings.Contains(out, "      - \""+long+"\"\n      + \"日本語の長い説明\"\n") {
		t.Error(out)
	}
	if !strings.Contains(render(t, "table", r, terminal.Screen{Width: 80, Color: true}), "\x1b[1;33mCHANGED") {
		t.Error("no colour")
	}
}

func TestTheTableHasNextStepsOnlyForAFewFindings(t *testing.T) {
	for count, want := range map[int]string{2: "\n    > ", 3: "add --next-steps=always"} {
		if out := render(t, "table", reportOf(count, "a"), terminal.Screen{}); !strings.Contains(out, want) {
			t.Error(out)
		}
	}
}

func TestManyProjectsWithNothingToReportAreOnlyCounted(t *testing.T) {
	r := reportOf(1, "a")
	for i := range 30 {
		totals := findings.Totals{Complete: i != 7}
		r.Projects = append(r.Projects, findings.ProjectSummary{Project: fmt.Sprint("team-", i), Totals: totals})
	}
	r.Projects[3].Unmanaged = 1
	for _, name := range []string{"table", "markdown"} {
		out := render(t, name, r, terminal.Screen{})
		listed := strings.Join(regexp.MustCompile(`team-\d+`).FindAllString(out, -1), " ")
		if listed != "team-3 team-7" || !strings.Contains(out, "missing or unmanaged: 28.") {
			t.Error(out)
		}
	}
}

func TestJUnitCounts(t *testing.T) {
	r := reportOf(4, hostile)
	r.Resources[1].Status, r.Resources[2].Status = drift.InSync, drift.Unknown
	r.Resources[3].Changes[0].Baseline = findings.Known
	for i := range r.Resources {
		resource := &r.Resources[i]
		resource.Failing = resource.Status.IsFinding() && !resource.Excused()
	}
	var got junitSuites
	err := xml.Unmarshal([]byte(render(t, "junit", r, terminal.Screen{})), &got)
	if err != nil || got.junitCounts != (junitCounts{Tests: 5, Failures: 1, Errors: 2, Skipped: 1}) {
		t.Errorf("got %+v, %v", got.junitCounts, err)
	}
}

func TestSARIFFingerprintsSurviveANewValueAndAddress(t *testing.T) {
	fingerprints := func(r *findings.Report) []string {
		results := value.MustParse(render(t, "sarif", r, terminal.Screen{})).At("runs.results")
		return results.Map(func(result value.Value) value.Value {
			return result.Get("partialFingerprints").Get("driftscan/v1")
		}).Texts()
	}
	r := reportOf(2, "a")
	before := fingerprints(r)
	r.Resources[0].Address, r.Resources[0].Changes[0].Live = "moved", value.NewString("other")
	if after := fingerprints(r); before[0] != after[0] || before[0] == before[1] {
		t.Errorf("%q, then %q", before, after)
	}
}

func TestStepsStandWithTheirFindingAndExplainOnce(t *testing.T) {
	r := reportOf(2, "a")
	for i := range r.Resources {
		command := fmt.Sprint("mend ", i)
		step := findings.Step{Action: findings.Keep, Text: "A long story:", Brief: "Or:", Command: command}
		r.Resources[i].NextSteps = []findings.Step{step}
	}
	out := render(t, "table", r, terminal.Screen{})
	first, second, _ := strings.Cut(out, "    > A long story: mend 0\n")
	isInOrder := strings.Contains(first, r.Resources[0].ID) && strings.Contains(second, r.Resources[1].ID)
	if !isInOrder || !strings.Contains(second, "    > Or: mend 1\n") {
		t.Error(out)
	}
}

func TestAmongManyFindingsACommandStandsForTheBlockThatItWrites(t *testing.T) {
	const plain, withComment = "limits {\n}", "# declare a variable\nlimits {\n}"
	for _, c := range []struct {
		count   int
		block   string
		isShown bool
	}{{1, plain, true}, {3, plain, false}, {3, withComment, true}} {
		r := reportOf(c.count, "a")
		r.Resources[0].NextSteps = []findings.Step{
			{Action: findings.Keep, HCL: c.block}, {Action: findings.Keep, Command: "mend"},
		}
		var out strings.Builder
		if err := formats["table"].Write(&out, r, Options{AllSteps: true}); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(out.String(), "limits {") != c.isShown || !strings.Contains(out.String(), "mend") {
			t.Errorf("%+v:\n%s", c, &out)
		}
	}
}
