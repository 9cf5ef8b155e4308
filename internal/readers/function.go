package readers

import (
	"net/url"
	"strings"

	"driftscan/internal/gcp"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	registered[resource.Function] = &reader{
		list: &listing{
			assetType: "cloudfunctions.googleapis.com/CloudFunction", service: gcp.Functions, collection: "functions",
			permission: "cloudfunctions.functions.list", layout: byLocation,
		},
		labels: "labels", status: "status", healthy: []string{"ACTIVE"}, updated: "updateTime", owner: functionOwner, keepsEmptyBlocks: true,
		fields: table{
			"region":                             identity,
			"build_environment_variables":        {never: "the provider does not read it back"},
			"terraform_labels":                   {from: "labels"},
			"effective_labels":                   {from: "labels"},
			"timeout":                            {convert: seconds},
			"trigger_http":                       {from: "httpsTrigger", convert: isPresent, keptWithout: "httpsTrigger"},
			"https_trigger_url":                  {from: "httpsTrigger.url", keptWithout: "httpsTrigger"},
			"https_trigger_security_level":       {from: "httpsTrigger.securityLevel", keptWithout: "httpsTrigger"},
			"source_archive_bucket":              {from: "sourceArchiveUrl", convert: archivePart(0)},
			"source_archive_object":              {from: "sourceArchiveUrl", convert: archivePart(1)},
			"event_trigger.failure_policy.retry": {convert: isPresent},
			"automatic_update_policy":            {convert: unlessOnDeploy},
		},
	}
	registered[resource.Function2] = &reader{
		list: &listing{
			assetType: "cloudfunctions.googleapis.com/Function", service: gcp.Functions2, collection: "functions",
			permission: "cloudfunctions.functions.list", layout: byLocation,
			query: url.Values{"filter": {`environment="GEN_2"`}}, // the v2 API lists both generations
		},
		labels: "labels", status: "state", healthy: []string{"ACTIVE"}, updated: "updateTime", owner: functionOwner,
		fields: table{
			"location":                                     identity,
			"terraform_labels":                             {from: "labels"},
			"effective_labels":                             {from: "labels"},
			"build_config.automatic_update_policy":         {evenEmpty: true},
			"build_config.on_deploy_update_policy":         {evenEmpty: true},
			"build_config.source.repo_source.invert_regex": {never: "the API has no such field"},
		},
	}
}

// Uploaded is why a first-generation function's archive is unknown when its source was uploaded.
const Uploaded = "the function was deployed from an upload"

// archivePart takes the bucket (0) or the object (1) of a gs:// address.
func archivePart(n int) conversion {
	return func(address, function value.Value) value.Value {
		parts := strings.SplitN(strings.TrimPrefix(address.Text(), "gs://"), "/", 2)
		switch {
		case len(parts) == 2:
			return value.NewString(parts[n])
		case !function.Get("sourceUploadUrl").IsEmpty():
			return value.NewUnknown(Uploaded)
		default:
			return value.NewUnknown(Omitted)
		}
	}
}

func unlessOnDeploy(policy, function value.Value) value.Value {
	if function.Get("onDeployUpdatePolicy").IsSet() {
		return value.Value{}
	}
	return policy
}

func functionOwner(o Object) string {
	switch tool := o.Labels().Get("deployment-tool").Text(); {
	case tool == "firebase-extensions" || o.Labels().Get("goog-firebase-ext").Exists():
		return "Firebase Extensions"
	case strings.HasPrefix(tool, "cli-firebase") || o.Labels().Get("firebase-functions-codebase").Exists():
		return "Firebase"
	default:
		return ""
	}
}

// generationOf sorts out the v2 API's objects, which may stand for a function of either generation.
func generationOf(o Object) Object {
	environment := o.Data.Get("environment").Text()
	switch {
	case o.ID.Type != resource.Function2:
	case environment == "GEN_1":
		o.ID.Type, o.Unreadable = resource.Function, "the source has this first-generation function only in the v2 API's form"
	case environment == "" && !o.Data.Get("buildConfig").Exists() && o.Data.Get("runtime").Exists():
		o.ID.Type = resource.Function
	}
	return o
}
