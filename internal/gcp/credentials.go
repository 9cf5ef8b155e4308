package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/impersonate"
	"google.golang.org/api/option"

	"driftscan/internal/parallel"
	"driftscan/internal/retry"
	"driftscan/internal/textio"
	"driftscan/internal/value"
)

var scopes = []string{"https://www.googleapis.com/auth/cloud-platform", "https://www.googleapis.com/auth/userinfo.email"}

const (
	maxCredentialSize = 1 << 20
	loginAdvice       = "run `gcloud auth application-default login`, or set GOOGLE_CREDENTIALS or GOOGLE_OAUTH_ACCESS_TOKEN"
)

// credentials are the provider's, from the same variables. They are looked up on first use.
type credentials struct {
	env       Env
	transport http.RoundTripper

	mu           sync.Mutex
	source       oauth2.TokenSource
	token        *oauth2.Token
	quotaProject string
	failure      error // kept, so that many calls do not each wait for the same refusal
}

// CredentialsError means that no call can succeed, whatever its project.
type CredentialsError struct{ cause error }

func (e *CredentialsError) Error() string {
	return "no usable Google credentials: " + e.cause.Error() + "; " + loginAdvice
}

func (c *credentials) authorize(ctx context.Context, header http.Header) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure == nil && !c.token.Valid() {
		if c.token, c.failure = parallel.Await(ctx, func() (*oauth2.Token, error) { return c.fetch(ctx) }); c.failure != nil {
			c.failure = &CredentialsError{c.failure}
		}
	}
	if c.failure != nil {
		return c.failure
	}
	header.Set("Authorization", "Bearer "+c.token.AccessToken)
	if c.quotaProject != "" {
		header.Set("X-Goog-User-Project", c.quotaProject)
	}
	return nil
}

func (c *credentials) fetch(ctx context.Context) (*oauth2.Token, error) {
	if c.source == nil {
		// Token sources keep this context for every refresh.
		client := &http.Client{Transport: retry.Transport(c.transport), CheckRedirect: RefuseRedirect}
		if err := c.load(context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, client)); err != nil {
			return nil, err
		}
	}
	return c.source.Token()
}

func (c *credentials) load(ctx context.Context) error {
	source, key, err := c.identity(ctx)
	if err != nil {
		return err
	}
	if c.quotaProject, err = c.quota(key); err != nil {
		return err
	}
	if target := c.env("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"); target != "" {
		base, err := iamCredentials.base(c.env, "")
		if err != nil {
			return err
		}
		client := &http.Client{Transport: asCaller{source, base, retry.Transport(c.transport)}, CheckRedirect: RefuseRedirect}
		config := impersonate.CredentialsConfig{TargetPrincipal: target, Scopes: scopes}
		if source, err = impersonate.CredentialsTokenSource(ctx, config, option.WithHTTPClient(client)); err != nil {
			return err
		}
		c.quotaProject, _ = c.quota(nil) // the caller's own quota project may be closed to the account
	}
	c.source = source
	return nil
}

// identity returns the caller's tokens, and the key file that they come from, if any.
func (c *credentials) identity(ctx context.Context) (oauth2.TokenSource, []byte, error) {
	if setting := c.env("GOOGLE_OAUTH_ACCESS_TOKEN"); setting != "" {
		token := strings.TrimSpace(string(pathOrContents(setting)))
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}), nil, nil
	}
	setting, variable := c.env.First("GOOGLE_CREDENTIALS", "GOOGLE_CLOUD_KEYFILE_JSON", "GCLOUD_KEYFILE_JSON", "GOOGLE_APPLICATION_CREDENTIALS")
	if setting == "" {
		found, err := google.FindDefaultCredentials(ctx, scopes...)
		if err != nil {
			return nil, nil, errors.New("found no application default credentials")
		}
		return found.TokenSource, found.JSON, nil
	}
	key := pathOrContents(setting)
	parsed, err := value.Parse(key)
	if err != nil { // the setting may be a mangled key, so it is never quoted
		return nil, nil, fmt.Errorf("%s is neither a JSON key nor the path of a readable one", variable)
	}
	found, err := google.CredentialsFromJSONWithType(ctx, key, google.CredentialsType(parsed.Get("type").Text()), scopes...)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", variable, err)
	}
	return found.TokenSource, key, nil
}

func (c *credentials) quota(key []byte) (string, error) {
	override, err := strconv.ParseBool(cmp.Or(c.env("USER_PROJECT_OVERRIDE"), "false"))
	if err != nil {
		return "", errors.New("USER_PROJECT_OVERRIDE must be true or false")
	}
	if billing := c.env("GOOGLE_BILLING_PROJECT"); override && billing != "" {
		return billing, nil
	}
	parsed, _ := value.Parse(key)
	return cmp.Or(c.env("GOOGLE_CLOUD_QUOTA_PROJECT"), parsed.Get("quota_project_id").Text()), nil
}

func pathOrContents(setting string) []byte {
	path := setting
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[2:])
	}
	if content, err := textio.ReadFile(path, maxCredentialSize); err == nil {
		return content
	}
	return []byte(setting)
}

// asCaller signs the impersonation library's request, and sends it to the configured endpoint,
// which the library has no setting for.
type asCaller struct {
	source oauth2.TokenSource
	base   string
	next   http.RoundTripper
}

func (t asCaller) RoundTrip(request *http.Request) (*http.Response, error) {
	address, err := url.Parse(t.base + strings.TrimPrefix(request.URL.Path, "/v1/"))
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.URL, request.Host = address, ""
	return (&oauth2.Transport{Source: t.source, Base: t.next}).RoundTrip(request)
}

// RefuseRedirect keeps credentials from following an answer to another address.
func RefuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
