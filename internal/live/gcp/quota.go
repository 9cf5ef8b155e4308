package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
)

const quotaHeader = "X-Goog-User-Project"

// quotaSettings say which project a call is counted against. Naming one takes the right to use it,
// and the API must be enabled there, so none is named that the provider would not name.
type quotaSettings struct {
	// chosen is sent with every call.
	chosen string
	// resourceProject sends the project that each call is about.
	resourceProject bool
	// fromKey is the credential file's. The provider never sends it, but some APIs need one.
	fromKey string
}

func readQuotaSettings(env Env, key value.Value) (quotaSettings, error) {
	override, err := strconv.ParseBool(cmp.Or(env("USER_PROJECT_OVERRIDE"), "false"))
	if err != nil {
		return quotaSettings{}, errors.New("USER_PROJECT_OVERRIDE must be true or false")
	}
	settings := quotaSettings{
		chosen:          env("GOOGLE_CLOUD_QUOTA_PROJECT"),
		resourceProject: override,
		fromKey:         key.Get("quota_project_id").Text(),
	}
	if override {
		settings.chosen = cmp.Or(env("GOOGLE_BILLING_PROJECT"), settings.chosen)
	}
	return settings, nil
}

// projectFor returns the quota project to send with a call, or "".
func (q quotaSettings) projectFor(call Call) string {
	switch {
	case call.billTo != "":
		return call.billTo
	case q.chosen != "":
		return q.chosen
	case q.resourceProject && call.Project != "":
		return call.Project
	case call.Service.NeedsQuotaProject:
		return q.fromKey
	default:
		return ""
	}
}

// ConfirmDisabled returns nil if a refusal proves that its API is off in the project that the call
// was about, which then holds none of the API's resources. Otherwise it returns the error to report.
//
// Google names the project that a call was counted against, often by number. That may be the
// caller's project or a quota project, which says nothing about the scanned one.
func (c *Client) ConfirmDisabled(ctx context.Context, refusal *Refusal) error {
	call := refusal.call
	if !refusal.Disabled() || call.Project == "" {
		return refusal
	}
	if refusal.Consumer == call.Project {
		return nil
	}
	project, err := c.Project(ctx, call.Project)
	switch {
	case errors.Is(err, ErrProjectDeleted):
		return err
	case err == nil && slices.Contains([]string{project.Number, project.ID}, refusal.Consumer):
		return nil
	case err == nil:
		return fmt.Errorf("%w. That is the quota project, not the scanned one", refusal)
	case c.countedAgainstOwnProject(ctx, refusal, err):
		return nil
	default:
		return fmt.Errorf("%w. Whether that is this project could not be looked up: %w", refusal, err)
	}
}

// countedAgainstOwnProject decides without the project's number, whose lookup failed with lookupErr.
func (c *Client) countedAgainstOwnProject(ctx context.Context, refusal *Refusal, lookupErr error) bool {
	call := refusal.call
	if refusal.quotaProject != "" {
		return refusal.quotaProject == call.Project
	}
	// With no quota project sent, a call counts against either its own project or the caller's.
	callerLivesHere := strings.HasSuffix(c.credentials.callerEmail(), "@"+call.Project+".iam.gserviceaccount.com")
	if call.Service.BillsResourceProject || callerLivesHere {
		return true
	}
	if refusal.Consumer == "" || refusal.lacksQuotaProject() {
		return false
	}
	// Resource Manager counts against the caller's project, so its own refusal names that one.
	lookup, refused := errors.AsType[*Refusal](lookupErr)
	if refused && lookup.Disabled() && areDifferentNumbers(lookup.Consumer, refusal.Consumer) {
		return true
	}
	// Asked to count the call against its own project, Google can name no other.
	call.billTo = call.Project
	_, err := c.Get(ctx, call)
	again, refused := errors.AsType[*Refusal](err)
	if !refused || !again.Disabled() {
		return false
	}
	return again.Consumer == refusal.Consumer || again.Consumer == call.Project
}

func areDifferentNumbers(a, b string) bool {
	return resource.IsProjectNumber(a) && resource.IsProjectNumber(b) && a != b
}
