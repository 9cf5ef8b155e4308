// Package pubsub defines Pub/Sub's topics and subscriptions.
package pubsub

import (
	"net/url"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/owners"
)

var api = &catalog.API{
	Name:             "pubsub.googleapis.com",
	EndpointVariable: "GOOGLE_PUBSUB_CUSTOM_ENDPOINT",
	Endpoint:         "https://pubsub.googleapis.com/v1/",
	Discovery:        "pubsub/v1",
}

var topics = &catalog.Collection{
	API:         api,
	Name:        "topics",
	Permissions: []string{"pubsub.topics.list"},
	AssetType:   "pubsub.googleapis.com/Topic",
	Query:       url.Values{"pageSize": {"1000"}},
	// The inventory lists what a subscription points to once its topic is gone.
	FromAssetName: func(name string, _ value.Value) string {
		if strings.HasSuffix(name, "/_deleted-topic_") {
			return ""
		}
		return name
	},
}

// format is the entry for a block that chooses a format by being there.
var format = catalog.Attribute{EvenEmpty: true, Switch: true}

const bucketSource = "ingestion_data_source_settings.cloud_storage"

// Topic is a Pub/Sub topic.
var Topic = catalog.Definition{
	Name:     "google_pubsub_topic",
	Identity: catalog.Path("projects/{project}/topics/{name}"),
	Source:   catalog.Listed(topics, "Topic"),
	Policy: &catalog.Policy{
		Attribute:  "topic",
		Permission: "pubsub.topics.getIamPolicy",
		Gcloud:     "pubsub topics VERB {name} --project={project}",
	},
	Attributes: catalog.Attributes{
		"tags":               catalog.SentOnCreation,
		"message_transforms": catalog.Ordered,

		bucketSource + ".bucket":             catalog.Refers("google_storage_bucket.name"),
		bucketSource + ".avro_format":        format,
		bucketSource + ".pubsub_avro_format": format,
	},
	Labels:        "labels",
	DefaultLabels: true,
	Status:        catalog.Status{Field: "state", Steady: []string{"ACTIVE"}},
	Rules: []normalize.Rule{
		normalize.DurationRule("message_retention_duration"),
		normalize.TimeRule(bucketSource + ".minimum_object_create_time"),
	},
	Owner: owners.ByName(
		owners.Name{Owner: "Eventarc", Pattern: `eventarc-[a-z0-9-]+-\d{3}`},
		owners.Name{Owner: "Firebase", Pattern: `firebase-schedule-.+`},
		owners.Name{Owner: "Artifact Analysis", Pattern: `container-analysis-(notes|occurrences)-v1\w*`},
	),
	Code: catalog.Code{File: "pubsub"},
}
