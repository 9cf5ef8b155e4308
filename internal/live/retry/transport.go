package retry

import (
	"context"
	"errors"
	"io"
	"net/http"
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
