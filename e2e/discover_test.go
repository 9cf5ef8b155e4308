//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/value"
	"driftscan/internal/live/plugin"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/toolchain"
	"driftscan/internal/types/assettypes"
	"driftscan/internal/types/schema"
)

const otherTypesCloud = "../testdata/discover/cloud.json"

// otherAPIs has the provider's names for the APIs that the stand-in has no routes for.
var otherAPIs = []string{
	"KMS", "CLOUD_TASKS", "REDIS", "FILESTORE", "CERTIFICATE_MANAGER", "NETWORK_SERVICES", "NETWORK_SECURITY",
	"NETWORK_CONNECTIVITY", "VPC_ACCESS", "PRIVATECA", "SERVICE_DIRECTORY", "HEALTHCARE",
}

// serveOtherAPIs answers a read of any asset by its name, but for those that are gone.
func (w *world) serveOtherAPIs(gone string) {
	assets := must(fakegcp.ParseAssets([]byte(readFile(otherTypesCloud))))
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		name, asksForPolicy := strings.CutSuffix(strings.TrimPrefix(r.URL.Path, "/v1/"), ":getIamPolicy")
		i := slices.IndexFunc(assets, func(a fakegcp.Asset) bool { return a.Name == name })
		switch {
		case r.Method != http.MethodGet && !asksForPolicy:
			w.Errorf("it sent %s %s", r.Method, r.URL)
		case i < 0 || strings.HasSuffix(name, gone):
			http.Error(out, fakegcp.Error(404, "notFound", "Not found."), http.StatusNotFound)
		case asksForPolicy:
			_, _ = io.WriteString(out, assets[i].Policy.String())
		default:
			_, _ = io.WriteString(out, assets[i].Data.String())
		}
	}))
	w.Cleanup(server.Close)
	for _, api := range otherAPIs {
		w.env = append(w.env, "GOOGLE_"+api+"_CUSTOM_ENDPOINT="+server.URL+"/v1/")
	}
}

// isPlainImport reports whether a plan imports a resource, and changes nothing but who owns its labels.
func isPlainImport(planned value.Value) bool {
	before := planned.At("change.before").Without("labels", "terraform_labels")
	after := planned.At("change.after").Without("labels", "terraform_labels")
	return planned.At("change.importing").IsSet() && value.Equal(before, after)
}

func TestDiscoveredResourcesOfManyTypesPlanClean(t *testing.T) {
	w := newWorld(t, otherTypesCloud)
	w.serveOtherAPIs("/queues/gone")
	terraform := w.terraform("terraform", schema.Releases[0])
	w.write("main.tf", "terraform {\n  required_providers {\n    google = { source = \"hashicorp/google\" }\n  }\n}\n")
	w.write("empty.json", `{"version": 4, "serial": 1, "lineage": "e2e", "resources": []}`)
	terraform("init")
	flags := []string{"--discover", "--provider-plugin=auto", "--project=shop", "--state=empty.json"}

	for _, r := range w.report(2, flags...).Get("resources").Items() {
		isGone := strings.HasSuffix(r.Get("id").Text(), "/queues/gone")
		isUnconfirmed := strings.Contains(r.Get("notes").String(), "not confirmed")
		if isGone != (r.Get("status").Text() == "ignored") || isUnconfirmed {
			t.Errorf("got %s", r)
		}
	}

	said := w.run(0, "sh", append([]string{"-c", `"$0" generate --out=. "$@" 2>&1`, binary}, flags...)...)
	if strings.Count(said, "Not written") != 1 || !strings.Contains(said, "grants access to every Google account") {
		t.Errorf("it said:\n%s", said)
	}
	code := ""
	for _, file := range must(filepath.Glob(w.path("*.tf"))) {
		code += readFile(file)
	}
	t.Log(code)
	needless := regexp.MustCompile(`(?m)= (null|""|\[\]|\{\})$|ignore_changes|deletion_policy|"TLS_1_0"`)
	if clutter := needless.FindString(code); clutter != "" {
		t.Errorf("the code has %s", clutter)
	}
	for _, want := range []string{"= google_kms_key_ring.main.id", "= google_compute_network.main.", `team = "data"`} {
		if !strings.Contains(code, want) {
			t.Errorf("the code lacks %s", want)
		}
	}
	terraform("fmt", "-check")
	terraform("plan", "-out=plan")
	types := map[string]bool{}
	plan := value.MustParse(string(terraform("show", "-json", "plan")))
	for _, planned := range plan.Get("resource_changes").Items() {
		types[planned.Get("type").Text()] = true
		if !isPlainImport(planned) {
			t.Errorf("%s plans %s", planned.Get("address"), planned.Get("change"))
		}
	}
	if len(types) < 30 {
		t.Errorf("it wrote only %d types", len(types))
	}
}

func TestTheProviderTakesEachRowOfTheTableOfAssetTypes(t *testing.T) {
	w := newWorld(t, otherTypesCloud)
	terraform := must(toolchain.NewTerraform("terraform", schema.Releases[0]))
	provider := must(plugin.Start(t.Context(), plugin.Options{
		Program: must(plugin.Named(terraform.Mirror, "google", "")),
		Env:     slices.Concat(toolchain.CleanEnv(), w.env),
		Timeout: 20 * time.Second,
	}))
	defer provider.Close()
	isUntyped := func(row *assettypes.Row) bool { return row.Type() == "" }
	rows := slices.DeleteFunc(slices.Clone(assettypes.Rows()), isUntyped)
	var tooNew, onlyInBeta []string
	for _, row := range rows {
		if _, err := provider.Schema(row.GrantType()); row.HasGrants && err != nil {
			onlyInBeta = append(onlyInBeta, row.GrantType())
		}
	}
	if len(onlyInBeta) > len(rows)/20 { // the manual has google-beta's too, and such a grant is worth finding
		t.Errorf("the provider lacks %v", onlyInBeta)
	}
	for i, err := range parallel.Map(rows, 16, func(row *assettypes.Row) error { return checkRow(t, provider, row) }) {
		if errors.Is(err, plugin.ErrNoSuchType) {
			tooNew = append(tooNew, rows[i].Type())
		} else if err != nil {
			t.Errorf("%s: %v", rows[i].Type(), err)
		}
	}
	if len(tooNew) > len(rows)/50 { // the table follows a later release than the one that can be installed
		t.Errorf("the provider lacks %v", tooNew)
	}
}

func checkRow(t *testing.T, provider *plugin.Provider, row *assettypes.Row) error {
	described, err := provider.Schema(row.Type())
	if err != nil || !row.Role.CanBeUnmanaged() {
		return err
	}
	name := strings.ReplaceAll(strings.Replace(row.Form, "locations/*", "locations/global", 1), "*", "sample")
	id := row.ImportID(strings.Replace(name, "collections/sample", "collections/default_collection", 1))
	if id == "" {
		return nil
	}
	_, err = provider.Import(t.Context(), described, id)
	if err != nil && !askedTheAPI.MatchString(err.Error()) {
		return fmt.Errorf("importing %s: %w", id, err)
	}
	return nil
}

// askedTheAPI matches the errors of an import that took its id, and went on to look for the resource.
var askedTheAPI = regexp.MustCompile(`googleapi: |Get \\?"http`)
