package gcp

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"driftscan/internal/base/value"
)

var errForeignAnswer = errors.New(
	"the answer is not the API's JSON: check for a proxy or sign-in page, and the endpoint settings")

var (
	// googleFields accompany Google's lists, and are unlikely in anyone else's answer.
	googleFields = []string{
		"selfLink", "etag", "nextPageToken", "readTime", "prefixes", "totalSize", "auditConfigs",
		"unreachable", "unreachables", "unreachableLocations", "missingZones", "failedLocations",
	}
	// commonFields accompany Google's lists too, but prove nothing.
	commonFields = []string{"kind", "id", "warning", "warnings", "version", "header"}
	// complaintFields are how proxies and gateways say that something went wrong.
	complaintFields = []string{
		"message", "msg", "error", "errors", "error_description", "errorcode", "errormessage", "fault",
		"code", "status", "statuscode", "reason", "detail", "details", "title", "success",
	}
)

// isAPIAnswer tells Google's answer from the JSON of a proxy or a gateway, which would pass for an
// empty list. field is what a true answer holds unless it is empty, or "" if that is not known.
func isAPIAnswer(answer value.Value, field string) bool {
	if answer.Kind() != value.Object || answer.Get("error").Exists() {
		return false
	}
	var fromGoogle, complains, hasOtherFields bool
	for _, member := range answer.Members() {
		isCollection := member.Value.Kind() == value.List || member.Value.Kind() == value.Object
		switch {
		case field != "" && member.Name == field:
			return true
		case member.Name == "items" && isCollection:
			return true
		case slices.Contains(googleFields, member.Name):
			fromGoogle = true
		case member.Name == "kind" && strings.Contains(member.Value.Text(), "#"): // as in compute#routerList
			fromGoogle = true
		case slices.Contains(commonFields, member.Name):
		case slices.Contains(complaintFields, strings.ToLower(member.Name)):
			complains = true
		default:
			hasOtherFields = true
		}
	}
	if field == "" { // a resource may have a status or a title, but has more than that
		return !complains || fromGoogle || hasOtherFields
	}
	// Google adds fields over time, so one that we do not know is fine beside one that we do.
	isFamiliar := fromGoogle || !hasOtherFields
	return !complains && isFamiliar
}

// IsForeign reports whether an answer that passes for a resource, or for its absence, is not Google's.
func IsForeign(status int, body []byte) bool {
	answer, _ := value.Parse(body) // what is no JSON is absent
	switch {
	case status == http.StatusNotFound, status == http.StatusGone:
		return answer.At("error.message").Text() == "" || !answer.At("error.code").IsSet()
	case status < http.StatusMultipleChoices:
		return !isAPIAnswer(answer, "")
	default:
		return false
	}
}
