// Package cloudscheduler defines Cloud Scheduler's jobs.
package cloudscheduler

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/services/owners"
)

var api = &catalog.API{
	Name:             "cloudscheduler.googleapis.com",
	EndpointVariable: "GOOGLE_CLOUD_SCHEDULER_CUSTOM_ENDPOINT",
	Endpoint:         "https://cloudscheduler.googleapis.com/v1/",
	Discovery:        "cloudscheduler/v1",
}

var jobs = &catalog.Collection{
	API:            api,
	Name:           "jobs",
	Layout:         catalog.EachLocation,
	Permissions:    []string{"cloudscheduler.jobs.list", "cloudscheduler.jobs.fullView"},
	AssetType:      "cloudscheduler.googleapis.com/Job",
	NotInInventory: true,
	Query:          url.Values{"pageSize": {"500"}},
	Locations: &catalog.Collection{
		API:         api,
		Name:        "locations",
		Permissions: []string{"cloudscheduler.locations.list"},
	},
}

var (
	account = catalog.Refers("google_service_account.email")
	headers = catalog.Attribute{Convert: withoutAddedHeaders, MayHoldSecret: true}
	payload = catalog.Attribute{MayHoldSecret: true, Base64: true}
	address = catalog.Mentions(`^(https://[^/?]+)`, "google_cloud_run_v2_service.uri")
)

// Job is a job that runs on a schedule.
var Job = catalog.Definition{
	Name:     "google_cloud_scheduler_job",
	Identity: catalog.Path("projects/{project}/locations/{region}/jobs/{name}"),
	Source:   catalog.Listed(jobs, "Job"),
	Attributes: catalog.Attributes{
		"paused":                         {From: "state", Convert: convert.Equals("PAUSED")},
		"app_engine_http_target.headers": headers,
		"app_engine_http_target.body":    payload,
		"http_target.headers":            headers,
		"http_target.body":               payload,
		"http_target.uri":                address,
		"pubsub_target.topic_name":       catalog.Refers("google_pubsub_topic.id"),
		"pubsub_target.attributes":       {MayHoldSecret: true},
		"pubsub_target.data":             payload,

		"http_target.oidc_token.audience":               address,
		"http_target.oauth_token.service_account_email": account,
		"http_target.oidc_token.service_account_email":  account,
	},
	Status:  catalog.Status{Field: "state", Steady: []string{"ENABLED", "PAUSED"}},
	Updated: "userUpdateTime",
	Rules:   jobRules,
	Owner:   owners.ByName(owners.Name{Owner: "Firebase", Pattern: `firebase-schedule-.+`}),
	Audit: catalog.Audit{
		Changes:    catalog.LoggedBy("cloudscheduler.googleapis.com"),
		Unchanging: []string{".runjob"},
	},
	Code: catalog.Code{File: "scheduler"},
}

