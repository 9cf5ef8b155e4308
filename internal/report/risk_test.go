package report

import (
	"strings"
	"testing"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/terminal"
	"driftscan/internal/value"
)

func riskyReport() *findings.Report {
	r := reportOf(2, "a")
	r.Resources[1].Address = "risky.one"
	r.Resources[1].Changes[0].Risk = "IAP is off"
	r.Resources = append(r.Resources,
		findings.Resource{Status: drift.Unmanaged, ID: "by-hand", Risk: "grants the owner role"},
		findings.Resource{Status: drift.Ignored, ID: "sources", Reason: "owned", Risk: "grants access to everyone"},
		findings.Resource{Status: drift.Ignored, ID: "harmless", Reason: "owned"},
	)
	return r
}

func TestEveryFormatShowsEveryRisk(t *testing.T) {
	for _, name := range FormatNames() {
		out := render(t, name, riskyReport(), terminal.Screen{})
		for _, risk := range []string{"IAP is off", "grants the owner role", "grants access to everyone"} {
			if !strings.Contains(out, risk) {
				t.Errorf("%s lacks %q", name, risk)
			}
		}
	}
}

func TestRisksLeadTheirSectionAndAreCounted(t *testing.T) {
	out := render(t, "table", riskyReport(), terminal.Screen{})
	if !strings.Contains(out, "the state\n\n  risky.one\n") || !strings.Contains(out, " Risky: 3. ") {
		t.Error(out)
	}
}

func TestSARIFWarnsOfARiskThatDoesNotFailTheRun(t *testing.T) {
	results := value.MustParse(render(t, "sarif", riskyReport(), terminal.Screen{})).At("runs.results")
	var got []string
	for _, result := range results.Items() {
		got = append(got, result.Get("level").Text()+":"+result.At("properties.risk").Text())
	}
	const want = "error:, error:IAP is off, warning:grants the owner role, warning:grants access to everyone"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestLongListsShowWhatDiffers(t *testing.T) {
	for _, c := range []struct{ state, live, want string }{
		{`[1, 2, 3, 4, 5]`, `[1, 2, 3, 4, 6, 7]`, `[5, … 4 unchanged] [6, 7, … 4 unchanged]`},
		{`[1, 2, 3, 4]`, `[1, 2, 3, 4, 4]`, `[… 4 unchanged] [4, … 4 unchanged]`},
		{`[1, 2, 3, 4]`, `[4, 3, 2, 1]`, `[1, 2, 3, 4] [4, 3, 2, 1]`},
		{`[1, 2]`, `[1, 2, 3]`, `[1, 2] [1, 2, 3]`},
	} {
		state, live := briefSides(findings.Values{State: value.MustParse(c.state), Live: value.MustParse(c.live)})
		if got := state + " " + live; got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
