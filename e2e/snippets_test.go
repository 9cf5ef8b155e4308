//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/advicetest"
	"driftscan/internal/testing/toolchain"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

// aboutAMadeUpValue matches the provider's checks of a format or a range, which a live value passes.
var aboutAMadeUpValue = regexp.MustCompile(strings.Join([]string{
	advicetest.MadeUp, `to be at least \(\d+\), got 1\b`, `to be in the range \(.+\), got 1\b`,
	`allowlist path must start`, `as a valid base64 value`, `requires 3 item minimum`, `cannot be shorter than`,
	`"dataset_id" must contain only`,
}, "|"))

// wantedArgument matches the provider's demand for one or all of some arguments. Its groups split their path.
var wantedArgument = regexp.MustCompile(`"(\w+)(\.[\w.]+)?": (?:one|all) of .+ must be specified`)

// isLeftToTheCode reports whether an error asks for what the code that a snippet joins has already.
func isLeftToTheCode(text, snippet string) bool {
	match := wantedArgument.FindStringSubmatch(text)
	return match != nil && (match[2] == "" || !strings.Contains("\n"+snippet, "\n"+match[1]+" {"))
}

func TestSuggestedCodeValidates(t *testing.T) {
	w := &world{T: t, folder: t.TempDir()}
	terraform := must(toolchain.NewTerraform("terraform", schema.Releases[0]))
	check(terraform.InitEmpty(w.folder))
	snippets, hasCode := map[string]string{}, regexp.MustCompile(`(?m)^\w`)
	for _, resourceType := range services.All().Types() {
		root := schema.Provider{Release: schema.Releases[0]}.Schema(resourceType.Name)
		for _, code := range advicetest.Snippets(resourceType, root) {
			if hasCode.MatchString(code) {
				name := fmt.Sprintf("s%d", len(snippets))
				snippets[name+".tf"] = code
				w.write(name+".tf", advicetest.InResource(resourceType, name, withRequired(root, code)))
			}
		}
	}
	out, _ := terraform.Run(w.folder, "validate", "-json") // its errors are in the output
	for _, found := range value.MustParse(string(out)).Get("diagnostics").Items() {
		text := found.Get("summary").Text() + ": " + found.Get("detail").Text()
		file := found.At("range.filename").Text()
		isExpected := aboutAMadeUpValue.MatchString(text) || isLeftToTheCode(text, snippets[file])
		if found.Get("severity").Text() == "error" && !isExpected {
			t.Errorf("%s\n%s", text, w.read(file))
		}
	}
	t.Logf("validated %d snippets", len(snippets))
}

// withRequired adds what the block requires and the code does not set, as the user's own code would have it.
func withRequired(block *schema.Field, snippet string) string {
	code := snippet
	for _, field := range block.Fields {
		if !field.Required || strings.Contains("\n"+snippet, "\n"+field.Name+" ") {
			continue
		}
		unknown := "timestamp()" // which no check of a value sees
		switch {
		case field.IsBlock():
			code += "\n" + field.Name + " {" + withRequired(field, "") + "\n}"
		case field.Shape == schema.Scalar:
			code += "\n" + field.Name + " = " + unknown
		default:
			code += "\n" + field.Name + " = [" + unknown + "]"
		}
	}
	return code
}
