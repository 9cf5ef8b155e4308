package backend

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/gcp"
	"driftscan/internal/services/servicestest"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/value"
)

const (
	emptyState = `{"version": 4, "serial": 1, "resources": []}`
	lockRecord = `{"Who": "ci@runner", "Operation": "OperationTypeApply", "Created": "2030-01-02T03:04:05Z"}`
	lockedText = "locked by ci@runner since 2030-01-02T03:04:05Z (apply)"
)

// serve starts a server that fails the test on any request but a GET.
func serve(t *testing.T, handle http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("%s %s", r.Method, r.URL)
		}
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HTTPS_PROXY", server.URL)
	t.Setenv("GCE_METADATA_HOST", server.Listener.Addr().String())
	return server
}

func loaderWith(variables map[string]string, log io.Writer) *Loader {
	env := func(name string) string { return variables[name] }
	return &Loader{
		Catalog: servicestest.Catalog,
		Env:     env, Warn: func(string) {}, Log: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Google: gcp.NewClient(gcp.Config{Env: env, Transport: gcp.NewTransport(1)}),
	}
}

func loadOne(t *testing.T, l *Loader, source string) *tfstate.State {
	t.Helper()
	loaded, err := l.Load(t.Context(), []string{source})
	states := loaded.States
	if err != nil || len(states) != 1 {
		t.Fatalf("%s: %d states, %v", source, len(states), err)
	}
	return states[0]
}

func TestHTTPCredentialsStayWithTheirServer(t *testing.T) {
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization") + r.Header.Get("Referer"); got != "" {
			t.Errorf("a redirect carried %q", got)
		}
		fmt.Fprint(w, emptyState)
	})
	attempts := 0
	backend := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch user, password, _ := r.BasicAuth(); {
		case user != "me" || password != "hush":
			t.Errorf("credentials %q", r.Header.Get("Authorization"))
		case r.URL.Path == "/none":
			w.WriteHeader(http.StatusNoContent)
		case attempts == 0:
			attempts++
			w.Header().Set("Content-Length", "999")
			fmt.Fprint(w, emptyState[:9])
		default:
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		}
	})
	var log strings.Builder
	l := loaderWith(map[string]string{"TF_HTTP_USERNAME": "me", "TF_HTTP_PASSWORD": "hush", "GOOGLE_OAUTH_ACCESS_TOKEN": "googles"}, &log)
	if got := loadOne(t, l, backend.URL+"/state?sig=hush").Source; got != backend.URL+"/state" {
		t.Errorf("shown as %s", got)
	}
	_, err := l.Load(t.Context(), []string{strings.Replace(backend.URL, "//", "//me:hush@", 1) + "/none"})
	if !strings.Contains(fmt.Sprint(err), "no state at this address") || strings.Contains(fmt.Sprint(err)+log.String(), "hush") {
		t.Errorf("error %v, log %s", err, &log)
	}
}

func TestAddressesAreShownWithoutCredentials(t *testing.T) {
	for _, address := range []string{"HTTP://me:hush@host/s?token=hush", "http://me:hu/sh@host/s#hush", "http://hush@host/s"} {
		if got := withoutCredentials(address); !strings.EqualFold(got, "http://host/s") {
			t.Errorf("%s is shown as %s", address, got)
		}
	}
}

func TestHTTPBackendWithItsOwnAuthority(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, emptyState) }))
	defer server.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	loadOne(t, loaderWith(map[string]string{"TF_HTTP_CLIENT_CA_CERTIFICATE_PEM": string(authority)}, io.Discard), server.URL)
}

func TestHCPTerraform(t *testing.T) {
	serial := 1
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case r.Header.Get("Authorization") != "Bearer from-file":
			w.WriteHeader(http.StatusUnauthorized)
		case path == "/api/v2/organizations/acme/workspaces/prod":
			fmt.Fprint(w, `{"data": {"id": "ws-1", "type": "workspaces", "attributes": {"locked": true},
				"relationships": {"locked-by": {"data": {"id": "run-7", "type": "runs"}}}},
				"included": [{"id": "run-7", "type": "runs", "attributes": {"created-at": "2030-01-02T03:04:05Z"}}]}`)
		case path == "/api/v2/workspaces/ws-1/current-state-version":
			fmt.Fprint(w, `{"data": {"id": "sv-1", "type": "state-versions", "attributes": {"hosted-state-download-url": "/object/hush"}}}`)
		case path == "/object/hush":
			fmt.Fprintf(w, `{"version": 4, "serial": %d}`, serial)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	credentials := filepath.Join(t.TempDir(), "credentials.tfrc.json")
	if err := os.WriteFile(credentials, fmt.Appendf(nil, `{"credentials": {%q: {"token": "from-file"}}}`, server.Listener.Addr()), 0o600); err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	l := loaderWith(map[string]string{"TFE_ADDRESS": server.URL, "TF_CLI_CONFIG_FILE": credentials}, &log)
	state := loadOne(t, l, "tfc://acme/prod")
	if got := fmt.Sprint(l.Lock(t.Context(), state)); got != "locked by run-7 since 2030-01-02T03:04:05Z" || strings.Contains(log.String(), "hush") {
		t.Errorf("lock %s, log %s", got, &log)
	}
	for _, moved := range []bool{false, true} {
		if newer, err := l.Newer(t.Context(), state); err != nil || (newer != nil) != moved {
			t.Errorf("moved %v: got %v, %v", moved, newer, err)
		}
		serial++
	}
	if _, err := l.Load(t.Context(), []string{"tfc://acme/absent"}); !strings.Contains(fmt.Sprint(err), "check that the workspace exists") {
		t.Errorf("got %v", err)
	}
	if got := tokenVariable("tfe.my-corp.example"); got != "TF_TOKEN_tfe_my__corp_example" {
		t.Error(got)
	}
}

