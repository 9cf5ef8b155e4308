package gcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/googleapis/gax-go/v2/apierror"
	"google.golang.org/api/googleapi"
)

// Refusal is an answer other than success.
type Refusal struct {
	Status  int
	Message string // Google's
	// Consumer is the project that the call was counted against, which may not be the one it was about.
	Consumer string

	reasons      []string
	call         Call
	quotaProject string // that was sent, if any
	identity     string // that made the call, if known
}

// Some of Google's errors have no reason code of their own, and only their wording tells them apart.
var (
	consumerInMessage = regexp.MustCompile(`has not been used in project (\S+) `)
	bigQueryIsOff     = regexp.MustCompile(`^The project (\S+) has not enabled BigQuery`)
	deletedProject    = regexp.MustCompile(`(?i)\bproject\b.* (has been deleted|(scheduled|marked) for deletion)`)
	unknownProject    = regexp.MustCompile(`(?i)\bproject\b.* not found (or deleted|and cannot be used)`)
	closedBilling     = regexp.MustCompile(`(?i)billing account .* is (disabled|closed)`)
	closedLocation    = regexp.MustCompile(
		`(?i)\b(location|region)\b.*\b(not found|not supported|unsupported|invalid|not available)|` +
			`\b(invalid|unsupported|unknown) (location|region)\b|permission denied on 'locations/`)
)

// newRefusal reads an answer that is not the one expected.
func newRefusal(call Call, sent http.Header, response *http.Response) *Refusal {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorSize)) // the status is enough without it
	refused := new(googleapi.Error)
	errors.As(googleapi.CheckResponseWithBody(response, body), &refused)
	refused.Code = response.StatusCode // a body may claim another
	return refusalOf(call, sent, refused)
}

func refusalOf(call Call, sent http.Header, refused *googleapi.Error) *Refusal {
	refusal := &Refusal{Status: refused.Code, Message: refused.Message, call: call, quotaProject: sent.Get(quotaHeader)}
	if call.Service.Name == Storage.Name && !json.Valid([]byte(refused.Body)) {
		refusal.Message = plainText(refused.Body)
	}
	token := strings.TrimPrefix(sent.Get("Authorization"), "Bearer ")
	if len(token) >= shortestToken {
		refusal.Message = strings.ReplaceAll(refusal.Message, token, "...") // a proxy may echo the request
	}
	for _, legacy := range refused.Errors {
		refusal.reasons = append(refusal.reasons, legacy.Reason)
	}
	if detailed, ok := apierror.ParseError(refused, false); ok {
		refusal.reasons = append(refusal.reasons, detailed.Reason())
		refusal.Consumer = strings.TrimPrefix(detailed.Metadata()["consumer"], "projects/")
	}
	for _, wording := range []*regexp.Regexp{consumerInMessage, bigQueryIsOff} {
		match := wording.FindStringSubmatch(refusal.Message)
		if match != nil {
			refusal.Consumer = cmp.Or(refusal.Consumer, match[1])
		}
	}
	return refusal
}

// shortestToken keeps a placeholder such as "x" from being cut out of every word.
const shortestToken = 8

// plainText returns the sentence that Cloud Storage refuses a download with, or "" for a web page.
func plainText(body string) string {
	const longest = 1000
	text := strings.Join(strings.Fields(body), " ")
	if len(text) > longest || strings.HasPrefix(text, "<") || !utf8.ValidString(text) {
		return ""
	}
	return html.UnescapeString(text)
}

func (r *Refusal) because(reasons ...string) bool {
	return slices.ContainsFunc(r.reasons, func(reason string) bool { return slices.Contains(reasons, reason) })
}

// Disabled reports whether the API is switched off in the Consumer project.
// Client.ConfirmDisabled says whether that is the scanned one.
func (r *Refusal) Disabled() bool {
	isOff := r.because("SERVICE_DISABLED", "accessNotConfigured") || bigQueryIsOff.MatchString(r.Message)
	// Older APIs give the same reason for a project that is gone.
	return isOff && !r.projectDeleted() && !r.projectUnknown()
}

