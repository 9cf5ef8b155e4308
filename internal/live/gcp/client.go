package gcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/live/retry"
	"driftscan/internal/types/catalog"
)

const (
	// MaxPageSize is the largest answer to one call, in bytes.
	MaxPageSize = 128 << 20
	// DefaultConcurrency is how many requests may be in flight.
	DefaultConcurrency = 64

	maxPages     = 100_000
	maxErrorSize = 64 << 10
)

// Config sets up a Client.
type Config struct {
	Env         Env
	Transport   http.RoundTripper
	Concurrency int
	UserAgent   string
	// Retry is retry.Default if left zero.
	Retry retry.Policy
}

// Client is safe for concurrent use.
type Client struct {
	config      Config
	backend     *Backend // nil unless the client reads a gcs backend
	credentials *credentials
	throttle    *throttle
	projects    sync.Map // id or number -> func() (Project, error)
	// parents has the parent of each folder that was listed.
	parents sync.Map
	// rejected is set by the first 401, after which no request is worth sending.
	rejected atomic.Pointer[CredentialsError]
}

// NewClient contacts nothing, not even for credentials, until the first call.
func NewClient(config Config) *Client {
	config.Retry = cmp.Or(config.Retry, retry.Default)
	config.Concurrency = cmp.Or(config.Concurrency, DefaultConcurrency)
	return &Client{
		config:      config,
		credentials: &credentials{env: config.Env, transport: config.Transport},
		throttle:    newThrottle(config.Concurrency),
	}
}

// NewTransport returns a transport that keeps a connection open for each request in flight.
func NewTransport(concurrency int) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, concurrency
	transport.Proxy = func(request *http.Request) (*url.URL, error) {
		proxy, err := http.ProxyFromEnvironment(request)
		// Part of such a password would pass for the proxy's host, which errors name.
		if proxy != nil && strings.Contains(proxy.Path+proxy.RawQuery+proxy.Fragment, "@") {
			return nil, retry.ErrBadProxy
		}
		return proxy, err
	}
	return transport
}

// Call describes a request that only reads.
type Call struct {
	Service  catalog.API
	Project  string // that the call is about, if any
	Location string // for services with regional hosts
	Path     string // below the service's endpoint, already escaped
	Query    url.Values
	Header   http.Header
	// Body, if it exists, is sent as JSON with a POST. Only methods that read are allowed: see readingPosts.
	Body value.Value
	// Field names what the answer holds unless it is empty, such as "accounts" or "bindings".
	// It tells the API's answer from a proxy's. For Pages it defaults to the last step of Path,
	// and "items" always counts.
	Field string
	// Permission is named if the call is denied.
	Permission string

	// billTo beats every setting of the quota project.
	billTo string
}

// readingPosts are the endings of the only paths that a POST may go to.
var readingPosts = []string{":getIamPolicy", "entries:list"}

func (call Call) method() (string, error) {
	if !call.Body.Exists() {
		return http.MethodGet, nil
	}
	for _, ending := range readingPosts {
		if strings.HasSuffix(call.Path, ending) {
			return http.MethodPost, nil
		}
	}
	return "", fmt.Errorf("refusing to POST to %s, which is not known to only read", call.Path)
}

// Get returns the JSON object that the call answers with.
func (c *Client) Get(ctx context.Context, call Call) (value.Value, error) {
	var answer value.Value
	err := c.Download(ctx, call, func(body io.Reader) error {
		var content bytes.Buffer
		if _, err := content.ReadFrom(textio.Limit(body, MaxPageSize)); err != nil {
			return fmt.Errorf("reading the answer: %w", err)
		}
		parsed, err := value.Parse(content.Bytes())
		if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
			return &retry.Passing{Err: errors.New("the answer was cut short")}
		}
		if err != nil || !isAPIAnswer(parsed, call.Field) {
			return errForeignAnswer
		}
		answer = parsed
		return nil
	})
	return answer, err
}

