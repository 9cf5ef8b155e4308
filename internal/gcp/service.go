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
	// variable is X in the provider's GOOGLE_X_CUSTOM_ENDPOINT.
	variable string
	endpoint string
}

// The services that driftscan calls.
var (
	Compute           = Service{"compute.googleapis.com", "COMPUTE", "https://compute.googleapis.com/compute/v1/"}
	Container         = Service{"container.googleapis.com", "CONTAINER", "https://container.googleapis.com/v1/"}
	Functions         = Service{"cloudfunctions.googleapis.com", "CLOUD_FUNCTIONS", "https://cloudfunctions.googleapis.com/v1/"}
	Functions2        = Service{"cloudfunctions.googleapis.com", "CLOUDFUNCTIONS2", "https://cloudfunctions.googleapis.com/v2/"}
	MultiCloud        = Service{"gkemulticloud.googleapis.com", "CONTAINER_ATTACHED", "https://{{location}}-gkemulticloud.googleapis.com/v1/"}
	ResourceManager   = Service{"cloudresourcemanager.googleapis.com", "RESOURCE_MANAGER", "https://cloudresourcemanager.googleapis.com/v1/"}
	ResourceManagerV3 = Service{"cloudresourcemanager.googleapis.com", "RESOURCE_MANAGER_V3", "https://cloudresourcemanager.googleapis.com/v3/"}
	CloudAsset        = Service{"cloudasset.googleapis.com", "CLOUD_ASSET", "https://cloudasset.googleapis.com/v1/"}
	Logging           = Service{"logging.googleapis.com", "LOGGING", "https://logging.googleapis.com/v2/"}
	Storage           = Service{"storage.googleapis.com", "STORAGE", "https://storage.googleapis.com/storage/v1/"}
	iamCredentials    = Service{"iamcredentials.googleapis.com", "IAM_CREDENTIALS", "https://iamcredentials.googleapis.com/v1/"}
)

// Env looks up environment variables, like os.Getenv.
type Env func(name string) string

// First returns the first of the variables that is set, and its name.
func (env Env) First(names ...string) (setting, name string) {
	for _, name := range names {
		if setting := env(name); setting != "" {
			return setting, name
		}
	}
	return "", ""
}

// Project returns the provider's default project, or "".
func (env Env) Project() string {
	project, _ := env.First("GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT")
	return project
}

// base returns the service's address, which ends in a slash.
func (s Service) base(env Env, location string) (string, error) {
	variable := "GOOGLE_" + s.variable + "_CUSTOM_ENDPOINT"
	base := strings.ReplaceAll(cmp.Or(env(variable), s.endpoint), "{{location}}", location)
	parsed, err := url.Parse(base)
	if err != nil || parsed.Host == "" || !Private(parsed) {
		return "", fmt.Errorf("%s must be an https address like %s, or http on loopback", variable, s.endpoint)
	}
	return strings.TrimSuffix(base, "/") + "/", nil
}

// Private reports whether a request to the address is safe from eavesdroppers.
func Private(address *url.URL) bool {
	loopback := address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
	return address.Scheme == "https" || address.Scheme == "http" && loopback
}
