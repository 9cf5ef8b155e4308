package pubsub

import (
	"net/url"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/owners"
)

var subscriptions = &catalog.Collection{
	API:         api,
	Name:        "subscriptions",
	Permissions: []string{"pubsub.subscriptions.list"},
	AssetType:   "pubsub.googleapis.com/Subscription",
	Query:       url.Values{"pageSize": {"1000"}},
}

var account = catalog.Refers("google_service_account.email")

var endpoint = catalog.Mentions(`^(https://[^/?]+)`, "google_cloud_run_v2_service.uri")

// Subscription is a Pub/Sub subscription.
var Subscription = catalog.Definition{
	Name:     "google_pubsub_subscription",
	Identity: catalog.Path("projects/{project}/subscriptions/{name}"),
	Source:   catalog.Listed(subscriptions, "Subscription"),
	Policy: &catalog.Policy{
		Attribute:          "subscription",
		ImportLacksProject: true,
		Permission:         "pubsub.subscriptions.getIamPolicy",
		Gcloud:             "pubsub subscriptions VERB {name} --project={project}",
	},
	Attributes: catalog.Attributes{
		"topic":              {RefersTo: []string{"google_pubsub_topic.id"}, Accepts: isLiveTopic},
		"tags":               catalog.SentOnCreation,
		"message_transforms": catalog.Ordered,
		"retry_policy":       {EvenEmpty: true, Switch: true},
		// Empty, it means never. Left out, it means after 31 days.
		"expiration_policy": {EvenEmpty: true, Explicit: true},

		"dead_letter_policy.dead_letter_topic":         catalog.Refers("google_pubsub_topic.id"),
		"bigquery_config.service_account_email":        account,
		"cloud_storage_config.bucket":                  catalog.Refers("google_storage_bucket.name"),
		"cloud_storage_config.service_account_email":   account,
		"cloud_storage_config.avro_config":             format,
		"cloud_storage_config.text_config":             {EvenEmpty: true},
		"push_config.push_endpoint":                    endpoint,
		"push_config.no_wrapper":                       format,
		"push_config.oidc_token.service_account_email": account,
	},
	Labels:        "labels",
	DefaultLabels: true,
	Status:        catalog.Status{Field: "state", Steady: []string{"ACTIVE"}},
	Rules: []normalize.Rule{
		normalize.DurationRule(
			"expiration_policy.ttl", "retry_policy.minimum_backoff", "retry_policy.maximum_backoff",
			"message_retention_duration", "cloud_storage_config.max_duration",
		),
		normalize.FilledInRule(`10`, "ack_deadline_seconds"),
		normalize.FilledInRule(`5`, "dead_letter_policy.max_delivery_attempts"),
		{
			Name:  "push-version",
			Why:   "Pub/Sub drops the attribute `x-goog-version` or fills it in, where it has the default.",
			Paths: []string{"push_config.attributes"},
			Hides: func(d normalize.Difference) bool {
				return d.Key == "x-goog-version" && normalize.Synonyms("", "v1")(d)
			},
			Examples: []normalize.Example{
				{State: `{"x-goog-version": "v1"}`, Hidden: `{}`, Drift: `{"x-goog-version": "v1beta1"}`},
			},
		},
	},
	Owner: subscriptionOwner,
	Audit: catalog.Audit{Unchanging: []string{"subscriber.seek", "subscriber.createsnapshot"}},
	Code:  catalog.Code{File: "pubsub", Tidy: tidySubscription},
}

// isLiveTopic is false for what a subscription names once its topic is deleted.
func isLiveTopic(topic value.Value) bool { return !strings.HasSuffix(topic.Text(), "_deleted-topic_") }

var byName = owners.ByName(
	owners.Name{Owner: "Eventarc", Pattern: `eventarc-[a-z0-9-]+-sub-\d+`},
	owners.Name{Owner: "Cloud Functions", Pattern: `gcf-.+-` + owners.Region + `-.+`},
	owners.Name{Owner: "Cloud Build", Pattern: `gcb-.+`},
	owners.Name{Owner: "Artifact Analysis", Pattern: `gcr-analysis-(notes|occurrences)`},
)

// subscriptionOwner knows Cloud Build's only by their endpoint too, since people choose such names.
func subscriptionOwner(o catalog.Object) string {
	pushesToCloudBuild := strings.Contains(o.Data.At("pushConfig.pushEndpoint").Text(), "cloudbuild.googleapis.com")
	if strings.HasPrefix(o.ID.Name, "gcb-") && !pushesToCloudBuild {
		return owners.ByLabels(o)
	}
	return byName(o)
}

func tidySubscription(d *catalog.Draft) {
	const thirtyOneDays = "2678400s"
	if d.At("expiration_policy.ttl").Text() == thirtyOneDays {
		d.Drop("expiration_policy")
	}
	d.DropIf("ack_deadline_seconds", "10")
	if d.Provider.Major > 5 {
		return
	}
	for _, block := range []string{"retry_policy", "cloud_storage_config.avro_config"} {
		item := d.At(block).First()
		if item.Exists() && len(item.Members()) == 0 {
			d.Drop(block)
			d.Remark("", block+" is set live, but provider 5 does not read it while it is empty.")
		}
	}
}