func TestCloudStorageUsesTheBackendsOwnSettings(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch encrypted := r.Header.Get("X-Goog-Encryption-Key") == "a2V5"; {
		case r.Header.Get("Authorization") != "Bearer from-backend":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.EscapedPath() == "/b/states/o/net%2Fblue.tfstate" && encrypted:
			fmt.Fprint(w, emptyState)
		case r.URL.EscapedPath() == "/b/states/o/net%2Fblue.tflock" && !encrypted:
			fmt.Fprint(w, lockRecord)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	data := t.TempDir()
	for name, content := range map[string]string{"environment": "blue", "terraform.tfstate": fmt.Sprintf(`{"version": 3, "backend": {"type": "gcs", "config":
		{"bucket": "states", "prefix": "/net/", "access_token": "from-backend", "encryption_key": "a2V5", "storage_custom_endpoint": %q}}}`, server.URL)} {
		if err := os.WriteFile(filepath.Join(data, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	l := loaderWith(map[string]string{"TF_DATA_DIR": data, "GOOGLE_OAUTH_ACCESS_TOKEN": "from-environment"}, io.Discard)
	states, err := l.LoadCurrent(t.Context())
	if err != nil || fmt.Sprint(l.Lock(t.Context(), states[0])) != lockedText {
		t.Fatal(states, err)
	}
}

func TestBackendAddresses(t *testing.T) {
	for _, test := range []struct{ kind, config, workspace, want string }{
		{"local", `{"path": "x.tfstate"}`, "default", "x.tfstate"},
		{"local", `{}`, "w", filepath.FromSlash("terraform.tfstate.d/w/terraform.tfstate")},
		{"gcs", `{"bucket": "b", "prefix": null}`, "default", "gs://b/default.tfstate"},
		{"s3", `{"bucket": "b", "key": "k", "workspace_key_prefix": null}`, "w", "s3://b/env:/w/k"},
		{"s3", `{"bucket": "b", "key": "k", "workspace_key_prefix": ""}`, "w", "s3://b/w/k"},
		{"azurerm", `{"container_name": "c", "key": "k"}`, "w", "azblob://c/kenv:w"},
		{"remote", `{"organization": "o", "workspaces": [{"prefix": "net-"}]}`, "w", "tfc://o/net-w"},
		{"cloud", `{"organization": "o", "workspaces": {"name": null, "tags": ["a"]}}`, "w", "tfc://o/w"},
		{"consul", `{}`, "default", ""},
	} {
		if got, err := loaderWith(nil, io.Discard).backendAddress(test.kind, value.MustParse(test.config), test.workspace); got != test.want || (err != nil) != (got == "") {
			t.Errorf("%v: got %q, %v", test, got, err)
		}
	}
}

// names is a bucket of empty objects.
type names []string

func (b names) list(_ context.Context, prefix string) ([]string, error) {
	return slices.DeleteFunc(slices.Clone(b), func(name string) bool { return !strings.HasPrefix(name, prefix) }), nil
}
func (names) read(context.Context, string, func(io.Reader) error) error { return nil }
func (names) lock(context.Context, string) *tfstate.Lock                { return nil }

func TestObjectsPrefixesAndGlobs(t *testing.T) {
	b := names{"prod/a.tfstate", "prod/a.tflock", "prod/a.tfstate.backup", "prod/old/b.tfstate", "prod/network", "production/c.tfstateenv:w"}
	for path, want := range map[string]string{
		"": "prod/a.tfstate production/c.tfstateenv:w", "prod": "prod/a.tfstate", "prod/network": "prod/network",
		"*/network": "prod/network", "prod*": "prod/a.tfstate production/c.tfstateenv:w", "**/*.tfstate": "prod/a.tfstate", "dev/": "",
	} {
		places, err := (&Loader{Exclude: []string{"old"}}).findObjects(t.Context(), b, "gs://b/", path, false)
		var got []string
		for _, p := range places {
			got = append(got, strings.TrimPrefix(p.name, "gs://b/"))
		}
		if strings.Join(got, " ") != want || err != nil {
			t.Errorf("%q: got %q, %v", path, got, err)
		}
	}
}
