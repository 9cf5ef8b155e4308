package report

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"driftscan/internal/base/terminal"
	"driftscan/internal/review/findings"
)

//go:embed page
var pageFiles embed.FS

// pageText joins files with plain line ends, as browsers hash them, whatever a checkout has made of those.
func pageText(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, _ := pageFiles.ReadFile("page/" + name) // it is in memory
		text.Write(content)
	}
	return strings.ReplaceAll(text.String(), "\r", "")
}

func writeHTML(out *bufio.Writer, r *findings.Report, options Options) error {
	data := newPageData(r, options.Version)
	encoded, err := json.Marshal(data, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	style := pageText("page.css")
	script := "\"use strict\";\n" + pageText("elements.js", "view.js", "findings.js", "totals.js", "page.js")
	_, err = strings.NewReplacer(
		"{{policy}}", "default-src 'none'; style-src "+policyHash(style)+"; script-src "+policyHash(script),
		"{{style}}", style, "{{script}}", script,
		"{{title}}", html.EscapeString(data.Verdict), "{{verdict}}", html.EscapeString(data.Verdict+" "+coverage(r)),
		"{{data}}", terminal.Inert(string(encoded)),
	).WriteString(out, pageText("page.html"))
	return err
}

func policyHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
