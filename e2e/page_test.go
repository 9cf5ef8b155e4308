//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
)

const (
	countText    = `document.getElementById("count").textContent`
	headings     = `[...document.querySelectorAll(".findings h2")].map(h => h.firstChild.textContent) + "."`
	verdictClass = `document.getElementById("verdict").className`
	fitsTheWidth = `document.documentElement.scrollWidth <= document.documentElement.clientWidth`
)

func TestThePageInLightAndDark(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.driftscan(0, "demo", "--output=html=report.html")
	b := w.openPage()
	b.want("document.title", "Drift: 2 changed, 1 missing, 2 unmanaged; 3 in sync. Risky: 2. · driftscan")
	b.want(countText, "5 of 8")
	b.want(headings, "Risky (2),Stack shop:dev (1),Stack shop:prod (1),Unmanaged (1).")
	b.want(textOf("#news"), "No baseline")
	b.want(textOf(".in-state"), `["86400s"]`)
	image := b.screenshot("demo", "light")
	b.want("getComputedStyle(document.body).backgroundColor", "rgb(246, 247, 249)")
	b.screenshot("demo", "dark")
	b.want("getComputedStyle(document.body).backgroundColor", "rgb(16, 20, 24)")
	if *update {
		check(os.WriteFile("../docs/report.png", image, 0o600))
	}
}

// theMorningAfter opens the page of a live scan. Its baseline has the demo's drift. Since then, two resources of
// prod have changed, the code of one of them too, and the code has gained a topic.
func theMorningAfter(t *testing.T) browser {
	w := newRepository(t)
	w.driftscan(2, "report", "--all", "--config=.", "--output=json=known.json")
	w.cloud.Update(func(c *fakegcp.Cloud) {
		c.Set("lantern-prod/topics/orders", "messageRetentionDuration", value.NewString("172800s"))
		c.Set("lantern-prod-photos", "storageClass", value.NewString("NEARLINE"))
	})
	w.write("shop/env/dev.tfvars", "\tretention_days = 1\r\n\ttopics = [\"orders\"]\r\n")
	w.edit("shop/env/prod.tfvars", `"orders",`, `"orders", "returns",`)
	w.edit("modules/shop/main.tf", "uniform_bucket_level_access = true", "uniform_bucket_level_access = false")
	w.driftscan(2, "report", "--all", "--config=.", "--baseline=known.json", "--output=html=report.html")
	return w.openPage()
}

func TestThePageOfALiveScan(t *testing.T) {
	b := theMorningAfter(t)
	b.want(textOf("#news"), "UTC, under an hour ago. The baseline knows 5 findings. New since then: 4.")
	b.want(textOf("#doubts"), "[]")
	b.want(textOf("#verdict"), "4 changed, 1 missing, 2 unmanaged, 2 diverged (2 failing the run); 0 in sync")
	b.want(textOf("#statuses label"), "[ Changed 4][ Missing 1][ Unmanaged 2][ Diverged 2]")
	b.want(countText, "9 of 9")
	b.want(textOf(".changes td"), `["604800s"]["604800s"]["172800s"]`)
	b.want(textOf(".changes td"), "[false][true][true]")
	b.want(headings, "Known, but risky (2).")
	b.want(textOf(".in-state"), `["35.235.240.0/20"]`)
	b.want(textOf("#places td"), "[lantern-prod][3][1][2][1][0][0]")
	b.screenshot("live", "light")

	b.click("#known")
	b.want(countOf("#known-resources .resource"), "[3]")
	b.click("#new")
	b.want(countText, "4 of 9")
	b.click("#clear")

	b.do(chromedp.EmulateViewport(390, 1800))
	b.want(fitsTheWidth, "true")
	b.screenshot("phone", "light")

	if got := b.print("live", countOf(".resource[open] .steps[open]")); got != "[9]" {
		t.Errorf("%s findings are printed with their steps, want all 9", got)
	}
	b.want(countOf(".resource"), "[6]")
}

