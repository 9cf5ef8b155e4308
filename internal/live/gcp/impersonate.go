package gcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"
)

// impersonation trades the caller's token for a service account's. Google's library for this one
// request would link gRPC and OpenTelemetry, and has no setting for the endpoint.
type impersonation struct {
	client    *http.Client
	endpoint  string
	caller    oauth2.TokenSource
	account   string
	delegates []string
}

// Token implements oauth2.TokenSource.
func (i impersonation) Token() (*oauth2.Token, error) {
	request, err := i.newRequest()
	if err != nil {
		return nil, err
	}
	response, err := i.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("impersonating %s: %w", i.account, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		call := Call{Service: iamCredentials, Permission: "iam.serviceAccounts.getAccessToken"}
		return nil, fmt.Errorf("impersonating %s: %w", i.account, newRefusal(call, request.Header, response))
	}
	var granted struct {
		AccessToken string    `json:"accessToken"`
		ExpireTime  time.Time `json:"expireTime"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxCredentialSize)).Decode(&granted)
	if err != nil || granted.AccessToken == "" {
		return nil, fmt.Errorf("impersonating %s: %w", i.account, errForeignAnswer)
	}
	return &oauth2.Token{AccessToken: granted.AccessToken, Expiry: granted.ExpireTime}, nil
}

func (i impersonation) newRequest() (*http.Request, error) {
	const accounts = "projects/-/serviceAccounts/"
	token, err := i.caller.Token()
	if err != nil {
		return nil, err
	}
	wanted := map[string][]string{"scope": scopes}
	for _, delegate := range i.delegates {
		wanted["delegates"] = append(wanted["delegates"], accounts+delegate)
	}
	body, err := json.Marshal(wanted)
	if err != nil {
		return nil, err
	}
	address := i.endpoint + accounts + url.PathEscape(i.account) + ":generateAccessToken"
	request, err := http.NewRequest(http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	token.SetAuthHeader(request)
	return request, nil
}
