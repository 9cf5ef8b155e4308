package backend

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"driftscan/internal/gcp"
	"driftscan/internal/retry"
)

// httpClient retries and logs. It has no Google credentials, so none can reach a state's address.
func (l *Loader) httpClient(transport *http.Transport, redirect func(*http.Request, []*http.Request) error) *http.Client {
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
		request.Header.Del("Authorization")
	}
	return nil
}

func (l *Loader) httpState(address string, env gcp.Env) ([]place, error) {
	request, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("it is not a valid address")
	}
	if user := env("TF_HTTP_USERNAME"); user != "" && request.URL.User == nil {
		request.SetBasicAuth(user, env("TF_HTTP_PASSWORD"))
	}
	transport := gcp.NewTransport(1)
	if transport.TLSClientConfig, err = clientTLS(env); err != nil {
		return nil, err
	}
	client := l.httpClient(transport, redirectWithoutCredentials)
	return []place{{
		name: withoutCredentials(address), key: address,
		read: func(ctx context.Context, use func(io.Reader) error) error {
			return download(client, request.Clone(ctx), "set TF_HTTP_USERNAME and TF_HTTP_PASSWORD", use)
		},
	}}, nil
}

func clientTLS(env gcp.Env) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if authority := env("TF_HTTP_CLIENT_CA_CERTIFICATE_PEM"); authority != "" {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM([]byte(authority)) {
			return nil, errors.New("TF_HTTP_CLIENT_CA_CERTIFICATE_PEM holds no certificate")
		}
	}
	if certificate := env("TF_HTTP_CLIENT_CERTIFICATE_PEM"); certificate != "" {
		pair, err := tls.X509KeyPair([]byte(certificate), []byte(env("TF_HTTP_CLIENT_PRIVATE_KEY_PEM")))
		if err != nil {
			return nil, fmt.Errorf("TF_HTTP_CLIENT_CERTIFICATE_PEM and TF_HTTP_CLIENT_PRIVATE_KEY_PEM: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// download never quotes the address, which may be signed, nor the answer.
func download(client *http.Client, request *http.Request, signInAdvice string, use func(io.Reader) error) error {
	return retry.Download(request.Context(), use, func() (io.ReadCloser, error) {
		response, err := client.Do(request)
		if failure, ok := errors.AsType[*url.Error](err); ok {
			return nil, failure.Err
		}
		if response.StatusCode == http.StatusOK {
			return response.Body, nil
		}
		_ = response.Body.Close()
		switch response.StatusCode {
		case http.StatusNoContent, http.StatusNotFound:
			return nil, fmt.Errorf("HTTP %d: there is no state at this address", response.StatusCode)
		case http.StatusUnauthorized, http.StatusForbidden:
			return nil, fmt.Errorf("HTTP %d: %s", response.StatusCode, signInAdvice)
		default:
			return nil, fmt.Errorf("HTTP %d from the server", response.StatusCode)
		}
	})
}
