package services

import "slices"

// FetchesSecret reports whether the provider reads a type by fetching a secret's payload.
func FetchesSecret(resourceType string) bool {
	return slices.Contains([]string{
		"google_secret_manager_secret_version",
		"google_secret_manager_regional_secret_version",
	}, resourceType)
}
