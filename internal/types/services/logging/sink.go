package logging

import (
	"net/url"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var sinks = &catalog.Collection{
	API:         api,
	Name:        "sinks",
	Permissions: []string{"logging.sinks.list"},
	AssetType:   "logging.googleapis.com/LogSink",
	Query:       url.Values{"pageSize": {"1000"}},
}

const sinkIsOff = "logs are no longer exported"

// Sink routes a project's log entries to a destination.
var Sink = catalog.Definition{
	Name:     "google_logging_project_sink",
	Optional: true,
	Identity: catalog.Path("projects/{project}/sinks/{name}"),
	Source:   catalog.Listed(sinks, "LogSink"),
	Attributes: catalog.Attributes{
		"destination": catalog.Mentions(`^(?:storage|pubsub|bigquery)\.googleapis\.com/(.+)$`,
			"google_storage_bucket.name", "google_pubsub_topic.id"),
		"custom_writer_identity": catalog.NotReadBack,
		"unique_writer_identity": {From: "writerIdentity", Convert: isOwnWriter},
		"bigquery_options":       {EvenEmpty: true},
		"exclusions":             {Key: "name", Unordered: true},
	},
	Updated: "updateTime",
	Rules: []normalize.Rule{{
		Name:  "surrounding-space",
		Why:   "The API drops the white space around a filter.",
		Paths: []string{"filter", "exclusions.filter"},
		Hides: normalize.EachString(func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }),
		Examples: []normalize.Example{
			{State: `"severity>INFO\n"`, Hidden: `"severity>INFO"`, Drift: `"severity>ERROR"`},
		},
	}},
	Risks: []catalog.Risk{
		catalog.Protection(sinkIsOff, func(sink value.Value) bool { return !sink.Get("disabled").True() }, "disabled"),
	},
	RiskIfMissing: sinkIsOff,
	Owner:         sinkOwner,
	Code:          catalog.Code{File: "monitoring", Tidy: tidySink},
}

func isOwnWriter(writer, _ value.Value) value.Value {
	return value.NewBool(writer.Text() != "serviceAccount:cloud-logs@system.gserviceaccount.com")
}

func sinkOwner(o catalog.Object) string {
	if o.ID.Name == "_Default" || o.ID.Name == "_Required" {
		return catalog.Google
	}
	return ""
}

func tidySink(d *catalog.Draft) {
	if !d.At("bigquery_options.use_partitioned_tables").True() {
		d.Drop("bigquery_options")
	}
}
