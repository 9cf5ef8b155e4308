package cloudfunctions

import (
	"net/url"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

var functions = &catalog.Collection{
	API:         apiV1,
	Name:        "functions",
	Layout:      catalog.ByLocation,
	Permissions: []string{"cloudfunctions.functions.list"},
	AssetType:   "cloudfunctions.googleapis.com/CloudFunction",
	Query:       url.Values{"pageSize": {"1000"}},
}

// Function is a first-generation function.
var Function = catalog.Definition{
	Name:     "google_cloudfunctions_function",
	Default:  true,
	Identity: catalog.Path("projects/{project}/locations/{region}/functions/{name}"),
	Source: catalog.Source{
		Collection:      functions,
		OtherAssetTypes: []string{functions2.AssetType},
		Takes:           isFirstGeneration,
		Unreadable:      inSecondForm,
		Object:          "CloudFunction",
	},
	Policy: policy,
	Attributes: catalog.Attributes{
		"environment_variables":       environment,
		"build_environment_variables": {Never: catalog.NotReadBack.Never, Masked: true},
		"timeout":                     {Convert: convert.Seconds},
		"trigger_http": {
			From:        "httpsTrigger",
			Convert:     convert.IsPresent,
			KeptWithout: "httpsTrigger",
		},
		"https_trigger_url":            {From: "httpsTrigger.url", KeptWithout: "httpsTrigger"},
		"https_trigger_security_level": {From: "httpsTrigger.securityLevel", KeptWithout: "httpsTrigger"},
		"source_archive_bucket": {
			From:     "sourceArchiveUrl",
			Convert:  archiveBucket,
			RefersTo: []string{bucketName},
		},
		"source_archive_object":              {From: "sourceArchiveUrl", Convert: archiveObject},
		"event_trigger.failure_policy.retry": {Convert: convert.IsPresent},
		"automatic_update_policy":            {Convert: unlessOnDeploy},
		"on_deploy_update_policy":            {Switch: true},
		"secret_environment_variables":       {Key: "key", Unordered: true},
		"secret_volumes":                     {Key: "mount_path", Unordered: true},
		"secret_volumes.versions":            {Key: "path", Unordered: true},

		"service_account_email":               catalog.Refers(accountEmail),
		"event_trigger.resource":              catalog.Refers("google_pubsub_topic.id"),
		"secret_environment_variables.secret": catalog.Refers(secretID),
		"secret_volumes.secret":               catalog.Refers(secretID),
	},
	KeepsEmptyBlocks: true,
	Labels:           "labels",
	DefaultLabels:    true,
	Status:           catalog.Status{Field: "status", Steady: []string{"ACTIVE"}},
	Updated:          "updateTime",
	Rules: []normalize.Rule{{
		Name:  "trigger-resource-short-name",
		Why:   "The API gives the whole name of the resource that triggers the function.",
		Paths: []string{"event_trigger.resource"},
		Hides: sameTriggerResource,
		Examples: []normalize.Example{{
			State:  `"carts/{id}"`,
			Hidden: `"projects/p/databases/(default)/documents/carts/{id}"`,
			Drift:  `"projects/p/databases/(default)/documents/orders/{id}"`,
		}},
	}},
	Notes: noteNewVersion,
	Risks: []catalog.Risk{ingressLimit("ingress_settings")},
	Owner: owner,
	Audit: audit,
	Code:  catalog.Code{File: "functions", Tidy: tidyFunction},
}

func inSecondForm(asset catalog.Asset) string {
	if asset.Type == functions2.AssetType && asset.Data.Get("environment").Text() == "GEN_1" {
		return "the source has this first-generation function only in the v2 API's form"
	}
	return ""
}

func splitArchive(address value.Value) (bucket, object string, ok bool) {
	return strings.Cut(strings.TrimPrefix(address.Text(), "gs://"), "/")
}

func wasUploaded(function value.Value) bool {
	_, _, fromArchive := splitArchive(function.Get("sourceArchiveUrl"))
	return !fromArchive && !function.Get("sourceUploadUrl").IsEmpty()
}

func archiveBucket(address, function value.Value) value.Value {
	bucket, _, ok := splitArchive(address)
	switch {
	case ok:
		return value.NewString(bucket)
	case wasUploaded(function):
		return value.Unread() // the object alone shows the change
	default:
		return convert.Omitted
	}
}

// archiveObject shows a deploy from someone's machine.
// The provider misses it, since it keeps the state's archive when the API names none.
func archiveObject(address, function value.Value) value.Value {
	_, object, ok := splitArchive(address)
	switch {
	case ok:
		return value.NewString(object)
	case wasUploaded(function):
		return value.Value{}
	default:
		return convert.Omitted
	}
}

func unlessOnDeploy(policy, function value.Value) value.Value {
	if function.Get("onDeployUpdatePolicy").IsSet() {
		return value.Value{}
	}
	return policy
}

// sameTriggerResource takes projects/P/KIND/X, and a Firestore document's long path, for X.
func sameTriggerResource(d normalize.Difference) bool {
	return d.Either(func(short, long value.Value) bool {
		parts := strings.SplitN(long.Text(), "/", 4)
		return len(parts) == 4 && parts[0] == "projects" &&
			strings.TrimPrefix(parts[3], "(default)/documents/") == strings.TrimPrefix(short.Text(), "/")
	})
}

func noteNewVersion(p normalize.Pair) []string {
	from, to, moved := normalize.Moved(p.At("version_id"))
	if !moved {
		return nil
	}
	return []string{"the function was redeployed, perhaps with other code: version " + from + " is now " + to}
}

func tidyFunction(d *catalog.Draft) {
	d.Drop("https_trigger_url")
	if wasUploaded(d.Data) && d.At("source_repository").IsEmpty() {
		d.Remark("", "The function was deployed from an upload, which Terraform cannot express. "+
			"Set source_archive_bucket and source_archive_object before you change or recreate it.")
	}
	if !d.Data.Get("buildEnvironmentVariables").IsEmpty() {
		d.Remark("", "build_environment_variables are set live, but an import does not read them, "+
			"so writing them would plan a redeploy. Add them with the next change.")
	}
}