// Download gives the call's answer to read, and starts over if the connection is cut.
func (c *Client) Download(ctx context.Context, call Call, read func(io.Reader) error) error {
	err := c.config.Retry.Do(ctx, func() error {
		if err := c.throttle.acquire(ctx, call); err != nil {
			return err
		}
		defer c.throttle.release()
		response, err := c.send(ctx, call)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		return retry.Read(ctx, response.Body, read)
	})
	if passing, ok := errors.AsType[*retry.Passing](err); ok {
		err = passing.Err
		c.throttle.gaveUp(call, err)
	}
	return err
}

func (c *Client) send(ctx context.Context, call Call) (*http.Response, error) {
	rejected := c.rejected.Load()
	if rejected != nil {
		return nil, rejected
	}
	request, err := c.newRequest(ctx, call)
	if err != nil {
		return nil, err
	}
	// A bare transport follows no redirect, so the token goes nowhere else.
	response, err := c.config.Retry.Send(c.config.Transport, request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		c.throttle.answered(call, nil)
		return response, nil
	}
	defer response.Body.Close()
	refusal := newRefusal(call, request.Header, response)
	refusal.identity = c.credentials.identity()
	c.throttle.answered(call, refusal)
	switch {
	case refusal.Status == http.StatusUnauthorized:
		c.rejected.CompareAndSwap(nil, &CredentialsError{refusal})
		return nil, c.rejected.Load()
	case refusal.RateLimited() || retry.PassingStatus(refusal.Status):
		return nil, &retry.Passing{Err: refusal, After: retry.After(response.Header), Quota: refusal.RateLimited()}
	default:
		return nil, refusal
	}
}

func (c *Client) newRequest(ctx context.Context, call Call) (*http.Request, error) {
	base, err := baseURL(call.Service, c.config.Env, c.backend, call.Location)
	if err != nil {
		return nil, err
	}
	method, err := call.method()
	if err != nil {
		return nil, err
	}
	var body []byte
	if method == http.MethodPost {
		body = call.Body.AppendJSON(nil)
	}
	request, err := http.NewRequestWithContext(ctx, method, base+call.Path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	query := url.Values{"prettyPrint": {"false"}}
	maps.Copy(query, call.Query)
	request.URL.RawQuery = query.Encode()
	maps.Copy(request.Header, call.Header)
	if method == http.MethodPost {
		request.Header.Set("Content-Type", "application/json")
	}
	request.Header.Set("User-Agent", c.config.UserAgent+" (gzip)") // Google compresses only for agents that say so
	return request, c.credentials.authorize(ctx, call, request.Header)
}

// ErrEndlessList is the error for a list whose pages go round.
var ErrEndlessList = errors.New("the list never ends: the server repeats a page token, or has sent too many pages")

// Pages gives each page of a list to read. Only an absent token ends a list: pages may be empty.
func (c *Client) Pages(ctx context.Context, call Call, read func(page value.Value) error) error {
	query := url.Values{}
	maps.Copy(query, call.Query)
	call.Query = query
	call.Field = cmp.Or(call.Field, path.Base(call.Path))
	seen := map[string]bool{}
	for {
		page, err := c.Get(ctx, call)
		if err != nil {
			return err
		}
		token := page.Get("nextPageToken").Clone().Text()
		if seen[token] || len(seen) >= maxPages {
			return ErrEndlessList
		}
		if err := read(page); err != nil || token == "" {
			return err
		}
		seen[token] = true
		query.Set("pageToken", token)
	}
}

// LogEntries returns one page of Cloud Logging's entries:list.
func (c *Client) LogEntries(ctx context.Context, project string, request value.Value) (value.Value, error) {
	service := Logging
	service.CallsPerMinute = 60 // this method has a quota of its own
	return c.Get(ctx, Call{
		Service: service, Project: project, Path: "entries:list", Body: request,
		Field: "entries", Permission: "logging.logEntries.list",
	})
}
