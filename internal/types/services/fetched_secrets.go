package services

import (
	"slices"

	"driftscan/internal/base/value"
)

// FetchesSecret reports whether the provider reads a type by fetching a secret's payload.
func FetchesSecret(resourceType string) bool {
	return slices.Contains([]string{
		"google_apigee_developer_app",
		"google_apikeys_key",
		"google_iap_client",
		"google_secret_manager_regional_secret_version",
		"google_secret_manager_secret_version",
	}, resourceType)
}

// HasSecretOn reports whether one resource, of a type that need have no secret, has one that the provider fetches.
// It takes the attributes of a state, or the API's object.
func HasSecretOn(resourceType string, attributes value.Value) bool {
	hasAuth := attributes.Get("auth_enabled").True() || attributes.Get("authEnabled").True()
	return resourceType == "google_redis_instance" && hasAuth
}
