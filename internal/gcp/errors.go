package gcp

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/api/googleapi"

	"driftscan/internal/value"
)

// Refusal is an answer other than success.
type Refusal struct {
	Status  int
	Message string // Google's
	// Consumer is the project that the call was counted against, which may not be the one it was about.
	Consumer string

	reasons []string
	call    Call
}

var consumerInMessage = regexp.MustCompile(`has not been used in project (\S+) `)

func newRefusal(call Call, response *http.Response, body []byte) *Refusal {
	refusal := &Refusal{Status: response.StatusCode, call: call}
	if decoded, ok := errors.AsType[*googleapi.Error](googleapi.CheckResponseWithBody(response, body)); ok {
		refusal.Message = decoded.Message
		for _, legacy := range decoded.Errors {
			refusal.reasons = append(refusal.reasons, legacy.Reason)
		}
	}
	parsed, _ := value.Parse(body) // a proxy's web page has no details
	for _, detail := range parsed.At("error.details").Items() {
		if strings.HasSuffix(detail.Get("@type").Text(), "google.rpc.ErrorInfo") {
			refusal.reasons = append(refusal.reasons, detail.Get("reason").Text())
			refusal.Consumer = strings.TrimPrefix(detail.At("metadata.consumer").Text(), "projects/")
		}
	}
	if match := consumerInMessage.FindStringSubmatch(refusal.Message); match != nil {
		refusal.Consumer = cmp.Or(refusal.Consumer, match[1])
	}
	return refusal
}

func (r *Refusal) because(reasons ...string) bool {
	return slices.ContainsFunc(r.reasons, func(reason string) bool { return slices.Contains(reasons, reason) })
}

// Disabled reports whether the API is switched off in the Consumer project.
func (r *Refusal) Disabled() bool { return r.because("SERVICE_DISABLED", "accessNotConfigured") }

// RateLimited reports whether the call came too soon. Compute says so with a 403.
func (r *Refusal) RateLimited() bool {
	return r.Status == http.StatusTooManyRequests || r.Status == http.StatusForbidden &&
		(r.because("rateLimitExceeded", "userRateLimitExceeded", "RATE_LIMIT_EXCEEDED", "CONCURRENT_OPERATIONS_QUOTA_EXCEEDED") ||
			strings.Contains(r.Message, "Quota exceeded") && strings.Contains(r.Message, "per minute"))
}

// Denied reports whether the caller may not make the call, however long it waits.
func (r *Refusal) Denied() bool { return r.Status == http.StatusForbidden && !r.RateLimited() }

var closedLocation = regexp.MustCompile(`(?i)\b(location|region)\b.*\b(not found|not supported|unsupported|invalid|not available)|` +
	`\b(invalid|unsupported|unknown) (location|region)\b|permission denied on 'locations/`)

// NoSuchLocation reports whether the call's location does not offer the service.
func (r *Refusal) NoSuchLocation() bool {
	switch r.Status {
	case http.StatusNotFound, http.StatusNotImplemented:
		return true
	case http.StatusBadRequest, http.StatusForbidden:
		return r.because("LOCATION_POLICY_VIOLATED") || closedLocation.MatchString(r.Message)
	default:
		return false
	}
}

func (r *Refusal) Error() string {
	text := fmt.Sprintf("HTTP %d", r.Status)
	if r.Message != "" {
		text += ": " + strings.TrimSuffix(r.Message, ".")
	}
	if remedy := r.remedy(); remedy != "" {
		text += ". " + remedy
	}
	return text
}

func (r *Refusal) remedy() string {
	consumer := cmp.Or(r.Consumer, r.call.Project, "QUOTA_PROJECT")
	switch {
	case r.Disabled():
		return fmt.Sprintf("Run `gcloud services enable %s --project %s`", r.call.Service.Name, consumer)
	case r.RateLimited():
		return "Lower --concurrency, or raise the quota of project " + consumer
	case r.because("BILLING_DISABLED"):
		return "Run `gcloud billing projects link " + consumer + "`"
	case r.because("USER_PROJECT_DENIED"):
		return "Grant serviceusage.services.use on the quota project " + consumer
	case r.because("SECURITY_POLICY_VIOLATED", "vpcServiceControls"):
		return "Run from inside the VPC Service Controls perimeter, or add an ingress rule"
	case r.Status == http.StatusForbidden && r.call.Permission != "":
		return "The caller needs " + r.call.Permission
	case r.Status == http.StatusNotFound && r.call.Project != "":
		return "Check the project with `gcloud projects describe " + r.call.Project + "`"
	case r.Status >= http.StatusInternalServerError:
		return "Try again later"
	case r.Status >= http.StatusMultipleChoices && r.Status < http.StatusBadRequest:
		return "Redirects are not followed: check the proxy and endpoint settings"
	default:
		return ""
	}
}
