package backend

import (
	"context"
	"encoding/pem"
	"errors"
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

	"driftscan/internal/base/value"
	"driftscan/internal/live/gcp"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/testing/servicestest"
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
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	return server
}

func loaderWith(variables map[string]string, log io.Writer) *Loader {
	env := func(name string) string { return variables[name] }
	return &Loader{
		Catalog: servicestest.Catalog,
		Env:     env,
		Warn:    func(warning string) { fmt.Fprintln(log, warning) },
		Log:     slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Google:  gcp.NewClient(gcp.Config{Env: env, Transport: gcp.NewTransport(1)}),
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

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// initialized returns the variables of a folder where `terraform init` has recorded a backend.
func initialized(t *testing.T, kind, config string, args ...any) map[string]string {
	pointer := fmt.Sprintf(`{"version": 3, "backend": {"type": %q, "config": %s}}`, kind, fmt.Sprintf(config, args...))
	return map[string]string{"TF_DATA_DIR": filepath.Dir(writeFile(t, "terraform.tfstate", pointer))}
}

func loadCurrent(t *testing.T, l *Loader) *tfstate.State {
	t.Helper()
	states, err := l.LoadCurrent(t.Context())
	if err != nil || len(states) != 1 {
		t.Fatalf("%d states, %v", len(states), err)
	}
	return states[0]
}

func TestOneUnreadableStateSparesTheOthers(t *testing.T) {
	good, broken := writeFile(t, "good.tfstate", emptyState), writeFile(t, "broken.tfstate", `{"version": 4, "res`)
	l := loaderWith(nil, io.Discard)
	loaded, err := l.Load(t.Context(), []string{broken, good, good + ".absent"})
	if err != nil || len(loaded.States) != 1 || len(loaded.Unreadable) != 2 {
		t.Errorf("got %v, %v", loaded, err)
	}
	_, err = l.Load(t.Context(), []string{broken})
	if !strings.Contains(fmt.Sprint(err), "broken.tfstate") {
		t.Errorf("with no readable state: %v", err)
	}
}

// silentPipe ends the run once it is read, and then says nothing.
type silentPipe struct {
	stop func()
	done <-chan struct{}
}

func (p silentPipe) Read([]byte) (int, error) {
	p.stop()
	<-p.done
	return 0, io.EOF
}

func TestLoadingStopsWithItsContext(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	folder := filepath.Dir(writeFile(t, "a.tfstate", emptyState))
	l := loaderWith(nil, io.Discard)
	l.Stdin = silentPipe{stop, t.Context().Done()}
	_, err := l.Load(ctx, []string{folder, "-"})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a silent pipe: %v", err)
	}
	for _, source := range []string{folder, folder + "/**/*.tfstate"} {
		places, err := l.find(ctx, source)
		if len(places) > 0 || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %d places, %v", source, len(places), err)
		}
	}
}

func TestNoErrorOrLogRepeatsASecretOfAnAddress(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/%zz?sig=hush")
		w.WriteHeader(http.StatusFound)
	})
	host := server.Listener.Addr().String()
	for _, source := range []string{
		"pg://me:hush@HOST/db", "pg://me:a/hush@HOST/db", "jdbc:pg://me:a@hush@HOST/db?password=hush",
		"s3://id:hush@b/k", "s3://id:a/hush@b/k", "tfstate+s3://b/k?X-Amz-Signature=hush", "gs://hush@b/k",
		"azblob://c/k.tfstate?sv=1&sig=hush", "tfc://hush@acme/prod", "tfc://acme/prod?token=hush",
		"http://me:hush@HOST/s?sig=hush", "http://me:a/hush@HOST/s", "http://me:a#hush@HOST/s",
		"http://me:a@hush/x@HOST/s", "http://me:%hush@HOST/s", "tfstate://http://hush@HOST/s#hush",
		"me:hush@HOST/db", "host=HOST password=hush", "AccountKey=hush;BlobEndpoint=http://HOST",
	} {
		var log strings.Builder
		_, err := loaderWith(nil, &log).Load(t.Context(), []string{strings.ReplaceAll(source, "HOST", host)})
		if err == nil || strings.Contains(err.Error()+log.String(), "hush") {
			t.Errorf("%s: error %v, log %s", source, err, &log)
		}
	}
}

