//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// browser is headless Chromium with one page open.
type browser struct {
	*world
	ctx context.Context
}

func (w *world) openPage() browser {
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
	b.do(chromedp.Navigate("file://" + w.path("report.html")))
	return b
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func (b browser) text(expression string) string {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return got
}

// want waits a little for the expression to hold the text, since Back and links take effect after they return.
func (b browser) want(expression, want string) {
	b.Helper()
	got := b.text(expression)
	for tries := 0; !strings.Contains(got, want); tries++ {
		if tries == 40 {
			b.Errorf("%s is %q, want %q", expression, got, want)
			return
		}
		time.Sleep(50 * time.Millisecond)
		got = b.text(expression)
	}
}

// textOf is an expression for the text of all that a selector matches, each in brackets.
func textOf(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => "[" + e.textContent + "]").join("")`, selector)
}

// countOf is an expression for the number of visible elements that a selector matches, in brackets.
func countOf(selector string) string {
	const script = `"[" + [...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length + "]"`
	return fmt.Sprintf(script, selector)
}

// click fails at once if there is nothing to click, where chromedp would wait for it.
func (b browser) click(selector string) {
	b.Helper()
	if b.text(countOf(selector)) == "[0]" {
		b.Fatalf("%s is not on the page", selector)
	}
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// choose picks an option as a person would, which also tells the page.
func (b browser) choose(id, option string) {
	b.Helper()
	const script = `(s => (s.value = %q, s.dispatchEvent(new Event("input", {bubbles: true})), s.value))(%s)`
	b.want(fmt.Sprintf(script, option, `document.getElementById("`+id+`")`), option)
}

// copied presses the first copy button inside an element, and returns what a paste then gives.
func (b browser) copied(within string) string {
	b.Helper()
	b.text(`document.onpaste = event => { window.pasted = event.clipboardData.getData("text/plain") }`)
	b.click(within + " .copy")
	b.want(textOf(within+" .copy"), "[Copied]")
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: "keyDown", Commands: []string{"paste"},
	}))
	return b.text("window.pasted")
}

// print sends the page to a PDF, and returns what an expression was while it was printed.
func (b browser) print(name, expression string) string {
	b.text(`addEventListener("beforeprint", () => { window.printed = ` + expression + ` })`)
	keep(name+".pdf", must(chromedp.Call(b.ctx, page.PrintToPDF, page.PrintToPDFParams{})).Data)
	return b.text("window.printed")
}

func (b browser) screenshot(name, scheme string) []byte {
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
	image := must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot()))
	keep(name+"-"+scheme+".png", image)
	return image
}

// keep puts a file in bin/screenshots, for people to look at.
func keep(name string, content []byte) {
	check(os.MkdirAll("../bin/screenshots", 0o750))
	check(os.WriteFile(filepath.Join("../bin/screenshots", name), content, 0o600))
}
