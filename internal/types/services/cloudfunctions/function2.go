package cloudfunctions

import (
	"net/url"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var functions2 = &catalog.Collection{
	API:         apiV2,
	Name:        "functions",
	Layout:      catalog.ByLocation,
	Permissions: []string{"cloudfunctions.functions.list"},
	AssetType:   "cloudfunctions.googleapis.com/Function",
	// The v2 API lists both generations.
	Query: url.Values{"pageSize": {"1000"}, "filter": {`environment="GEN_2"`}},
}

const storageSource = "build_config.source.storage_source"

// Function2 is a second-generation function.
var Function2 = catalog.Definition{
	Name:     "google_cloudfunctions2_function",
	Default:  true,
	Identity: catalog.Path("projects/{project}/locations/{location}/functions/{name}"),
	Source: catalog.Source{
		Collection: functions2,
		Takes:      func(asset catalog.Asset) bool { return !isFirstGeneration(asset) },
		Object:     "Function",
	},
	Policy: policy,
	Attributes: catalog.Attributes{
		"build_config.automatic_update_policy":         {EvenEmpty: true},
		"build_config.on_deploy_update_policy":         {EvenEmpty: true, Switch: true},
		"build_config.environment_variables":           environment,
		"build_config.source.repo_source.invert_regex": {Never: "the API has no such field"},
		"event_trigger.event_filters":                  {Key: "attribute"},

		"service_config.environment_variables":             environment,
		"service_config.direct_vpc_network_interface":      catalog.Unordered,
		"service_config.direct_vpc_network_interface.tags": catalog.Unordered,
		"service_config.secret_environment_variables":      {Key: "key", Unordered: true},
		"service_config.secret_volumes":                    {Key: "mount_path", Unordered: true},
		"service_config.secret_volumes.versions":           {Key: "path", Unordered: true},

		storageSource + ".bucket":             catalog.Refers(bucketName),
		"build_config.docker_repository":      catalog.Refers("google_artifact_registry_repository.id"),
		"build_config.service_account":        catalog.Refers("google_service_account.name"),
		"event_trigger.event_filters.value":   catalog.Refers(bucketName),
		"event_trigger.pubsub_topic":          catalog.Refers("google_pubsub_topic.id"),
		"event_trigger.service_account_email": catalog.Refers(accountEmail),

		"service_config.service_account_email":               catalog.Refers(accountEmail),
		"service_config.secret_environment_variables.secret": catalog.Refers(secretID),
		"service_config.secret_volumes.secret":               catalog.Refers(secretID),
	},
	Labels:        "labels",
	DefaultLabels: true,
	Status:        catalog.Status{Field: "state", Steady: []string{"ACTIVE"}},
	Updated:       "updateTime",
	Rules:         function2Rules,
	Notes:         noteNewBuild,
	Risks: []catalog.Risk{
		ingressLimit("service_config.ingress_settings"),
		catalog.Setting("Binary Authorization is off", "service_config.binary_authorization_policy"),
	},
	Owner: owner,
	Audit: audit,
	Code:  catalog.Code{File: "functions", Tidy: tidyFunction2},
}

var function2Rules = []normalize.Rule{
	{
		Name:  "log-execution-id",
		Why:   "Google adds the variable LOG_EXECUTION_ID.",
		Paths: []string{"service_config.environment_variables"},
		Hides: func(d normalize.Difference) bool { return d.Key == "LOG_EXECUTION_ID" && normalize.Added(d) },
		Examples: []normalize.Example{
			{State: `{}`, Hidden: `{"LOG_EXECUTION_ID": "true"}`, Drift: `{"LOG_LEVEL": "1"}`},
		},
	},
	{
		Name:     "generation-never-read",
		Why:      "Some providers did not read the archive's generation.",
		Paths:    []string{storageSource + ".generation"},
		Hides:    func(d normalize.Difference) bool { return normalize.Added(d) && d.Parent.Want.Exists() },
		Examples: []normalize.Example{{State: `0`, Hidden: `7`}},
	},
	{
		Name:     "source-copied-by-google",
		Why:      "Google builds from its own copy of the archive, and reports that one.",
		Paths:    []string{storageSource},
		Hides:    func(d normalize.Difference) bool { return !d.Want.IsEmpty() && d.Parent.Got.Exists() },
		Examples: []normalize.Example{{State: `[{"bucket": "mine"}]`, Hidden: `[{"bucket": "gcf-v2"}]`, Drift: `[]`}},
	},
}

func noteNewBuild(p normalize.Pair) []string {
	_, to, moved := normalize.Moved(p.At("build_config.build"))
	if !moved {
		return nil
	}
	build := resource.LastSegment(to)
	return []string{"the function was redeployed, perhaps with other code: its build is now " + build}
}

func tidyFunction2(d *catalog.Draft) {
	if d.Provider.Major > 5 { // the provider hides it from 6 on
		d.DropKeys("service_config.environment_variables", func(key string) bool { return key == "LOG_EXECUTION_ID" })
	}
	dropWhatCloudFunctionsMakes(d)
	d.Drop(storageSource + ".generation") // moves with every deploy
	if strings.HasPrefix(d.At(storageSource+".bucket").Text(), "gcf-v2-") {
		d.Remark(storageSource, "This is Google's copy of the source; the API does not tell where the original is. "+
			"Point it at your own archive for the next deploy.")
	}
}

// dropWhatCloudFunctionsMakes leaves out what comes and goes with a function, and so cannot be named for a new one.
func dropWhatCloudFunctionsMakes(d *catalog.Draft) {
	d.Drop("service_config.service")
	if strings.HasSuffix(d.At("build_config.docker_repository").Text(), "/repositories/gcf-artifacts") {
		d.Drop("build_config.docker_repository")
	}
	// The API takes a topic only for Pub/Sub's own events. For others it reports the one that Eventarc made.
	const topic = "event_trigger.pubsub_topic"
	fromPubSub := d.At("event_trigger.event_type").Text() == "google.cloud.pubsub.topic.v1.messagePublished"
	eventarcPrefix := "eventarc-" + d.At("event_trigger.trigger_region").Text() + "-" + d.ID.Name + "-"
	if !fromPubSub || strings.HasPrefix(resource.LastSegment(d.At(topic).Text()), eventarcPrefix) {
		d.Drop(topic)
	}
}
