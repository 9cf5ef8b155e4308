package backend

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"driftscan/internal/base/redact"
	"driftscan/internal/base/textio"
	"driftscan/internal/live/gcp"
	"driftscan/internal/live/retry"
)

type redirectPolicy = func(request *http.Request, via []*http.Request) error

// httpClient retries and logs. It has no Google credentials, so none can reach a state's address.
func (l *Loader) httpClient(transport *http.Transport, redirect redirectPolicy) *http.Client {
	return &http.Client{Transport: retry.Transport(retry.Logged(transport, l.Log)), CheckRedirect: redirect}
}

// redirectWithoutCredentials is stricter than net/http, which keeps them for another port or a subdomain.
func redirectWithoutCredentials(request *http.Request, via []*http.Request) error {
	const mostRedirects = 5
	if len(via) > mostRedirects {
		return errors.New("too many redirects")
	}
	request.Header.Del("Referer") // it would carry a signed address
	if request.URL.Host != via[0].URL.Host || request.URL.Scheme != via[0].URL.Scheme {
		clear(request.Header) // any of a backend's own headers may hold a token
	}
	return nil
}

// send is client.Do, but its errors never quote the address, which may be signed.
func send(client *http.Client, request *http.Request) (*http.Response, error) {
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, redact.Error(failure.Err)
	}
	return response, err
}

// opener sends a request, and returns its answer if that is a success.
type opener func() (*http.Response, error)

// download gives an answer's body to use, and starts over if the connection is cut.
func download(ctx context.Context, open opener, use func(io.Reader) error) error {
	return retry.Download(ctx, use, func() (io.ReadCloser, error) {
		response, err := open() // retry.Download closes the body
		if err != nil {
			return nil, err
		}
		return response.Body, nil
	})
}

var errForeignAnswer = errors.New("the answer is not the service's: check for a proxy, and the endpoint settings")

// downloadXML decodes an answer. Page must name its root element, so that no other answer passes for an empty list.
func downloadXML[Page any](ctx context.Context, open opener) (Page, error) {
	var page Page
	err := download(ctx, open, func(body io.Reader) error {
		var decoded Page
		if xml.NewDecoder(textio.Limit(body, gcp.MaxPageSize)).Decode(&decoded) != nil {
			return errForeignAnswer
		}
		page = decoded
		return nil
	})
	return page, err
}

// listPages gathers the names from each page of a list, until one gives no token for the next.
func listPages(page func(token string) (names []string, next string, err error)) ([]string, error) {
	var all []string
	token, seen := "", map[string]bool{}
	for !seen[token] {
		seen[token] = true
		names, next, err := page(token)
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
		if next == "" {
			return all, nil
		}
		token = next
	}
	return nil, gcp.ErrEndlessList
}

// plainRequest is for a server whose errors have no form that we know, and so are never quoted.
func plainRequest(client *http.Client, request *http.Request, deniedAdvice, absentAdvice string) opener {
	return func() (*http.Response, error) {
		response, err := send(client, request)
		if err != nil || response.StatusCode == http.StatusOK {
			return response, err
		}
		_ = response.Body.Close()
		switch response.StatusCode {
		case http.StatusNoContent, http.StatusNotFound:
			return nil, fmt.Errorf("HTTP %d: %s", response.StatusCode, absentAdvice)
		case http.StatusUnauthorized, http.StatusForbidden:
			return nil, fmt.Errorf("HTTP %d: %s", response.StatusCode, deniedAdvice)
		default:
			return nil, fmt.Errorf("HTTP %d from the server", response.StatusCode)
		}
	}
}
