package gcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/iamcredentials/v1"
	"google.golang.org/api/option"
)

// impersonation trades the caller's token for a service account's.
// Google's impersonate package would do that too, but it has no setting for the endpoint.
type impersonation struct {
	client    *http.Client
	endpoint  string
	caller    oauth2.TokenSource
	account   string
	delegates []string
}

// Token implements oauth2.TokenSource.
func (i impersonation) Token() (*oauth2.Token, error) {
	own, err := i.caller.Token()
	if err != nil {
		return nil, err
	}
	token, err := i.trade(own)
	if err != nil {
		return nil, fmt.Errorf("impersonating %s: %w", i.account, err)
	}
	return token, nil
}

func (i impersonation) trade(own *oauth2.Token) (*oauth2.Token, error) {
	client := *i.client
	client.Transport = versionInEndpoint{client.Transport}
	service, err := iamcredentials.NewService(context.Background(),
		option.WithHTTPClient(&client),
		option.WithEndpoint(i.endpoint),
		option.WithLogger(slog.New(slog.DiscardHandler))) // an environment variable would have it log both tokens
	if err != nil {
		return nil, err
	}
	const accounts = "projects/-/serviceAccounts/"
	wanted := &iamcredentials.GenerateAccessTokenRequest{Scope: scopes}
	for _, delegate := range i.delegates {
		wanted.Delegates = append(wanted.Delegates, accounts+delegate)
	}
	request := service.Projects.ServiceAccounts.GenerateAccessToken(accounts+i.account, wanted)
	request.Header().Set("Authorization", "Bearer "+own.AccessToken)
	granted, err := request.Do()
	if refused, ok := errors.AsType[*googleapi.Error](err); ok {
		call := Call{Service: iamCredentials, Permission: "iam.serviceAccounts.getAccessToken"}
		return nil, refusalOf(call, request.Header(), refused)
	}
	if _, wasNotAnswered := errors.AsType[*url.Error](err); wasNotAnswered {
		return nil, err
	}
	if err != nil || granted == nil || granted.AccessToken == "" {
		return nil, errForeignAnswer
	}
	expiry, _ := time.Parse(time.RFC3339, granted.ExpireTime) // without one, it serves until it is refused
	return &oauth2.Token{AccessToken: granted.AccessToken, Expiry: expiry}, nil
}

// versionInEndpoint takes out the version that Google's client adds, since the provider's endpoints end in their own.
type versionInEndpoint struct{ http.RoundTripper }

func (t versionInEndpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Path = strings.Replace(request.URL.Path, "/v1/projects/-/", "/projects/-/", 1)
	return t.RoundTripper.RoundTrip(request)
}
