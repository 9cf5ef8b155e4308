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

// Quota has the quota settings of a provider block. Each that is "" is left to the environment.
// They only choose among the projects that the caller may bill, so the code is trusted with them.
type Quota struct{ UserProjectOverride, BillingProject string }

// QuotaOf reads a provider block's arguments, and leaves out what could not be such a setting.
func QuotaOf(block value.Value) Quota {
	var quota Quota
	if override, err := strconv.ParseBool(block.Get("user_project_override").Text()); err == nil {
		quota.UserProjectOverride = strconv.FormatBool(override)
	}
	if project := block.Get("billing_project").Text(); resource.CanNameProject(project) {
		quota.BillingProject = project
	}
	return quota
}

// Environ returns the settings as the provider's variables.
func (q Quota) Environ() []string {
	variables := []string{overrideVariable + "=" + q.UserProjectOverride, billingVariable + "=" + q.BillingProject}
	return slices.DeleteFunc(variables, func(variable string) bool { return strings.HasSuffix(variable, "=") })
}

type quotaKey struct{}

// WithQuota has the calls that are made with a context follow a provider block.
func WithQuota(ctx context.Context, quota Quota) context.Context {
	return context.WithValue(ctx, quotaKey{}, quota)
}

const overrideVariable, billingVariable = "USER_PROJECT_OVERRIDE", "GOOGLE_BILLING_PROJECT"

// quotaSettings say which project a call is counted against. Naming one takes the right to use it,
// and the API must be enabled there, so none is named that the provider would not name.
type quotaSettings struct {
	// Quota is the environment's.
	Quota
	// chosen is GOOGLE_CLOUD_QUOTA_PROJECT.
	chosen string
	// fromKey is the credential file's. The provider never sends it, but some APIs need one.
	fromKey string
}

func readQuotaSettings(env Env, key value.Value) (quotaSettings, error) {
	override, err := strconv.ParseBool(cmp.Or(env(overrideVariable), "false"))
	if err != nil {
		return quotaSettings{}, errors.New(overrideVariable + " must be true or false")
	}
	return quotaSettings{
		Quota:   Quota{strconv.FormatBool(override), env(billingVariable)},
		chosen:  env("GOOGLE_CLOUD_QUOTA_PROJECT"),
		fromKey: key.Get("quota_project_id").Text(),
	}, nil
}

// projectFor returns the quota project to send with a call, or "". The provider block beats the environment.
func (q quotaSettings) projectFor(ctx context.Context, call Call) string {
	inCode, _ := ctx.Value(quotaKey{}).(Quota)
	overrides := cmp.Or(inCode.UserProjectOverride, q.UserProjectOverride) == "true"
	billed := cmp.Or(inCode.BillingProject, q.BillingProject)
	switch {
	case call.billTo != "":
		return call.billTo
	case overrides && billed != "":
		return billed
	case q.chosen != "":
		return q.chosen
	case overrides && call.Project != "":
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
