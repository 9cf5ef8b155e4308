//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/report"
	"driftscan/internal/review/findings"
)

// organizationReport has 10,000 resources of 80 types in 500 projects, with a state for each project.
// Of every hundred, one is risky, one has diverged, three are known, and five are other findings.
func organizationReport() *findings.Report {
	r := &findings.Report{Code: &findings.CodeSummary{Evaluated: 61_000, Unevaluated: 900}}
	r.Patch = "--- a/prod.tfvars\n+++ b/prod.tfvars\n@@ -1 +1 @@\n-timeout = 30\n+timeout = 90\n"
	for i := range 500 {
		project := fmt.Sprintf("team-%03d", i)
		r.Projects = append(r.Projects, findings.ProjectSummary{Project: project, Totals: findings.Totals{Complete: true}})
		r.States = append(r.States, "gs://states/"+project+"/default.tfstate")
	}
	r.Code.States = r.States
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

// choose picks an option as a person would, which also tells the page.
func (b browser) choose(id, option string) {
	b.Helper()
	const script = `(s => (s.value = %q, s.dispatchEvent(new Event("input", {bubbles: true})), s.value))(%s)`
	b.want(fmt.Sprintf(script, option, `document.getElementById("`+id+`")`), option)
}

func TestThePageOfAWholeOrganization(t *testing.T) {
	w := newWorld(t, everydayCloud)
	var page strings.Builder
	check(must(report.FormatNamed("html")).Write(&page, organizationReport(), report.Options{}))
	w.write("report.html", page.String())
	b := w.open("report.html")

	b.want(countText, "700 of 10000")
	b.want(headings, "Risky (100)")
	b.want(`document.querySelector(".before").textContent`, `"…/securityPolicies/edge"`)
	b.want(`document.querySelector(".before").title`, "https://www.googleapis.com/compute/v1/projects/team-000/")
	b.want(`"[" + document.querySelectorAll(".chart button").length + "]"`, "[24]")
	b.want(`document.documentElement.scrollWidth <= innerWidth`, "true")
	b.want(`document.querySelector("#lists .added:not(:nth-child(2))").textContent`, "+timeout = 90")
	b.screenshot("organization", "light")

	b.do(chromedp.Click("#risky"))
	b.want(countText, "100 of 10000")
	b.do(chromedp.Click("#risky"))

	b.choose("state", "gs://states/team-005/default.tfstate")
	b.want(headings, "Risky (1 of 100),State gs://states/team-005/default.tfstate (2)")
	b.want(`document.querySelector(".resource.diverged").innerText`, "prod.tfvars:1")
	b.want(`document.getElementById("known").textContent`, "Show 3 that the baseline knows")
	b.screenshot("one-state", "light")
	b.do(chromedp.Click("button#known"))
	b.want(headings, ",Known (3 of 300)")

	b.choose("state", "")
	b.choose("type", "google_made_up_type_0")
	b.want(countText, "25 of 10000 resources; 100 more")
	b.do(chromedp.EmulateViewport(420, 900))
	b.want(`document.documentElement.scrollWidth <= innerWidth`, "true")
	b.screenshot("narrow", "dark")
}
