//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/report"
	"driftscan/internal/review/findings"
	"driftscan/internal/testing/fakegcp"
)

// organizationReport has 10,000 resources of 80 types in 500 projects, with a state for each project.
// Of every hundred, one is risky, one has diverged, three are known, and five are other findings.
func organizationReport() *findings.Report {
	r := &findings.Report{Code: &findings.CodeSummary{Evaluated: 61_000, Unevaluated: 900}}
	r.Patch = "--- a/prod.tfvars\n+++ b/prod.tfvars\n@@ -1 +1 @@\n-timeout = 30\n+timeout = 90\n"
	for i := range 500 {
		project := fmt.Sprintf("team-%03d", i)
		totals := findings.Totals{Complete: true}
		r.Projects = append(r.Projects, findings.ProjectSummary{Project: project, Totals: totals})
		r.States = append(r.States, "gs://states/"+project+"/default.tfstate")
	}
	r.Code.States = r.States
	for i := range 30 {
		date := fmt.Sprintf("2026-06-%02d", i+1)
		r.Trend = append(r.Trend, findings.Day{Date: date, Open: 1580 - 20*i, New: i % 7 * 30})
	}
	for i := range 10_000 {
		resource := findings.Resource{
			Status: drift.InSync, Type: fmt.Sprintf("google_made_up_type_%d", i%80),
			Project: r.Projects[i/20].Project, State: r.States[i/20],
		}
		resource.ID = fmt.Sprintf("projects/%s/global/things/thing-%d", resource.Project, i)
		resource.Address = fmt.Sprintf(`module.platform["eu"].%s.thing_%d`, resource.Type, i)
		addFinding(r, &resource, i%100)
		r.Resources = append(r.Resources, resource)
	}
	r.Tally(nil)
	return r
}

func addFinding(r *findings.Report, resource *findings.Resource, kind int) {
	link := "https://www.googleapis.com/compute/v1/projects/" + resource.Project + "/global/securityPolicies/edge"
	change := findings.Change{Values: findings.Values{
		Path: value.Path{{Name: "security_policy"}}, State: value.NewString(link), Live: value.NewNull(),
	}}
	switch kind {
	case 0:
		change.Risk = "Cloud Armor is off"
	case 1:
		r.Divergences = append(r.Divergences, findings.Divergence{
			Address: resource.Address, State: resource.State, Type: resource.Type, ID: resource.ID,
			Path: value.Path{{Name: "timeout_sec"}}, Configured: value.NewInt(30), Live: value.NewInt(90),
			Origin: &findings.CodePlace{File: "prod.tfvars", Line: 1},
		})
		return
	case 2, 3, 4:
		change.Baseline = findings.Known
	case 5, 25, 45, 65, 85:
	default:
		return
	}
	resource.Status, resource.Changes = drift.Changed, []findings.Change{change}
	resource.Failing = !resource.Excused()
}

func (w *world) openReport(r *findings.Report) browser {
	var page strings.Builder
	check(must(report.FormatNamed("html")).Write(&page, r, report.Options{}))
	w.write("report.html", page.String())
	return w.openPage()
}

func TestThePageOfAWholeOrganization(t *testing.T) {
	b := newWorld(t, everydayCloud).openReport(organizationReport())
	b.want(countText, "1000 of 10000")
	b.want(headings, "Risky (100).")
	b.want(countOf(".chart button"), "[24]")
	b.want(countOf(".column"), "[30]")
	b.want(fitsTheWidth, "true")
	b.want(textOf("#patch .added"), "+timeout = 90")
	b.screenshot("organization", "light")

	b.click("#known")
	b.want(headings, "Risky (100),Known (300).")
	b.click("#risky")
	b.want(countText, "100 of 10000")
	b.click("#clear")

	b.choose("stack", "gs://states/team-005/default.tfstate")
	b.want(headings, "Risky (1),State gs://states/team-005/default.tfstate (2).")
	b.want(textOf(".findings h2 span"), "[: 1 changed, 1 diverged]")
	b.want(textOf(".diverged .changes td"), "[timeout_secat prod.tfvars:1][30][90][90]")
	b.want(textOf("#known"), "Show 3 that the baseline knows")
	b.want(textOf(".in-state > code"), `"…/securityPolicies/edge"`)
	b.do(chromedp.Focus(chromedp.CSS(".whole summary")), chromedp.KeyEvent(kb.Enter))
	b.want(`document.querySelector(".in-state").innerText`, "https://www.googleapis.com/compute/v1/projects/team-005/")
	b.screenshot("one-state", "light")

	b.choose("stack", "")
	b.choose("type", "google_made_up_type_0")
	b.want(countText, "25 of 10000 resources; 100 more")
	b.do(chromedp.EmulateViewport(390, 900))
	b.want(fitsTheWidth, "true")
	b.screenshot("narrow", "dark")

	b.choose("type", "")
	b.choose("search", "team-0")
	if got := b.print("organization", countOf(".resource[open]")); got != "[200]" {
		t.Errorf("%s findings are printed, want all 200", got)
	}
}

