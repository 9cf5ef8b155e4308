package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/terminal"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

func changeOf(name string, baseline findings.Novelty, risk string) findings.Change {
	values := findings.Values{Path: value.Path{{Name: name}}, State: value.NewInt(1), Live: value.NewInt(2)}
	return findings.Change{Values: values, Risk: risk, Standing: findings.Standing{Baseline: baseline}}
}

func changed(name, state string, changes ...findings.Change) findings.Resource {
	r := findings.Resource{Status: drift.Changed, ID: "id", Address: name, State: state, Changes: changes}
	r.Failing = !r.Excused()
	return r
}

// mixedReport has one resource of each kind, in the worst order. The names say where each belongs.
func mixedReport() *findings.Report {
	resized := changeOf("size", findings.New, "")
	settled := resized
	settled.KeptByCode = true
	r := &findings.Report{
		States: []string{"a.tfstate", "b.tfstate"},
		Resources: []findings.Resource{
			{Status: drift.InSync, ID: "id", Address: "quiet", State: "a.tfstate"},
			{Status: drift.Ignored, ID: "harmless", Reason: "owned"},
			changed("known_one", "a.tfstate", changeOf("size", findings.Known, "backups are off")),
			{Status: drift.Unmanaged, ID: "known_two", Standing: findings.Standing{Baseline: findings.Known}},
			changed("n9_settled", "a.tfstate", settled),
			{Status: drift.Unknown, ID: "id", Address: "n8_unread", State: "a.tfstate", Reason: "denied"},
			{Status: drift.Unmanaged, ID: "n7_unmanaged", Failing: true},
			{Status: drift.Missing, ID: "id", Address: "n6_of_b", State: "b.tfstate", Failing: true},
			changed("n4_of_a", "a.tfstate", changeOf("old_news", findings.Known, ""), resized),
			{Status: drift.Ignored, ID: "n3_ignored", Reason: "owned", Risk: "grants access to everyone"},
			{Status: drift.Unmanaged, ID: "n2_grant", Risk: "grants the owner role", Failing: true},
			changed("n1_iap", "b.tfstate", resized, changeOf("iap", findings.New, "IAP is off")),
		},
		Divergences: []findings.Divergence{{Address: "n5_of_a", State: "a.tfstate"}},
		Unsupported: map[string]int{"google_redis_instance": 2, "random_id": 5},
	}
	r.Tally(nil)
	r.PutInOrder()
	return r
}

// formatsWithWords leaves out the one that has only numbers.
func formatsWithWords() []string {
	return slices.DeleteFunc(FormatNames(), func(name string) bool { return name == "openmetrics" })
}

func TestEveryFormatHasWhatMattersFirst(t *testing.T) {
	for _, name := range formatsWithWords() {
		out := render(t, name, mixedReport(), terminal.Screen{})
		var order string
		for _, match := range regexp.MustCompile(`n(\d)_`).FindAllStringSubmatch(out, -1) {
			if !strings.Contains(order, match[1]) {
				order += match[1]
			}
		}
		want := "123456789"
		if name == "json" { // divergences have a list of their own
			want = "123467895"
		}
		if order != want {
			t.Errorf("%s has the order %s", name, order)
		}
		for _, risk := range []string{"IAP is off", "grants the owner role", "grants access to everyone"} {
			if !strings.Contains(out, risk) {
				t.Errorf("%s lacks %q", name, risk)
			}
		}
	}
}

func TestFindingsAreGroupedByStateOnlyIfThereAreSeveral(t *testing.T) {
	headings := func(r *findings.Report) string {
		out := render(t, "table", r, terminal.Screen{})
		return strings.Join(regexp.MustCompile(`(?m)^[A-Z]{2}.* \(\d+\)`).FindAllString(out, -1), ", ")
	}
	const start, end = "RISKY (3), ", ", UNMANAGED (1), UNKNOWN (1), SETTLED (1), KNOWN (2)"
	r := mixedReport()
	if got := headings(r); got != start+"STATE a.tfstate (2), STATE b.tfstate (1)"+end {
		t.Error(got)
	}
	r.States = r.States[:1]
	if got := headings(r); got != start+"CHANGED (1), DIVERGED (1), MISSING (1)"+end {
		t.Error(got)
	}
}

