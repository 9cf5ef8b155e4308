package hclgen

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"driftscan/internal/base/value"
	"driftscan/internal/types/services"
)

func TestReadableFormsEvaluateToTheSameText(t *testing.T) {
	scope := &hcl.EvalContext{
		Variables: map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{"project": cty.StringVal("p")})},
		Functions: map[string]function.Function{"jsonencode": stdlib.JSONEncodeFunc},
	}
	for text, form := range map[string]string{
		`{"a":[1,2.5,null,{"for":"${x}"}],"b":"projects/p/x","c":{}}`: "jsonencode(",

		`{"b":1,"a":2}`:             `"{`,
		`{"a": 1}`:                  `"{`,
		`{"a":"<"}`:                 `"{`,
		`{"a":1e+21}`:               `"{`,
		"one\n\n  ${two} %{x} $\n":  "<<-EOT",
		"one\ntwo\nno last newline": `"one`,
		"  all\n  indented\n":       `"  all`,
		"one\nEOT\nthree\n":         `"one`,
		"projects/p/topics/t":       `"projects/${local.project}/topics/t"`,
		"projects/p2/topics/t":      `"projects/p2/`,
		"$p.svc.id.goog":            `"$p.svc`,
	} {
		data := value.NewObject().With("filter", value.NewString(text))
		code := codeFor(t, services.All().Find("google_logging_metric"), "7", data)
		file, problems := hclsyntax.ParseConfig([]byte(code), "", hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatal(problems, code)
		}
		got, _ := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["filter"].Expr.Value(scope)
		if !got.RawEquals(cty.StringVal(text)) || !strings.Contains(code, "filter = "+form) {
			t.Errorf("%q became %#v, and should start with %s:\n%s", text, got, form, code)
		}
	}
}

func TestPayloadsAreWrittenDecoded(t *testing.T) {
	for payload, want := range map[string]string{
		"nightly":         `data = base64encode("nightly")`,
		`{"mode":"full"}`: `data = base64encode(jsonencode({ mode = "full" }))`,
		"\x00\xff":        `data = "AP8="`,
	} {
		encoded := base64.StdEncoding.EncodeToString([]byte(payload))
		data := `{"pubsubTarget": {"topicName": "t", "data": "` + encoded + `"}}`
		generate(t, object("cloud_scheduler_job", "shop/locations/us-east1/jobs/nightly", data)).has(want)
	}
}