func TestThePageSaysWhatIsNewAndWhose(t *testing.T) {
	w := newRepository(t)
	w.write("CODEOWNERS", "/network/ @lantern/network\n/shop/ @lantern/shop\n")
	flags := []string{"report", "--all", "--config=.", "--history=history.json", "--output=html=report.html"}
	w.driftscan(2, flags...)
	b := w.openPage()
	b.want(textOf("#news"), "what is new is not known")

	w.cloud.Update(func(c *fakegcp.Cloud) {
		c.Set("lantern-dev/topics/orders", "messageRetentionDuration", value.NewString("86400s"))
		c.Set("lantern-prod-photos", "storageClass", value.NewString("NEARLINE"))
	})
	w.driftscan(2, flags...)
	b.do(chromedp.Reload())
	b.want(textOf("#news"), "No baseline. New since the last scan: 1.")
	b.want(headings, "New (1)")
	b.want(textOf("#lists li"), `this["orders"] in shop:dev: was changed`)
	b.screenshot("history", "light")
	b.choose("owner", "@lantern/network")
	b.want(textOf(".resource .name"), "[google_compute_firewall.ssh]")
	b.want(textOf(".resource summary .mark"), "[first seen within the hour][owned by @lantern/network]")
	b.click("#new")
	b.want(countText, "0 of 8")
	b.choose("owner", "")
	b.want(textOf(".resource .name"), "[module.shop.google_storage_bucket.photos]")
}

func TestThePageSetsApartWhatIsAcceptedOrInTheCode(t *testing.T) {
	w := newRepository(t)
	const missingTopic = `module.shop.google_pubsub_topic.this["legacy-events"]`
	w.driftscan(2, "fix", "--all", "--adopt", "--write")
	for _, finding := range w.report(2, "--all", "--config=.").Get("resources").Items() {
		if finding.Get("address").Text() == missingTopic {
			key := finding.Get("key").Text()
			w.driftscan(0, "accept", key, "--for=1w", "--reason=it comes back", "--all", "--config=.")
		}
	}
	w.driftscan(2, "report", "--all", "--config=.", "--output=html=report.html")
	b := w.openPage()
	b.want(textOf("#verdict"), "(2 failing the run); 3 in sync. Accepted: 1.")
	b.want(headings, "Risky (2),Settled (2),Accepted (1).")
	b.want(textOf(".resource summary .mark"), "[kept by the code]")
	b.want(textOf(".resource summary .mark"), "[adopted by the code]")
	b.want(textOf(".resource li"), ": it comes back]")
	b.screenshot("settled", "light")
}

func TestThePageKeepsItsViewInTheAddress(t *testing.T) {
	b := theMorningAfter(t)
	b.choose("stack", "shop:prod")
	b.want(textOf("#statuses label"), "[ Changed 2][ Missing 1][ Unmanaged 2][ Diverged 1]")
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), "topics"))
	b.want("location.hash", "#stack=shop%3Aprod&search=topics")
	b.do(chromedp.Reload())
	b.want(`document.getElementById("search").value`, "topics")
	b.want(countText, "3 of 9")
	b.want(textOf("#by-project button"), "[lantern-prod3]")

	b.click(".link")
	b.want("location.hash", "#finding=")
	b.do(chromedp.Reload())
	b.want(countText, "1 of 9")
	b.want(countOf(".steps[open]"), "[1]")
	b.screenshot("finding", "light")

	for _, count := range []string{"3 of 9", "6 of 9"} { // the search is one step, not one for each key
		b.text("history.back()")
		b.want(countText, count)
	}
	b.click("#clear")
	b.want(countText, "9 of 9")
	b.want(`"[" + location.hash + document.getElementById("stack").value + "]"`, "[]")

	b.text(`location.hash = "finding=gone"`)
	b.want(countText, "no such finding")
}

func TestThePageCopiesWhatWorks(t *testing.T) {
	b := theMorningAfter(t)
	undo := b.copied("#undo")
	for _, target := range []string{"google_storage_bucket.photos", `this["orders"]'`, `this["returns"]'`} {
		if !strings.Contains(undo, target) {
			t.Errorf("%q lacks %s", undo, target)
		}
	}
	b.choose("type", "google_pubsub_topic")
	b.want(textOf("#undo p"), "shop:prod: To undo the drift of 2 resources")
	want := strings.Replace(undo, " -target=module.shop.google_storage_bucket.photos", "", 1)
	if got := b.copied("#undo"); got != want {
		t.Errorf("the topics' command is %q, want %q", got, want)
	}
	b.choose("project", "lantern-dev")
	b.want(countOf("#undo"), "[0]")

	b.want(textOf("#patch pre"), "+\tretention_days = 3")
	b.write("copied.patch", b.copied("#patch"))
	b.screenshot("patch", "light")
	b.run(0, "git", "apply", "copied.patch")
	if got := b.read("shop/env/dev.tfvars"); !strings.HasPrefix(got, "\tretention_days = 3\r\n") {
		t.Errorf("the patch left %q", got)
	}
}