func TestWhatTheBaselineKnowsFoldsIntoOneLine(t *testing.T) {
	for _, name := range []string{"table", "markdown", "slack"} {
		out := render(t, name, mixedReport(), terminal.Screen{})
		if !strings.Contains(out, "(2): 1 changed, 1 unmanaged, all as in the baseline") {
			t.Errorf("%s does not count them:\n%s", name, out)
		}
		if !strings.Contains(out, "one: backups are off") || strings.Contains(out, "old_news") {
			t.Errorf("%s does not name the risk alone:\n%s", name, out)
		}
		if !strings.Contains(out, "Risky: 3, and 1 known.") {
			t.Errorf("%s does not count the known risk:\n%s", name, out)
		}
	}
}

func TestAKnownFindingThatFailsTheRunIsNotFolded(t *testing.T) {
	r := mixedReport()
	i := slices.IndexFunc(r.Resources, func(r findings.Resource) bool { return r.Address == "known_one" })
	r.Resources[i].Shared, r.Resources[i].Failing = true, true
	if out := render(t, "table", r, terminal.Screen{}); !strings.Contains(out, "\n  known_one") {
		t.Error(out)
	}
}

func TestEveryFormatSaysWhatShareWasCompared(t *testing.T) {
	// The ignored resource and the two of another Google type count against it. Other providers' do not.
	complete := mixedReport()
	i := slices.IndexFunc(complete.Resources, func(r findings.Resource) bool { return r.Status == drift.Unknown })
	complete.Resources[i].Status, complete.Summary = drift.Ignored, findings.Summary{}
	complete.Tally(nil)
	for _, name := range formatsWithWords() {
		want := "Compared cloud and state for 6 of 9 Google resources (66%)."
		if name == "json" {
			want = `"in_states": 9,` + "\n" + `    "in_states_compared": 6,`
		}
		if !strings.Contains(render(t, name, complete, terminal.Screen{}), want) {
			t.Errorf("%s lacks %s", name, want)
		}
	}
	if got := compared(mixedReport()); !strings.Contains(got, "6 of at least 9 Google resources.") {
		t.Error(got)
	}
	r := &findings.Report{Complete: true, Code: &findings.CodeSummary{}}
	r.Summary.InStates, r.Summary.InStatesCompared = 1000, 999
	if got := compared(r); !strings.Contains(got, "cloud, state and code for 999 of 1000 Google resources (99%)") {
		t.Error(got)
	}
}

func TestTheVerdictIsCalmOnlyIfNothingIsNew(t *testing.T) {
	for baseline, want := range map[findings.Novelty]mood{findings.New: drifted, findings.Known: calm} {
		r := &findings.Report{Resources: []findings.Resource{changed("a", "s", changeOf("size", baseline, ""))}}
		r.Resources[0].Failing = false // as with --fail-on risky
		r.Tally(nil)
		if got := moodOf(r, outlineOf(r)); got != want {
			t.Errorf("a %s change is %s", baseline, got)
		}
	}
}

func TestAResourceThatChangedAndDivergedCountsOnce(t *testing.T) {
	r := &findings.Report{
		Resources:   []findings.Resource{changed("a", "s", changeOf("size", findings.New, ""))},
		Divergences: []findings.Divergence{{Address: "a", State: "s", Failing: true}},
	}
	r.Tally(nil)
	if got := statusVerdict(r); got != "Drift: 1 changed; 0 in sync." {
		t.Error(got)
	}
}

func TestSARIFKeepsItsRulesAndLevelsAndAddsASeverity(t *testing.T) {
	run := value.MustParse(render(t, "sarif", mixedReport(), terminal.Screen{})).Get("runs").First()
	severities := map[string]string{}
	for _, rule := range run.At("tool.driver.rules").Items() {
		severities[rule.Get("id").Text()] = ":" + rule.At("properties.security-severity").Text()
	}
	var got []string
	for _, result := range run.Get("results").Items() {
		rule := result.Get("ruleId").Text()
		got = append(got, rule+":"+result.Get("level").Text()+severities[rule])
	}
	const want = "risk:error:8.0 risk:error:8.0 risk:warning:8.0 changed:error: changed:error: unmanaged:error: " +
		"changed:note: changed:error: diverged:note: missing:error: unmanaged:error: unknown:warning: " +
		"changed:note: changed:note: unmanaged:note:"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s", got)
	}
}
