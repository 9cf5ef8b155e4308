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
	"sync"
	"sync/atomic"

	"driftscan/internal/retry"
	"driftscan/internal/textio"
	"driftscan/internal/value"
)

const (
	// MaxPageSize is the largest answer to one call, in bytes.
	MaxPageSize = 128 << 20
	// DefaultConcurrency is how many requests may be in flight.
	DefaultConcurrency = 64

	maxPages = 100_000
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
	credentials *credentials
	throttle    *throttle
	projects    sync.Map // id or number -> func() (Project, error)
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

// WithEnv returns a client with the same settings, but the credentials and endpoints of env.
func (c *Client) WithEnv(env Env) *Client {
	config := c.config
	config.Env = env
	return NewClient(config)
}

// NewTransport returns a transport that keeps a connection open for each request in flight.
func NewTransport(concurrency int) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, concurrency
	return transport
}

// Call describes a GET.
type Call struct {
	Service  Service
	Project  string // that the call is about, if any
	Location string // for services with regional hosts
	Path     string // below the service's endpoint, already escaped
	Query    url.Values
	Header   http.Header
	// Permission is named if the call is denied.
	Permission string

	// body makes it a POST. Only LogEntries sets it.
	body []byte
}

// Get returns the JSON object that the call answers with.
func (c *Client) Get(ctx context.Context, call Call) (page value.Value, err error) {
	err = c.Download(ctx, call, func(body io.Reader) error {
		var content bytes.Buffer
		if _, err := content.ReadFrom(textio.Limit(body, MaxPageSize)); err != nil {
			return fmt.Errorf("reading the answer: %w", err)
		}
		switch page, err = value.Parse(content.Bytes()); {
		case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
			return &retry.Passing{Err: errors.New("the answer was cut short")}
		case page.Kind() != value.Object || page.Get("error").Exists():
			return errors.New("the answer is not the API's JSON: check for a proxy or sign-in page, and the endpoint settings")
		default:
			return nil
		}
	})
	return page, err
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
	if rejected := c.rejected.Load(); rejected != nil {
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
		c.throttle.answered(call, false)
		return response, nil
	}
	defer response.Body.Close()
	const longestError = 64 << 10
	body, _ := io.ReadAll(io.LimitReader(response.Body, longestError))
	refusal := newRefusal(call, response, body)
	c.throttle.answered(call, refusal.RateLimited())
	switch {
	case refusal.Status == http.StatusUnauthorized:
		c.rejected.CompareAndSwap(nil, &CredentialsError{refusal})
		return nil, c.rejected.Load()
	case refusal.RateLimited() || retry.PassingStatus(refusal.Status):
		return nil, &retry.Passing{Err: refusal, After: retry.After(response.Header)}
	default:
		return nil, refusal
	}
}

func (c *Client) newRequest(ctx context.Context, call Call) (*http.Request, error) {
	base, err := call.Service.base(c.config.Env, call.Location)
	if err != nil {
		return nil, err
	}
	method := http.MethodGet
	if call.body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, base+call.Path, bytes.NewReader(call.body))
	if err != nil {
		return nil, err
	}
	query := url.Values{"prettyPrint": {"false"}}
	maps.Copy(query, call.Query)
	request.URL.RawQuery = query.Encode()
	maps.Copy(request.Header, call.Header)
	request.Header.Set("User-Agent", c.config.UserAgent+" (gzip)") // Google compresses only for agents that say so
	return request, c.credentials.authorize(ctx, request.Header)
}

// ErrEndlessList is the error for a list whose pages go round.
var ErrEndlessList = errors.New("the list never ends: the server repeats a page token, or has sent too many pages")

// Pages gives each page of a list to read. Only an absent token ends a list: pages may be empty.
func (c *Client) Pages(ctx context.Context, call Call, read func(page value.Value) error) error {
	query := url.Values{}
	maps.Copy(query, call.Query)
	call.Query = query
	for seen := map[string]bool{}; ; {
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

// LogEntries returns one page of Cloud Logging's entries:list, the only POST that driftscan sends
// other than for tokens. It reads, and changes nothing.
func (c *Client) LogEntries(ctx context.Context, project string, request value.Value) (value.Value, error) {
	return c.Get(ctx, Call{
		Service: Logging, Project: project, Path: "entries:list", Permission: "logging.logEntries.list",
		Header: http.Header{"Content-Type": {"application/json"}}, body: request.AppendJSON(nil),
	})
}
