//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
)

// browser is headless Chromium with one page open.
type browser struct {
	*world
	ctx context.Context
}

func (w *world) open(name string) browser {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		w.Fatal("make e2e needs chromium on PATH: on Debian, apt-get install chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium),
		chromedp.WindowSize(1280, 1000),
		chromedp.ProxyServer(w.cloud.URL),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopWaiting := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closePage := chromedp.NewContext(ctx)
	w.Cleanup(func() { closePage(); stopBrowser(); stopWaiting() })
	b := browser{w, ctx}
	b.do(chromedp.Navigate("file://" + w.path(name)))
	return b
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func (b browser) want(expression, want string) {
	b.Helper()
	got := must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")")))
	if !strings.Contains(got, want) {
		b.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// screenshot goes to bin/screenshots, for people to look at.
func (b browser) screenshot(name, scheme string) []byte {
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
	image := must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot()))
	check(os.MkdirAll("../bin/screenshots", 0o750))
	check(os.WriteFile(filepath.Join("../bin/screenshots", name+"-"+scheme+".png"), image, 0o600))
	return image
}

const (
	countText = `document.getElementById("count").textContent`
	rowCount  = `"[" + document.querySelectorAll(".resource").length + "]"`
	headings  = `[...document.querySelectorAll("#resources h2")].map(h => h.firstChild.textContent)`
)

func TestThePageInLightAndDark(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.driftscan(0, "demo", "--output=html=report.html")
	b := w.open("report.html")
	b.want(countText, "7 of 15")
	b.want(headings, "Risky (3),Changed (2),Missing (1),Unmanaged (1)")
	b.want(`[...document.querySelectorAll(".before, .after")].map(cell => cell.textContent)`, "6,30")
	image := b.screenshot("demo", "light")
	b.want("getComputedStyle(document.body).backgroundColor", "rgb(246, 247, 249)")
	b.screenshot("demo", "dark")
	b.want("getComputedStyle(document.body).backgroundColor", "rgb(16, 20, 24)")
	if *update {
		check(os.WriteFile("../docs/report.png", image, 0o600))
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
	b := w.open("report.html")
	b.want(countText, "9991 of 10000")
	b.want(rowCount, "[100]")
	b.want(`document.title + document.images.length`, "driftscan report0")
	b.screenshot("large", "dark")

	b.do(chromedp.Focus("#more"), chromedp.KeyEvent(kb.Enter))
	b.want(rowCount, "[200]")
	b.want("document.activeElement.tagName", "SUMMARY")

	// Unlike a keyboard, chromedp also types a key whose default was prevented.
	b.do(chromedp.KeyEvent("/" + kb.Backspace + "onerror"))
	b.want(countText, "1 of 10000")
	b.want(`document.querySelector(".after").textContent`, "</script><img")
	b.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	b.want(`document.querySelector(".resource").open`, "false")

	clearSearch := kb.End + strings.Repeat(kb.Backspace, len("/onerror"))
	b.do(chromedp.KeyEvent("/"), chromedp.KeyEvent(clearSearch))
	b.do(chromedp.Focus("#by-project button"), chromedp.KeyEvent(kb.Enter))
	b.want(countText, "500 of 10000")
}
