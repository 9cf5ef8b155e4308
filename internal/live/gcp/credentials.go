package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/redact"
	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/live/retry"
)

var scopes = []string{
	"https://www.googleapis.com/auth/cloud-platform",
	"https://www.googleapis.com/auth/userinfo.email",
}

// IdentityVariables say who calls. The first holds a token, and the others a key. The first that is set wins.
var IdentityVariables = []string{
	"GOOGLE_OAUTH_ACCESS_TOKEN",
	"GOOGLE_CREDENTIALS", "GOOGLE_CLOUD_KEYFILE_JSON", "GCLOUD_KEYFILE_JSON", "GOOGLE_APPLICATION_CREDENTIALS",
}

var serviceAccount = regexp.MustCompile(`^[\w.-]+@[\w.-]+\.gserviceaccount\.com$`)

// IsServiceAccount reports whether a text is the address of one.
func IsServiceAccount(text string) bool { return serviceAccount.MatchString(text) }

const (
	maxCredentialSize = 1 << 20
	loginAdvice       = "run `gcloud auth application-default login`, " +
		"or set GOOGLE_CREDENTIALS or GOOGLE_OAUTH_ACCESS_TOKEN"
)

// credentials are the provider's, from the same variables. They are looked up on first use.
type credentials struct {
	env       Env
	backend   *Backend
	transport http.RoundTripper

	mu      sync.Mutex
	caller  *caller
	token   *oauth2.Token
	failure error // kept, so that many calls do not each wait for the same refusal
}

// caller is who makes the calls.
type caller struct {
	tokens oauth2.TokenSource
	quota  quotaSettings
	// email is the service account's, or "" if the caller is none or is not known.
	email string
	// signedInBy says where the credentials came from.
	signedInBy string
}

// CredentialsError means that no call can succeed, whatever its project.
type CredentialsError struct{ cause error }

func (e *CredentialsError) Error() string {
	return "no usable Google credentials: " + e.cause.Error() + "; " + loginAdvice
}

// IsBadCredentials reports whether an error is a CredentialsError.
func IsBadCredentials(err error) bool {
	_, isIt := errors.AsType[*CredentialsError](err)
	return isIt
}

func (c *credentials) authorize(ctx context.Context, call Call, header http.Header) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure == nil && !c.token.Valid() {
		err := c.refresh(ctx)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			c.failure = &CredentialsError{redact.Error(err)}
		}
	}
	if c.failure != nil {
		return c.failure
	}
	header.Set("Authorization", "Bearer "+c.token.AccessToken)
	project := c.caller.quota.projectFor(ctx, call)
	if project != "" {
		header.Set(quotaHeader, project)
	}
	return nil
}

func (c *credentials) refresh(ctx context.Context) (err error) {
	if c.caller == nil {
		// Token sources keep this context for every refresh.
		lasting := context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, c.httpClient())
		c.caller, err = parallel.Await(ctx, func() (*caller, error) { return c.findCaller(lasting) })
		if err != nil {
			return err
		}
	}
	c.token, err = parallel.Await(ctx, c.caller.tokens.Token)
	return err
}

func (c *credentials) httpClient() *http.Client {
	return &http.Client{Transport: retry.Transport(c.transport), CheckRedirect: RefuseRedirect}
}

// callerEmail returns the calling service account's address, or "".
func (c *credentials) callerEmail() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.caller == nil {
		return ""
	}
	return c.caller.email
}

// identity names the caller as well as is known without asking Google. It is for a call that was authorized.
func (c *credentials) identity() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return cmp.Or(c.caller.email, "the identity in "+c.caller.signedInBy)
}

func (c *credentials) findCaller(ctx context.Context) (*caller, error) {
	backend := cmp.Or(c.backend, &Backend{})
	tokens, key, err := c.signIn(ctx, backend)
	if err != nil {
		return nil, err
	}
	found := &caller{tokens: tokens, email: accountInKey(key), signedInBy: "application default credentials"}
	if _, variable := c.env.First(IdentityVariables...); variable != "" {
		found.signedInBy = variable
	}
	if backend.AccessToken+backend.Credentials != "" {
		found.signedInBy = "the backend's settings"
	}
	if c.backend == nil { // the provider's quota settings mean nothing to a backend
		found.quota, err = readQuotaSettings(c.env, key)
		if err != nil {
			return nil, err
		}
	}
	account := cmp.Or(backend.Impersonate, c.env("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"))
	if account == "" {
		return found, nil
	}
	endpoint, err := baseURL(iamCredentials, c.env, nil, "")
	if err != nil {
		return nil, err
	}
	found.tokens = impersonation{
		client: c.httpClient(), endpoint: endpoint, caller: tokens, account: account, delegates: backend.Delegates,
	}
	found.email = account
	found.quota.fromKey = "" // the person's own quota project may be closed to the account
	return found, nil
}

// signIn returns the tokens of whoever runs driftscan, and the key file that they come from, if any.
func (c *credentials) signIn(ctx context.Context, backend *Backend) (oauth2.TokenSource, value.Value, error) {
	var noKey value.Value
	setting := cmp.Or(backend.AccessToken, c.env("GOOGLE_OAUTH_ACCESS_TOKEN"))
	if setting != "" {
		token := strings.TrimSpace(string(pathOrContents(setting)))
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}), noKey, nil
	}
	setting, name := c.env.First(IdentityVariables[1:]...)
	if backend.Credentials != "" {
		setting, name = backend.Credentials, "the backend's credentials setting"
	}
	if setting == "" {
		found, err := google.FindDefaultCredentials(ctx, scopes...)
		if err != nil {
			return nil, noKey, errors.New("found no application default credentials")
		}
		key, _ := value.Parse(found.JSON) // the metadata server has none
		return found.TokenSource, key, nil
	}
	content := pathOrContents(setting)
	key, err := value.Parse(content)
	if err != nil { // the setting may be a mangled key, so it is never quoted
		return nil, noKey, fmt.Errorf("%s is neither a JSON key nor the path of a readable one", name)
	}
	kind := google.CredentialsType(key.Get("type").Text())
	found, err := google.CredentialsFromJSONWithType(ctx, content, kind, scopes...)
	if err != nil {
		return nil, noKey, fmt.Errorf("%s: %w", name, err)
	}
	return found.TokenSource, key, nil
}

// accountInKey returns the service account that a credential file signs in as, or "".
func accountInKey(key value.Value) string {
	_, method, _ := strings.Cut(key.Get("service_account_impersonation_url").Text(), "/serviceAccounts/")
	return cmp.Or(strings.TrimSuffix(method, ":generateAccessToken"), key.Get("client_email").Text())
}

func pathOrContents(setting string) []byte {
	content, err := textio.ReadFile(textio.ExpandHome(setting), maxCredentialSize)
	if err == nil {
		return content
	}
	return []byte(setting)
}

// RefuseRedirect keeps credentials from following an answer to another address.
func RefuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