func (r *Refusal) projectDeleted() bool {
	return r.because("PROJECT_DELETED") || deletedProject.MatchString(r.Message)
}

func (r *Refusal) projectUnknown() bool {
	return r.because("CONSUMER_INVALID") || unknownProject.MatchString(r.Message)
}

// lacksQuotaProject reports whether the call fell back on a project that all users of gcloud share.
func (r *Refusal) lacksQuotaProject() bool {
	return r.Consumer == "764086051850" || r.Consumer == "32555940559" ||
		strings.Contains(r.Message, "requires a quota project")
}

// RateLimited reports whether the call came too soon. Compute says so with a 403.
func (r *Refusal) RateLimited() bool {
	if r.Status != http.StatusForbidden {
		return r.Status == http.StatusTooManyRequests
	}
	saysSoInWords := strings.Contains(r.Message, "Quota exceeded") && strings.Contains(r.Message, "per minute")
	return r.because("rateLimitExceeded", "userRateLimitExceeded") ||
		r.because("RATE_LIMIT_EXCEEDED", "CONCURRENT_OPERATIONS_QUOTA_EXCEEDED") ||
		saysSoInWords
}

// Denied reports whether the caller may not make the call, however long it waits.
func (r *Refusal) Denied() bool { return r.Status == http.StatusForbidden && !r.RateLimited() }

// LacksPermission reports whether the call was denied for no other reason than the caller's roles.
func (r *Refusal) LacksPermission() bool {
	isOfProject := r.Disabled() || r.projectDeleted() || r.projectUnknown() || r.lacksQuotaProject()
	isOfSetup := r.because("USER_PROJECT_DENIED", "BILLING_DISABLED", "ACCESS_TOKEN_SCOPE_INSUFFICIENT",
		"SECURITY_POLICY_VIOLATED", "vpcServiceControls")
	return r.Denied() && r.Message != "" && !isOfProject && !isOfSetup
}

// NoSuchLocation reports whether the call's location does not offer the service.
func (r *Refusal) NoSuchLocation() bool {
	if r.projectDeleted() || r.projectUnknown() {
		return false
	}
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
	remedy := r.remedy()
	if remedy != "" {
		text += ". " + remedy
	}
	if r.Denied() && !r.Disabled() && r.identity != "" {
		text += ". It was called as " + r.identity
	}
	return text
}

func (r *Refusal) remedy() string {
	consumer := cmp.Or(r.Consumer, r.call.Project, "QUOTA_PROJECT")
	switch {
	case r.projectDeleted():
		return "The project is deleted: leave it out, or run `gcloud projects undelete " + consumer + "`"
	case r.because("USER_PROJECT_DENIED"):
		return "Grant serviceusage.services.use on the quota project " + cmp.Or(r.quotaProject, consumer)
	case r.projectUnknown():
		return "The project is deleted or misspelled: check it with `gcloud projects describe " + consumer + "`"
	case r.because("CONSUMER_SUSPENDED"):
		return "Google has suspended project " + consumer
	case r.Disabled() && r.lacksQuotaProject():
		return "Set GOOGLE_CLOUD_QUOTA_PROJECT to a project that has " + r.call.Service.Name + " enabled"
	case r.Disabled():
		return fmt.Sprintf("Run `gcloud services enable %s --project %s`", r.call.Service.Name, consumer)
	case r.RateLimited():
		return "Lower --concurrency, or raise the quota of project " + cmp.Or(r.Consumer, r.quotaProject, consumer)
	case r.because("BILLING_DISABLED"):
		return "Run `gcloud billing projects link " + consumer + "`"
	case r.because("accountDisabled") || closedBilling.MatchString(r.Message):
		return "Link the project that owns it to an open billing account"
	case strings.Contains(r.Message, "customer-supplied encryption key"):
		return "Set GOOGLE_ENCRYPTION_KEY to the object's key"
	case r.because("SECURITY_POLICY_VIOLATED", "vpcServiceControls"),
		strings.Contains(r.Message, "vpcServiceControls"):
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
