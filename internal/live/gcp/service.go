// Package gcp makes read-only calls to Google's REST APIs: credentials, endpoints, retries,
// paging, and the limit on requests in flight.
package gcp

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	"driftscan/internal/types/catalog"
)

// The services that driftscan calls for its own needs. Those that list resources are in the types' definitions.
var (
	ResourceManager = catalog.API{
		Name:             "cloudresourcemanager.googleapis.com",
		EndpointVariable: "GOOGLE_RESOURCE_MANAGER_CUSTOM_ENDPOINT",
		Endpoint:         "https://cloudresourcemanager.googleapis.com/v1/",
	}
	ResourceManagerV3 = catalog.API{
		Name:             "cloudresourcemanager.googleapis.com",
		EndpointVariable: "GOOGLE_RESOURCE_MANAGER_V3_CUSTOM_ENDPOINT",
		Endpoint:         "https://cloudresourcemanager.googleapis.com/v3/",
	}
	CloudAsset = catalog.API{
		Name:              "cloudasset.googleapis.com",
		EndpointVariable:  "GOOGLE_CLOUD_ASSET_CUSTOM_ENDPOINT",
		Endpoint:          "https://cloudasset.googleapis.com/v1/",
		NeedsQuotaProject: true,
		CallsPerMinute:    100,
	}
	Logging = catalog.API{
		Name:             "logging.googleapis.com",
		EndpointVariable: "GOOGLE_LOGGING_CUSTOM_ENDPOINT",
		Endpoint:         "https://logging.googleapis.com/v2/",
	}
	Storage = catalog.API{
		Name:             "storage.googleapis.com",
		EndpointVariable: "GOOGLE_STORAGE_CUSTOM_ENDPOINT",
		Endpoint:         "https://storage.googleapis.com/storage/v1/",
	}
	iamCredentials = catalog.API{
		Name:             "iamcredentials.googleapis.com",
		EndpointVariable: "GOOGLE_IAM_CREDENTIALS_CUSTOM_ENDPOINT",
		Endpoint:         "https://iamcredentials.googleapis.com/v1/",
	}
)

// What a listing of Cloud Asset Inventory needs.
const (
	ListResourcesPermission = "cloudasset.assets.listResource"
	ListPoliciesPermission  = "cloudasset.assets.listIamPolicy"
)

// baseURL returns an API's address, which ends in a slash. Only Cloud Storage looks at backend.
func baseURL(api catalog.API, env Env, backend *Backend, location string) (string, error) {
	endpoint, setting := cmp.Or(env(api.EndpointVariable), api.Endpoint), api.EndpointVariable
	if api.Name == Storage.Name && backend != nil && backend.Endpoint != "" {
		endpoint, setting = backend.Endpoint, "storage_custom_endpoint"
	}
	endpoint = strings.TrimSuffix(strings.ReplaceAll(endpoint, "{{location}}", location), "/")
	if api.Name == Storage.Name {
		endpoint = strings.TrimSuffix(endpoint, "/b") // the gcs backend documents it as ending in /storage/v1/b
	}
	parsed, err := url.Parse(endpoint)
	if err != nil || parsed.Host == "" || !Private(parsed) || strings.ContainsAny(endpoint, "@?#") {
		const advice = "%s must be an https address like %s, or http on loopback, with no password or query"
		return "", fmt.Errorf(advice, setting, api.Endpoint)
	}
	return endpoint + "/", nil
}

// Private reports whether a request to the address is safe from eavesdroppers.
func Private(address *url.URL) bool {
	loopback := address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
	staysOnThisMachine := address.Scheme == "http" && loopback
	return address.Scheme == "https" || staysOnThisMachine
}
