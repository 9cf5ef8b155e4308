//go:build e2e

package e2e

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/types/schema"
)

func TestTheReadersAgreeWithTheProviderOnEveryFixture(t *testing.T) {
	out, err := exec.Command("go", "run", "../tools/fixtures", "-cross-check", binary).CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestTheRealProviderReadsATypeWithNoReaderAndWritesNothing(t *testing.T) {
	const name = "projects/shop/global/sslPolicies/modern"
	const state = `{"version": 4, "serial": 1, "lineage": "e2e", "resources": [{
		"mode": "managed", "type": "google_compute_ssl_policy", "name": "modern",
		"provider": "provider[\"registry.terraform.io/hashicorp/google\"]",
		"instances": [{"schema_version": 0, "attributes": {"id": %q, "project": "shop", "name": "modern"}}]}]}`
	policy := value.MustParse(`{"name": "modern", "profile": "MODERN", "minTlsVersion": "TLS_1_2",
		"selfLink": "https://www.googleapis.com/compute/v1/` + name + `"}`)
	for _, release := range schema.Releases {
		t.Run(release, func(t *testing.T) {
			w := newWorld(t, everydayCloud)
			w.cloud.Update(func(c *fakegcp.Cloud) {
				c.Assets = []fakegcp.Asset{{Type: "compute.googleapis.com/SslPolicy", Name: name, Data: policy}}
			})
			terraform := w.terraform("terraform", release)
			w.write("main.tf", "resource \"google_compute_ssl_policy\" \"modern\" {\n  name = \"modern\"\n"+
				"  project = \"shop\"\n  profile = \"MODERN\"\n}\n")
			w.write("terraform.tfstate", fmt.Sprintf(state, name))
			terraform("init")
			terraform("refresh")
			w.cloud.Requests()
			want := func(code int, text string, flags ...string) {
				t.Helper()
				out := w.driftscan(code, append([]string{"report", "--provider-plugin=auto"}, flags...)...)
				if !strings.Contains(out, text) {
					t.Errorf("no %q in:\n%s", text, out)
				}
			}
			want(0, "No drift: 1 in sync")
			want(2, `"TLS_1_0"`, "--config=.", "--fail-on=diverged", "--format=json") // the provider's default
			w.cloud.Update(func(c *fakegcp.Cloud) { c.Set(name, "profile", value.NewString("COMPATIBLE")) })
			want(2, `"COMPATIBLE"`)
			w.cloud.Update(func(c *fakegcp.Cloud) { c.Assets = nil })
			want(2, "1 missing")
			for _, request := range w.cloud.Requests() {
				if request.Method != "GET" && request.Method != "CONNECT" {
					t.Errorf("it sent %s %s", request.Method, request.URL)
				}
			}
		})
	}
}

func TestADenialThatTheRealProviderTakesForGoneIsUnknown(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.write("main.tf", `provider "google" {}`)
	w.terraform("terraform", schema.Releases[0])("init")
	w.write("terraform.tfstate", `{"version": 4, "serial": 1, "resources": [{
		"mode": "managed", "type": "google_service_account_key", "name": "app", "instances": [{"schema_version": 0,
		"attributes": {"id": "projects/shop/serviceAccounts/app@shop.iam.gserviceaccount.com/keys/1"}}]}]}`)
	body := fakegcp.Error(403, "forbidden", "The caller does not have permission.")
	denial := &fakegcp.Fault{Match: regexp.MustCompile("/keys/"), Status: 403, Body: body}
	w.cloud.Update(func(c *fakegcp.Cloud) { c.Faults = []*fakegcp.Fault{denial} })
	key := w.report(1, "--provider-plugin=auto").Get("resources").First()
	if !strings.Contains(key.Get("reason").Text(), "answered with 403") {
		t.Errorf("got %s", key)
	}
}
