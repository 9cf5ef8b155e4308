package backend

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"driftscan/internal/base/redact"
	"driftscan/internal/live/gcp"
	"driftscan/internal/live/retry"
)

type httpSettings struct {
	username, password string
	headers            http.Header
	// These three are in PEM.
	authority, certificate, privateKey string
}

func readHTTPSettings(args arguments) httpSettings {
	args.skip("update_method", "lock_address", "lock_method", "unlock_address", "unlock_method",
		"retry_max", "retry_wait_min", "retry_wait_max")
	settings := httpSettings{
		username:    args.text("username", "TF_HTTP_USERNAME"),
		password:    args.text("password", "TF_HTTP_PASSWORD"),
		headers:     http.Header{},
		authority:   args.text("client_ca_certificate_pem", "TF_HTTP_CLIENT_CA_CERTIFICATE_PEM"),
		certificate: args.text("client_certificate_pem", "TF_HTTP_CLIENT_CERTIFICATE_PEM"),
		privateKey:  args.text("client_private_key_pem", "TF_HTTP_CLIENT_PRIVATE_KEY_PEM"),
	}
	for _, header := range args.get("headers").Members() {
		settings.headers.Set(header.Name, header.Value.Text())
	}
	return settings
}

func (l *Loader) httpState(address string, settings httpSettings) (place, error) {
	request, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil || passwordRunsOn(request) {
		return place{}, errors.New("it is not a valid address: percent-encode any password in it")
	}
	request.Header = settings.headers
	if settings.username != "" && request.URL.User == nil {
		request.SetBasicAuth(settings.username, settings.password)
	}
	transport := gcp.NewTransport(1)
	transport.TLSClientConfig, err = settings.tls()
	if err != nil {
		return place{}, err
	}
	client := l.httpClient(transport, redirectWithoutCredentials)
	read := func(ctx context.Context, use func(io.Reader) error) error {
		if request.URL.User == nil && redact.HasUser(address) { // host:1/a@b may be a user and a password after all
			ctx = retry.WithSignedPath(ctx)
		}
		const denied, absent = "set TF_HTTP_USERNAME and TF_HTTP_PASSWORD", "there is no state at this address"
		return download(ctx, plainRequest(client, request.Clone(ctx), denied, absent), use)
	}
	return place{name: shown(address), key: address, read: read}, nil
}

// passwordRunsOn reports whether part of a password was taken for the host, which errors and logs name.
func passwordRunsOn(request *http.Request) bool {
	address := request.URL
	runsIntoPath := address.User != nil && strings.Contains(address.RequestURI(), "@")
	return strings.Contains(address.Fragment, "@") || runsIntoPath
}

func (s httpSettings) tls() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if s.authority != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(s.authority)) {
			return nil, errors.New("TF_HTTP_CLIENT_CA_CERTIFICATE_PEM holds no certificate")
		}
	}
	if s.certificate != "" {
		pair, err := tls.X509KeyPair([]byte(s.certificate), []byte(s.privateKey))
		if err != nil {
			return nil, fmt.Errorf("TF_HTTP_CLIENT_CERTIFICATE_PEM and TF_HTTP_CLIENT_PRIVATE_KEY_PEM: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