func TestHTTPHeadersAreSentAndUnusedSettingsNamed(t *testing.T) {
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Api-Key") == "" {
			fmt.Fprint(w, emptyState)
		}
	})
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Api-Key") == "hush" {
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		}
	})
	const config = `{"address": %q, "headers": {"x-api-key": "hush"}, "lock_method": "POST", "username": null,
		"skip_cert_verification": true, "added_later": [{"token": "hush", "off": false}]}`
	var log strings.Builder
	loadCurrent(t, loaderWith(initialized(t, "http", config, server.URL), &log))
	const want = "of the http backend: added_later.token, skip_cert_verification. "
	if !strings.Contains(log.String(), want) || strings.Contains(log.String(), "hush") {
		t.Error(&log)
	}
}

func TestHTTPCredentialsStayWithTheirServer(t *testing.T) {
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		got := r.Header.Get("Authorization") + r.Header.Get("Referer")
		if got != "" {
			t.Errorf("a redirect carried %q", got)
		}
		fmt.Fprint(w, emptyState)
	})
	attempts := 0
	backend := serve(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		switch {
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
	l := loaderWith(map[string]string{
		"TF_HTTP_USERNAME": "me", "TF_HTTP_PASSWORD": "hush", "GOOGLE_OAUTH_ACCESS_TOKEN": "googles",
	}, &log)
	got := loadOne(t, l, backend.URL+"/state?sig=hush").Source
	if got != backend.URL+"/state" {
		t.Errorf("shown as %s", got)
	}
	_, err := l.Load(t.Context(), []string{strings.Replace(backend.URL, "//", "//me:hush@", 1) + "/none"})
	message := fmt.Sprint(err)
	if !strings.Contains(message, "no state at this address") || strings.Contains(message+log.String(), "hush") {
		t.Errorf("error %v, log %s", err, &log)
	}
}

func TestHTTPBackendWithItsOwnAuthority(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, emptyState)
	}))
	defer server.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	variables := map[string]string{"TF_HTTP_CLIENT_CA_CERTIFICATE_PEM": string(authority)}
	loadOne(t, loaderWith(variables, io.Discard), server.URL)
}

