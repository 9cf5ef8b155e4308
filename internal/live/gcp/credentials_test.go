package gcp

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/oauth2"

	"driftscan/internal/testing/fakegcp"
)

// tokenServer gives a key's holder fakegcp.Token, and lets "callers-token" impersonate.
func tokenServer(t *testing.T) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fromKey := r.URL.Path == "/token" && r.FormValue("assertion") != ""
		fromMetadata := strings.HasPrefix(r.URL.Path, "/computeMetadata/") && strings.HasSuffix(r.URL.Path, "/token")
		impersonates := r.URL.Path == "/iam/projects/-/serviceAccounts/reader@example.com:generateAccessToken"
		switch {
		case fromKey || fromMetadata:
			fmt.Fprintf(w, `{"access_token": %q, "expires_in": 3600}`, fakegcp.Token)
		case impersonates && r.Header.Get("Authorization") == "Bearer callers-token":
			fmt.Fprintf(w, `{"accessToken": %q, "expireTime": "2999-01-01T00:00:00Z"}`, fakegcp.Token)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestTheProvidersCredentials(t *testing.T) {
	tokens := tokenServer(t)
	private, _ := rsa.GenerateKey(rand.Reader, 2048)
	encoded := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)})
	key := fmt.Sprintf(`{"type": "service_account", "client_email": "a@example.com", "token_uri": %q,
		"private_key": %q, "quota_project_id": "from-key"}`, tokens.URL+"/token", encoded)
	keyFile, tokenFile := filepath.Join(t.TempDir(), "key.json"), filepath.Join(t.TempDir(), "token")
	for file, content := range map[string]string{keyFile: key, tokenFile: fakegcp.Token + "\n"} {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const token = "GOOGLE_OAUTH_ACCESS_TOKEN"
	for name, test := range map[string]struct {
		env            map[string]string
		quota, failure string
	}{
		"a token beats a key": {env: map[string]string{"GOOGLE_CREDENTIALS": "junk"}},
		"a token in a file":   {env: map[string]string{token: tokenFile}},
		"a key's contents":    {env: map[string]string{token: "", "GOOGLE_CREDENTIALS": key}},
		"a key's path": {
			env:   map[string]string{token: "", "GCLOUD_KEYFILE_JSON": keyFile, "GOOGLE_CLOUD_QUOTA_PROJECT": "q"},
			quota: "q",
		},
		"default credentials": {env: map[string]string{token: "", "GOOGLE_APPLICATION_CREDENTIALS": keyFile}},
		"the metadata server": {env: map[string]string{token: ""}},
		"billing, overridden": {
			env:   map[string]string{"GOOGLE_BILLING_PROJECT": "b", "USER_PROJECT_OVERRIDE": "true"},
			quota: "b",
		},
		"billing, no override": {env: map[string]string{"GOOGLE_BILLING_PROJECT": "b"}},
		"a junk override": {
			env:     map[string]string{"USER_PROJECT_OVERRIDE": "yes"},
			failure: "must be true or false",
		},
		"a mangled key": {
			env:     map[string]string{token: "", "GOOGLE_CREDENTIALS": `{"private_key": "hush`},
			failure: "GOOGLE_CREDENTIALS is neither",
		},
		"impersonation": {env: map[string]string{
			token: "callers-token", "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT": "reader@example.com",
			"GOOGLE_IAM_CREDENTIALS_CUSTOM_ENDPOINT": tokens.URL + "/iam/",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			client, server := clientOf(t, fakegcp.Cloud{}, Config{}, test.env)
			t.Setenv("GCE_METADATA_HOST", tokens.Listener.Addr().String())
			for _, variable := range []string{"HOME", "APPDATA"} { // where the developer's own sign-in is
				t.Setenv(variable, t.TempDir())
			}
			t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", "")
			_, err := client.Get(t.Context(), routers("p"))
			message := fmt.Sprint(err)
			asExpected := (err == nil) == (test.failure == "") && strings.Contains(message, test.failure)
			if !asExpected || strings.Contains(message, "hush") {
				t.Fatalf("got %v, want %q", err, test.failure)
			}
			for _, request := range server.Requests() {
				got := request.Header.Get(quotaHeader)
				if got != test.quota {
					t.Errorf("quota project %q, want %q", got, test.quota)
				}
			}
		})
	}
}

func TestImpersonationGoesThroughTheDelegates(t *testing.T) {
	var sent string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = r.URL.Path + " " + r.Header.Get("Authorization") + " " + string(body)
		_, _ = io.WriteString(w, `{"accessToken": "theirs", "expireTime": "2030-01-02T03:04:05Z"}`)
	}))
	defer server.Close()
	token, err := impersonation{
		client: server.Client(), endpoint: server.URL + "/v1/", account: "a", delegates: []string{"d@example.com"},
		caller: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: "own"}),
	}.Token()
	if err != nil || token.AccessToken != "theirs" || token.Expiry.Year() != 2030 {
		t.Fatalf("got %v, %v", token, err)
	}
	const want = `/v1/projects/-/serviceAccounts/a:generateAccessToken Bearer own ` +
		`{"delegates":["projects/-/serviceAccounts/d@example.com"]`
	if !strings.HasPrefix(sent, want) {
		t.Errorf("sent %s", sent)
	}
}
