package hclgen

import (
	"strings"

	"driftscan/internal/readers"
	"driftscan/internal/resource"
)

func init() {
	styles[resource.Function] = &style{
		tidy: func(d *draft) {
			d.dropAttribution("labels")
			d.drop("https_trigger_url")
			if d.at("source_archive_object").WhyUnknown() == readers.Uploaded && d.at("source_repository").IsEmpty() {
				d.remark("", "The function was deployed from an upload, which Terraform cannot express. "+
					"Set source_archive_bucket and source_archive_object before you change or recreate it.")
			}
			if !d.Data.Get("buildEnvironmentVariables").IsEmpty() {
				d.remark("", "build_environment_variables are set live, but an import does not read them, so writing them would plan a redeploy. "+
					"Add them with the next change.")
			}
		},
		credentials: []string{"environment_variables"},
	}
	styles[resource.Function2] = &style{
		tidy: func(d *draft) {
			const source = "build_config.source.storage_source"
			d.dropAttribution("labels")
			d.dropKeys("service_config.environment_variables", func(key string) bool {
				return key == "LOG_EXECUTION_ID" && d.provider.Major > 5 // the provider hides it from 6 on
			})
			dropWhatCloudFunctionsMakes(d)
			d.drop(source + ".generation") // moves with every deploy
			if strings.HasPrefix(d.at(source+".bucket").Text(), "gcf-v2-") {
				d.remark(source, "This is Google's copy of the source; the API does not tell where the original is. Point it at your own archive for the next deploy.")
			}
		},
		credentials: []string{"build_config.environment_variables", "service_config.environment_variables"},
	}
}

// dropWhatCloudFunctionsMakes leaves out what comes and goes with a function, and so cannot be named for a new one.
func dropWhatCloudFunctionsMakes(d *draft) {
	d.drop("service_config.service")
	if strings.HasSuffix(d.at("build_config.docker_repository").Text(), "/repositories/gcf-artifacts") {
		d.drop("build_config.docker_repository")
	}
	// The API takes a topic only for Pub/Sub's own events. For others it reports the one that Eventarc made.
	const topic = "event_trigger.pubsub_topic"
	fromPubSub := d.at("event_trigger.event_type").Text() == "google.cloud.pubsub.topic.v1.messagePublished"
	eventarcPrefix := "eventarc-" + d.at("event_trigger.trigger_region").Text() + "-" + d.ID.Name + "-"
	if !fromPubSub || strings.HasPrefix(resource.LastSegment(d.at(topic).Text()), eventarcPrefix) {
		d.drop(topic)
	}
}
