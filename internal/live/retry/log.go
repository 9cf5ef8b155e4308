package retry

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"driftscan/internal/base/redact"
)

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
