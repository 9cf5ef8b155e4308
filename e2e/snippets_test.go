//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"driftscan/internal/advice/advicetest"
	"driftscan/internal/services/servicestest"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/toolchain"
	"driftscan/internal/value"
)

// aboutAMadeUpValue matches the provider's checks of a format or a range, which a live value passes.
var aboutAMadeUpValue = regexp.MustCompile(
	advicetest.MadeUp + `|to be at least \(\d+\), got 1\b|allowlist path must start`)

func TestSuggestedCodeValidates(t *testing.T) {
	w := &world{T: t, folder: t.TempDir()}
	terraform := must(toolchain.NewTerraform("terraform", schema.Releases[0]))
	check(terraform.InitEmpty(w.folder))
	files, hasCode := 0, regexp.MustCompile(`(?m)^\w`)
	for _, resourceType := range servicestest.Catalog.Types() {
		root := resourceType.Schema()
		for _, code := range advicetest.Snippets(resourceType, root) {
			if hasCode.MatchString(code) {
				files++
				name := fmt.Sprintf("s%d", files)
				w.write(name+".tf", advicetest.InResource(resourceType, name, withRequired(root, code)))
			}
		}
	}
	out, _ := terraform.Run(w.folder, "validate", "-json") // its errors are in the output
	for _, found := range value.MustParse(string(out)).Get("diagnostics").Items() {
		text := found.Get("summary").Text() + ": " + found.Get("detail").Text()
		if found.Get("severity").Text() == "error" && !aboutAMadeUpValue.MatchString(text) {
			t.Errorf("%s\n%s", text, w.read(found.At("range.filename").Text()))
		}
	}
	t.Logf("validated %d snippets", files)
}

// withRequired adds what the block requires and the code does not set, as the user's own code would have it.
func withRequired(block *schema.Field, code string) string {
	for _, field := range block.Fields {
		if !field.Required || strings.Contains("\n"+code, "\n"+field.Name+" ") {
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
