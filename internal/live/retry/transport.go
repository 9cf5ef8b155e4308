package retry

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"driftscan/internal/base/redact"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// Transport retries under the Default policy, for libraries that take an HTTP client.
// When the retries run out, the last answer is theirs to explain.
func Transport(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		var response *http.Response
		err := Default.Do(request.Context(), func() (err error) {
			attempt := request.Clone(request.Context())
			if request.GetBody != nil {
				attempt.Body, err = request.GetBody()
				if err != nil {
					return err
				}
			}
			if response != nil {
				_ = response.Body.Close()
			}
			response, err = Default.Send(next, attempt) //nolint:bodyclose // closed above, or by the caller
			if err == nil && PassingStatus(response.StatusCode) {
				quota := response.StatusCode == http.StatusTooManyRequests
				return &Passing{Err: errors.New(response.Status), After: After(response.Header), Quota: quota}
			}
			return err
		})
		if response != nil {
			return response, nil
		}
		return nil, giveUp(err)
	})
}

// Download gives use the body that open returns, and starts over if the connection is cut
// meanwhile. open does its own retrying, as a client with Transport does.
func Download(ctx context.Context, use func(io.Reader) error, open func() (io.ReadCloser, error)) error {
	return giveUp(Default.Do(ctx, func() error {
		body, err := open()
		if err != nil {
			return err
		}
		defer body.Close()
		return Read(ctx, body, use)
	}))
}

// giveUp takes the mark off an error that has outlasted the retries, so that no caller tries again.
func giveUp(err error) error {
	if passing, ok := errors.AsType[*Passing](err); ok {
		return passing.Err
	}
	return err
}

// Logged logs each request at debug level, with no header, body or query value, where secrets travel.
func Logged(next http.RoundTripper, log *slog.Logger) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		if !log.Enabled(request.Context(), slog.LevelDebug) {
			return next.RoundTrip(request)
		}
		started := time.Now()
		response, err := next.RoundTrip(request)
		outcome := slog.Any("error", redact.Error(err))
		if err == nil {
			outcome = slog.Int("status", response.StatusCode)
		}
		address := url.URL{Scheme: request.URL.Scheme, Host: request.URL.Host, Path: request.URL.Path}
		signed, _ := request.Context().Value(signedPath{}).(bool)
		if signed {
			address.Path = "/..."
		}
		took := time.Since(started).Round(time.Millisecond)
		log.Debug(request.Method, "url", address.String(), outcome, "took", took)
		return response, err
	})
}

type signedPath struct{}

// WithSignedPath marks requests whose path is itself a credential, which is then not logged.
func WithSignedPath(ctx context.Context) context.Context {
	return context.WithValue(ctx, signedPath{}, true)
}
