// Package cloudfunctions defines the two generations of Cloud Functions.
package cloudfunctions

import (
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

var (
	apiV1 = &catalog.API{
		Name:             "cloudfunctions.googleapis.com",
		EndpointVariable: "GOOGLE_CLOUD_FUNCTIONS_CUSTOM_ENDPOINT",
		Endpoint:         "https://cloudfunctions.googleapis.com/v1/",
		Discovery:        "cloudfunctions/v1",
	}
	apiV2 = &catalog.API{
		Name:             "cloudfunctions.googleapis.com",
		EndpointVariable: "GOOGLE_CLOUDFUNCTIONS2_CUSTOM_ENDPOINT",
		Endpoint:         "https://cloudfunctions.googleapis.com/v2/",
		Discovery:        "cloudfunctions/v2",
	}
)

var policy = &catalog.Policy{
	Attribute:             "cloud_function",
	Permission:            "cloudfunctions.functions.getIamPolicy",
	Gcloud:                "functions VERB {name} --region={location} --project={project}",
	GcloudLacksConditions: true,
	OwnerMayOpen:          true,
}

var audit = catalog.Audit{LoggedAs: []string{"cloud_function", "audited_resource"}}

// environment is the entry for a function's environment variables.
var environment = catalog.Attribute{Masked: true, MayHoldSecret: true}

// isFirstGeneration sorts out the assets of the v2 API's type, which may stand for a function of either generation.
func isFirstGeneration(asset catalog.Asset) bool {
	data := asset.Data
	hasFirstForm := data.Get("runtime").Exists() && !data.Get("buildConfig").Exists()
	generation := data.Get("environment").Text()
	isFirstByForm := generation == "" && hasFirstForm
	return asset.Type == functions.AssetType || generation == "GEN_1" || isFirstByForm
}

func owner(o catalog.Object) string {
	tool := o.Label("deployment-tool")
	switch {
	case tool == "firebase-extensions" || o.Labels().Get("goog-firebase-ext").Exists():
		return "Firebase Extensions"
	case strings.HasPrefix(tool, "cli-firebase") || o.Labels().Get("firebase-functions-codebase").Exists():
		return "Firebase"
	default:
		return ""
	}
}

// The references by which a function's code names other resources.
const (
	accountEmail = "google_service_account.email"
	bucketName   = "google_storage_bucket.name"
	secretID     = "google_secret_manager_secret.secret_id"
)

func ingressLimit(path string) catalog.Risk {
	isLimited := func(function value.Value) bool {
		return strings.HasPrefix(function.At(path).Text(), "ALLOW_INTERNAL")
	}
	return catalog.Protection("ingress is open to the internet", isLimited, path)
}
