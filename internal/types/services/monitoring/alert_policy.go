// Package monitoring defines Cloud Monitoring's alert policies.
package monitoring

import (
	"net/url"

	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var alertPolicies = &catalog.Collection{
	API: &catalog.API{
		Name:               "monitoring.googleapis.com",
		EndpointVariable:   "GOOGLE_MONITORING_CUSTOM_ENDPOINT",
		Endpoint:           "https://monitoring.googleapis.com/",
		Discovery:          "monitoring/v3",
		ResourcesOutliveIt: true,
	},
	Name:        "alertPolicies",
	Permissions: []string{"monitoring.alertPolicies.list"},
	AssetType:   "monitoring.googleapis.com/AlertPolicy",
	URL:         "v3/{path}/alertPolicies",
	Query:       url.Values{"pageSize": {"1000"}},
}

// aggregations are the blocks whose items are applied to a time series one after another.
var aggregations = []string{
	"conditions.condition_threshold.aggregations",
	"conditions.condition_threshold.denominator_aggregations",
	"conditions.condition_absent.aggregations",
}

const alertIsOff = "the alert no longer fires"

const channelStrategy = "alert_strategy.notification_channel_strategy"

var filter = catalog.Mentions(`logging\.googleapis\.com/user/([^"\s]+)`, "google_logging_metric.name")

// AlertPolicy is a set of conditions, and whom to tell when they hold.
var AlertPolicy = catalog.Definition{
	Name:     "google_monitoring_alert_policy",
	Identity: catalog.Path("projects/{project}/alertPolicies/{name}"),
	Source:   catalog.Listed(alertPolicies, "AlertPolicy"),
	Attributes: catalog.Attributes{
		"conditions":            {Key: "display_name", Unordered: true},
		"notification_channels": catalog.Unordered,
		"documentation.links":   catalog.Ordered,
		aggregations[0]:         catalog.Ordered,
		aggregations[1]:         catalog.Ordered,
		aggregations[2]:         catalog.Ordered,

		"conditions.condition_threshold.filter":             filter,
		"conditions.condition_threshold.denominator_filter": filter,
		"conditions.condition_absent.filter":                filter,

		"alert_strategy.notification_prompts":           catalog.Unordered,
		channelStrategy:                                 catalog.Unordered,
		channelStrategy + ".notification_channel_names": catalog.Unordered,
	}.With(catalog.Attributes{"group_by_fields": catalog.Unordered}.Under(aggregations...)),
	Labels:  "user_labels",
	Updated: "mutationRecord.mutateTime",
	Rules: []normalize.Rule{
		normalize.DefaultRule(aggregations[0]+".cross_series_reducer", "REDUCE_NONE"),
		normalize.DefaultRule(aggregations[1]+".cross_series_reducer", "REDUCE_NONE"),
		normalize.DefaultRule(aggregations[2]+".cross_series_reducer", "REDUCE_NONE"),
		normalize.DurationRule(
			"alert_strategy.auto_close", "alert_strategy.notification_rate_limit.period",
			channelStrategy+".renotify_interval",
			"conditions.condition_threshold.duration", "conditions.condition_absent.duration",
			"conditions.condition_monitoring_query_language.duration",
			"conditions.condition_prometheus_query_language.duration",
			"conditions.condition_prometheus_query_language.evaluation_interval",
			aggregations[0]+".alignment_period", aggregations[1]+".alignment_period",
			aggregations[2]+".alignment_period",
		),
	},
	Risks:         []catalog.Risk{catalog.Setting(alertIsOff, "enabled")},
	RiskIfMissing: alertIsOff,
	Code: catalog.Code{
		File:        "monitoring",
		NamedBy:     "display_name",
		OlderImport: "{project} projects/{project}/alertPolicies/{name}",
		Label:       func(o catalog.Object) string { return o.Data.Get("displayName").Text() }, // its name is a number
	},
}
