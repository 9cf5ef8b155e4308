// Package gcp makes read-only calls to Google's REST APIs: credentials, endpoints, retries,
// paging, and the limit on requests in flight.
package gcp

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"
)

// Service is one version of one API.
type Service struct {
	// Name is what `gcloud services enable` takes.
	Name string
	// EndpointVariable is the provider's variable for another endpoint, such as GOOGLE_DNS_CUSTOM_ENDPOINT.
	EndpointVariable string
	// Endpoint is the default address. In it, {{location}} stands for the call's location.
	Endpoint string
	// NeedsQuotaProject marks an API that refuses a person's sign-in without one.
	// Only such an API is sent the quota_project_id of a credential file.
	NeedsQuotaProject bool
	// BillsResourceProject marks an API that is documented to count every call against the project
	// that the call is about, whoever calls. Leave it false when in doubt.
	BillsResourceProject bool
	// CallsPerMinute is a quota so low that calls are spaced to stay within it. Zero is none.
	CallsPerMinute int
}

// The services that driftscan calls for its own needs. Those that list resources are in the types' definitions.
var (
	ResourceManager = Service{
		Name:             "cloudresourcemanager.googleapis.com",
		EndpointVariable: "GOOGLE_RESOURCE_MANAGER_CUSTOM_ENDPOINT",
		Endpoint:         "https://cloudresourcemanager.googleapis.com/v1/",
	}
	ResourceManagerV3 = Service{
		Name:             "cloudresourcemanager.googleapis.com",
		EndpointVariable: "GOOGLE_RESOURCE_MANAGER_V3_CUSTOM_ENDPOINT",
		Endpoint:         "https://cloudresourcemanager.googleapis.com/v3/",
	}
	CloudAsset = Service{
		Name:              "cloudasset.googleapis.com",
		EndpointVariable:  "GOOGLE_CLOUD_ASSET_CUSTOM_ENDPOINT",
		Endpoint:          "https://cloudasset.googleapis.com/v1/",
		NeedsQuotaProject: true,
		CallsPerMinute:    100,
	}
	Logging = Service{
		Name:             "logging.googleapis.com",
		EndpointVariable: "GOOGLE_LOGGING_CUSTOM_ENDPOINT",
		Endpoint:         "https://logging.googleapis.com/v2/",
	}
	Storage = Service{
		Name:             "storage.googleapis.com",
		EndpointVariable: "GOOGLE_STORAGE_CUSTOM_ENDPOINT",
		Endpoint:         "https://storage.googleapis.com/storage/v1/",
	}
	iamCredentials = Service{
		Name:             "iamcredentials.googleapis.com",
		EndpointVariable: "GOOGLE_IAM_CREDENTIALS_CUSTOM_ENDPOINT",
		Endpoint:         "https://iamcredentials.googleapis.com/v1/",
	}
)

// base returns the service's address, which ends in a slash. Only Cloud Storage looks at backend.
func (s Service) base(env Env, backend *Backend, location string) (string, error) {
	endpoint, setting := cmp.Or(env(s.EndpointVariable), s.Endpoint), s.EndpointVariable
	if s.Name == Storage.Name && backend != nil && backend.Endpoint != "" {
		endpoint, setting = backend.Endpoint, "storage_custom_endpoint"
	}
	endpoint = strings.TrimSuffix(strings.ReplaceAll(endpoint, "{{location}}", location), "/")
	if s.Name == Storage.Name {
		endpoint = strings.TrimSuffix(endpoint, "/b") // the gcs backend documents it as ending in /storage/v1/b
	}
	parsed, err := url.Parse(endpoint)
	if err != nil || parsed.Host == "" || !Private(parsed) || strings.ContainsAny(endpoint, "@?#") {
		const advice = "%s must be an https address like %s, or http on loopback, with no password or query"
		return "", fmt.Errorf(advice, setting, s.Endpoint)
	}
	return endpoint + "/", nil
}

// Private reports whether a request to the address is safe from eavesdroppers.
func Private(address *url.URL) bool {
	loopback := address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
	staysOnThisMachine := address.Scheme == "http" && loopback
	return address.Scheme == "https" || staysOnThisMachine
}