var jobRules = []normalize.Rule{
	normalize.DefaultRule("attempt_deadline", "180s"),
	normalize.DurationRule(
		"attempt_deadline",
		"retry_config.max_retry_duration", "retry_config.min_backoff_duration", "retry_config.max_backoff_duration",
	),
	normalize.FilledInRule(`"POST"`, "http_target.http_method", "app_engine_http_target.http_method"),
	{
		Name:   "deadline-without-effect",
		Why:    "A deadline of zero is the default one, and a job that publishes a message has none.",
		Paths:  []string{"attempt_deadline"},
		Hides:  isDeadlineWithoutEffect,
		Google: normalize.Respells,
		Examples: []normalize.Example{
			{State: `"0s"`, Hidden: `null`, Drift: `"20s"`},
			{State: `"0s"`, Hidden: `"180s"`, Drift: `"20s"`},
			{State: `"180s"`, Hidden: `"0s"`, Drift: `"20s"`},
			{
				State:       `"320s"`,
				Hidden:      `null`,
				Around:      normalize.Settings{"pubsub_target.topic_name": `"t"`},
				DriftAround: normalize.Settings{"http_target.uri": `"a"`},
			},
		},
	},
	{
		Name:  "header-of-google",
		Why:   "Cloud Scheduler sets some headers itself, such as an HTTP target's `User-Agent`.",
		Paths: []string{"http_target.headers", "app_engine_http_target.headers"},
		Hides: isHeaderOfGoogle,
		Note: func(d normalize.Difference) string {
			return "Cloud Scheduler sets the header " + d.Key + " itself"
		},
		Google: normalize.FillsIn,
		Examples: []normalize.Example{
			{State: `{"User-Agent": "mine"}`, Hidden: `{}`, Drift: `{"User-Agent": "yours"}`},
			{State: `{"Content-Type": "application/octet-stream"}`, Hidden: `{}`, Drift: `{"Content-Type": "a/b"}`},
			{State: `{}`, Hidden: `{"X-CloudScheduler": "true"}`, Drift: `{"X-Cloud": "true"}`},
		},
	},
	normalize.DefaultRule("http_target.oauth_token.scope", "https://www.googleapis.com/auth/cloud-platform"),
	{
		Name:  "closing-slash",
		Why:   "The API ends a bare host's address with a slash.",
		Paths: []string{"http_target.uri"},
		Hides: normalize.EachString(sameButForSlash),
		Examples: []normalize.Example{
			{State: `"https://a.example"`, Hidden: `"https://a.example/"`, Drift: `"https://a.example/b"`},
		},
	},
	{
		Name:  "audience-is-the-uri",
		Why:   "The API fills in the target's address as the token's audience.",
		Paths: []string{"http_target.oidc_token.audience"},
		Hides: func(d normalize.Difference) bool {
			return normalize.Added(d) && sameButForSlash(d.Got.Text(), d.Resource.Got.At("http_target.uri").Text())
		},
		Examples: []normalize.Example{
			{State: `""`, Hidden: `"a"`, Drift: `"b"`, Around: normalize.Settings{"http_target.uri": `"a"`}},
		},
	},
	{
		Name:  "routing-kept-from-the-state",
		Why:   "The API rewrites a job's App Engine routing, so the provider keeps the state's.",
		Paths: []string{"app_engine_http_target.app_engine_routing"},
		Hides: func(d normalize.Difference) bool {
			target := d.Resource.At("app_engine_http_target")
			return target.Want.First().Exists() && target.Got.At("app_engine_routing").IsSet()
		},
		Examples: []normalize.Example{{State: `[{"service": "a"}]`, Hidden: `[{"service": "b"}]`, Drift: `null`}},
	},
}

func isDeadlineWithoutEffect(d normalize.Difference) bool {
	isDefault := func(deadline value.Value) bool { return slices.Contains([]string{"", "0s", "180s"}, deadline.Text()) }
	publishes := d.Resource.Got.Get("pubsub_target").First().Exists()
	wantsNoOther := isDefault(d.Want) || publishes
	return isDefault(d.Got) && wantsNoOther
}

// isHeaderOfGoogle is mostly for a header in the code, which withoutAddedHeaders has taken out of what is live.
func isHeaderOfGoogle(d normalize.Difference) bool {
	switch {
	case strings.HasPrefix(d.Key, "X-CloudScheduler"):
		return true
	case d.Got.Exists():
		return false
	case d.Key == "User-Agent":
		return d.Path == "http_target.headers" || d.Want.Text() == appEngineAgent
	case d.Key == "Content-Type":
		return d.Want.Text() == defaultContentType
	default:
		return addedHeader.MatchString(d.Key)
	}
}

func sameButForSlash(a, b string) bool {
	return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/")
}

const (
	appEngineAgent     = "AppEngine-Google; (+http://code.google.com/appengine)"
	defaultContentType = "application/octet-stream"
)

var addedHeader = regexp.MustCompile(`X-Google-|X-AppEngine-|Content-Length`)

// withoutAddedHeaders drops what Cloud Scheduler puts into every request.
func withoutAddedHeaders(found, job value.Value) value.Value {
	hasToken := job.At("httpTarget.oidcToken").IsSet() || job.At("httpTarget.oauthToken").IsSet()
	var kept []value.Member
	for _, header := range found.Members() {
		text := header.Value.Text()
		if header.Name == "User-Agent" {
			text = strings.TrimSpace(strings.ReplaceAll(text, appEngineAgent, ""))
		}
		isDefaultAgent := text == "" || text == "Google-Cloud-Scheduler"
		switch {
		case header.Name == "User-Agent" && isDefaultAgent:
		case header.Name == "Content-Type" && text == defaultContentType:
		case header.Name == "Authorization" && hasToken, addedHeader.MatchString(header.Name):
		default:
			kept = append(kept, value.Member{Name: header.Name, Value: value.NewString(text)})
		}
	}
	return value.NewObject(kept...)
}