func TestHCPTerraform(t *testing.T) {
	serial := 1
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		path := r.URL.Path
		switch {
		case r.Header.Get("Authorization") != "Bearer from-file":
			w.WriteHeader(http.StatusUnauthorized)
		case path == "/api/v2/organizations/acme/workspaces/prod":
			fmt.Fprint(w, `{"data": {"id": "ws-1", "type": "workspaces", "attributes": {"locked": true},
				"relationships": {"locked-by": {"data": {"id": "run-7", "type": "runs"}}}},
				"included": [{"id": "run-7", "type": "runs", "attributes": {"created-at": "2030-01-02T03:04:05Z"}}]}`)
		case path == "/api/v2/workspaces/ws-1/current-state-version":
			fmt.Fprint(w, `{"data": {"id": "sv-1", "type": "state-versions",
				"attributes": {"hosted-state-download-url": "/object/hush"}}}`)
		case path == "/object/hush":
			fmt.Fprintf(w, `{"version": 4, "serial": %d}`, serial)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	saved := fmt.Sprintf(`{"credentials": {%q: {"token": "from-file"}}}`, server.Listener.Addr())
	credentials := writeFile(t, "credentials.tfrc.json", saved)
	var log strings.Builder
	l := loaderWith(map[string]string{"TFE_ADDRESS": server.URL, "TF_CLI_CONFIG_FILE": credentials}, &log)
	state := loadOne(t, l, "tfc://acme/prod")
	lock := fmt.Sprint(l.Lock(t.Context(), state))
	if lock != "locked by run-7 since 2030-01-02T03:04:05Z" || strings.Contains(log.String(), "hush") {
		t.Errorf("lock %s, log %s", lock, &log)
	}
	for _, moved := range []bool{false, true} {
		newer, err := l.Newer(t.Context(), state)
		if err != nil || (newer != nil) != moved {
			t.Errorf("moved %v: got %v, %v", moved, newer, err)
		}
		serial++
	}
	_, err := l.Load(t.Context(), []string{"tfc://acme/absent"})
	if !strings.Contains(fmt.Sprint(err), "check that the workspace exists") {
		t.Errorf("got %v", err)
	}
	got := tokenVariable("tfe.my-corp.example")
	if got != "TF_TOKEN_tfe_my__corp_example" {
		t.Error(got)
	}
}

func TestCloudStorageUsesTheBackendsOwnSettings(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		encrypted := r.Header.Get("X-Goog-Encryption-Key") == "a2V5"
		switch {
		case r.Header.Get("Authorization") != "Bearer from-backend":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.EscapedPath() == "/storage/v1/b/states/o/net%2Fblue.tfstate" && encrypted:
			fmt.Fprint(w, emptyState)
		case r.URL.EscapedPath() == "/storage/v1/b/states/o/net%2Fblue.tflock" && !encrypted:
			fmt.Fprint(w, lockRecord)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	const config = `{"bucket": "states", "prefix": "/net/", "access_token": "from-backend",
		"encryption_key": "a2V5", "storage_custom_endpoint": %q}`
	variables := initialized(t, "gcs", config, server.URL+"/storage/v1/b")
	variables["GOOGLE_OAUTH_ACCESS_TOKEN"] = "from-environment"
	selection := filepath.Join(variables["TF_DATA_DIR"], "environment")
	if err := os.WriteFile(selection, []byte("blue"), 0o600); err != nil {
		t.Fatal(err)
	}
	l := loaderWith(variables, io.Discard)
	lock := l.Lock(t.Context(), loadCurrent(t, l))
	if fmt.Sprint(lock) != lockedText {
		t.Errorf("the lock is %v", lock)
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
		args := newArguments(value.MustParse(test.config), func(string) string { return "" })
		got, err := folderBackend{kind: test.kind, arguments: args, workspace: test.workspace}.address()
		if got != test.want || (err != nil) != (got == "") {
			t.Errorf("%v: got %q, %v", test, got, err)
		}
	}
}

// names is a bucket of empty objects.
type names []string

func (b names) list(_ context.Context, prefix string) ([]string, error) {
	outside := func(name string) bool { return !strings.HasPrefix(name, prefix) }
	return slices.DeleteFunc(slices.Clone(b), outside), nil
}
func (names) read(context.Context, string, func(io.Reader) error) error { return nil }
func (names) lock(context.Context, string) *tfstate.Lock                { return nil }

func TestObjectsPrefixesAndGlobs(t *testing.T) {
	objects := names{
		"prod/a.tfstate", "prod/a.tflock", "prod/a.tfstate.backup", "prod/old/b.tfstate", "prod/network",
		"production/c.tfstateenv:w",
	}
	l := &Loader{Exclude: []string{"old"}}
	for path, want := range map[string]string{
		"":             "prod/a.tfstate production/c.tfstateenv:w",
		"prod":         "prod/a.tfstate",
		"prod/network": "prod/network",
		"*/network":    "prod/network",
		"prod*":        "prod/a.tfstate production/c.tfstateenv:w",
		"**/*.tfstate": "prod/a.tfstate",
		"dev/":         "",
	} {
		places, err := l.findObjects(t.Context(), store{objects, "gs://b/"}, path)
		var got []string
		for _, p := range places {
			got = append(got, strings.TrimPrefix(p.name, "gs://b/"))
		}
		if strings.Join(got, " ") != want || err != nil {
			t.Errorf("%q: got %q, %v", path, got, err)
		}
	}
}