func TestThePageIsGreenOnlyOnFreshAndFullData(t *testing.T) {
	now := time.Now()
	snapshot := findings.Source{Kind: findings.FromSnapshot, Time: now.Add(-73 * time.Hour).Format(time.RFC3339)}
	for name, c := range map[string]struct {
		report      findings.Report
		mood, doubt string
	}{
		"fresh":         {findings.Report{ScannedAt: now}, "calm", "[]"},
		"an old page":   {findings.Report{ScannedAt: now.Add(-40 * time.Hour)}, "drifted", "is 40 hours old"},
		"a snapshot":    {findings.Report{ScannedAt: now, Source: snapshot}, "drifted", "is 3 days old"},
		"a small share": {findings.Report{Unsupported: map[string]int{"google_other": 9}}, "drifted", "Only 10%"},
	} {
		t.Run(name, func(t *testing.T) {
			c.report.Resources = []findings.Resource{{Status: drift.InSync, Address: "google_thing.a"}}
			c.report.Tally(nil)
			b := newWorld(t, everydayCloud).openReport(&c.report)
			b.want("document.title", "No drift")
			b.want(verdictClass, c.mood)
			b.want(textOf("#doubts"), c.doubt)
		})
	}
}

func TestThePageAtTenThousandResourcesByKeyboard(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.write("main.tfstate", readFile(savedState))
	flags := []string{"report", "--state=main.tfstate", "--output=html=report.html", "--project=lantern-prod"}
	w.cloud.Update(func(c *fakegcp.Cloud) {
		const markup = `</script><img src=x onerror="document.title='run'">`
		c.Set("backendServices/gallery", "description", value.NewString(markup))
		for i := range 9990 {
			project := fmt.Sprint("team-", i%20)
			c.Assets = append(c.Assets, fakegcp.Asset{
				Type: "compute.googleapis.com/Router",
				Name: fmt.Sprintf("projects/%s/regions/us-east1/routers/r%d-x", project, i),
				Data: value.MustParse(fmt.Sprintf(`{"name": "r%d-x"}`, i)),
			})
			if i < 20 {
				flags = append(flags, "--project="+project)
			}
		}
	})
	w.driftscan(2, flags...)
	b := w.openPage()
	b.want(countText, "9991 of 10000")
	b.want(countOf(".resource"), "[100]")
	b.want(`document.title + document.images.length`, "· driftscan0")
	b.screenshot("large", "dark")

	b.do(chromedp.Focus(chromedp.CSS("#resources .more")), chromedp.KeyEvent(kb.Enter))
	b.want(countOf(".resource"), "[200]")
	b.want("document.activeElement.tagName", "SUMMARY")

	// Unlike a keyboard, chromedp also types a key whose default was prevented.
	b.do(chromedp.KeyEvent("/" + kb.Backspace + "onerror"))
	b.want(countText, "1 of 10000")
	b.want(textOf(".in-live"), "</script><img")
	b.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	b.want(`document.querySelector(".resource").open`, "false")

	clearSearch := kb.End + strings.Repeat(kb.Backspace, len("/onerror"))
	b.do(chromedp.KeyEvent("/"), chromedp.KeyEvent(clearSearch))
	b.do(chromedp.Focus(chromedp.CSS("#by-project button")), chromedp.KeyEvent(kb.Enter))
	b.want(countText, "500 of 10000")
}
