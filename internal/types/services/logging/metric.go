// Package logging defines Cloud Logging's metrics and sinks.
package logging

import (
	"net/url"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

var api = &catalog.API{
	Name:               "logging.googleapis.com",
	EndpointVariable:   "GOOGLE_LOGGING_CUSTOM_ENDPOINT",
	Endpoint:           "https://logging.googleapis.com/v2/",
	Discovery:          "logging/v2",
	ResourcesOutliveIt: true,
}

var metrics = &catalog.Collection{
	API:         api,
	Name:        "metrics",
	Permissions: []string{"logging.logMetrics.list"},
	AssetType:   "logging.googleapis.com/LogMetric",
	Query:       url.Values{"pageSize": {"1000"}},
	// A name may hold slashes, which exports escape.
	ItemName:  func(metric value.Value) string { return metric.Get("name").Text() },
	OtherName: func(metric value.Value) string { return url.PathEscape(metric.Get("name").Text()) },
}

// Metric is a metric that counts or measures log entries.
var Metric = catalog.Definition{
	Name:     "google_logging_metric",
	Identity: catalog.Identity{Path: "projects/{project}/metrics/{name...}", Report: "{project} {name}"},
	Source:   catalog.Listed(metrics, "LogMetric"),
	Attributes: catalog.Attributes{
		"bucket_options.explicit_buckets.bounds": catalog.Ordered,
		"metric_descriptor.labels":               {Key: "key"},
		"metric_descriptor.labels.value_type":    {Convert: convert.OrText("STRING")},
	},
	Updated: "updateTime",
	Code:    catalog.Code{File: "monitoring"},
}
