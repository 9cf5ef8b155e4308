// Package artifactregistry defines Artifact Registry's repositories.
package artifactregistry

import (
	"net/url"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
	"driftscan/internal/types/services/owners"
)

var api = &catalog.API{
	Name:             "artifactregistry.googleapis.com",
	EndpointVariable: "GOOGLE_ARTIFACT_REGISTRY_CUSTOM_ENDPOINT",
	Endpoint:         "https://artifactregistry.googleapis.com/v1/",
	Discovery:        "artifactregistry/v1",
}

var repositories = &catalog.Collection{
	API:         api,
	Name:        "repositories",
	Layout:      catalog.EachLocation,
	Permissions: []string{"artifactregistry.repositories.list"},
	AssetType:   "artifactregistry.googleapis.com/Repository",
	Query:       url.Values{"pageSize": {"1000"}},
	Locations: &catalog.Collection{
		API:         api,
		Name:        "locations",
		Permissions: []string{"artifactregistry.locations.list"},
	},
}

const upstreams = "virtual_repository_config.upstream_policies"

// Repository is a repository of packages or images.
var Repository = catalog.Definition{
	Name: "google_artifact_registry_repository",
	Identity: catalog.Identity{
		Path:    "projects/{project}/locations/{location}/repositories/{repository_id}",
		Resolve: inLowerCase,
	},
	Source: catalog.Listed(repositories, "Repository"),
	Policy: &catalog.Policy{
		Attribute:  "repository",
		Permission: "artifactregistry.repositories.getIamPolicy",
		Gcloud:     "artifacts repositories VERB {name} --location={location} --project={project}",
	},
	Attributes: catalog.Attributes{
		"docker_config":               {EvenEmpty: true},
		"maven_config":                {EvenEmpty: true},
		"maven_config.version_policy": {Convert: convert.OrText("VERSION_POLICY_UNSPECIFIED")},
		upstreams:                     {Key: "id", Unordered: true},
		upstreams + ".repository":     catalog.Refers("google_artifact_registry_repository.id"),

		"remote_repository_config.disable_upstream_validation": catalog.SentOnCreation,
		"remote_repository_config.no_cache":                    {EvenEmpty: true, Switch: true},

		"cleanup_policies":    {Convert: convert.Entries, Key: "id"},
		"cleanup_policies.id": {From: convert.MapKey},

		"cleanup_policies.condition.package_name_prefixes":            catalog.Unordered,
		"cleanup_policies.condition.tag_prefixes":                     catalog.Unordered,
		"cleanup_policies.condition.version_name_prefixes":            catalog.Unordered,
		"cleanup_policies.most_recent_versions.package_name_prefixes": catalog.Unordered,
	},
	Labels:        "labels",
	DefaultLabels: true,
	Rules: []normalize.Rule{
		normalize.CaseRule("format"),
		normalize.DurationRule("cleanup_policies.condition.newer_than", "cleanup_policies.condition.older_than"),
		normalize.DefaultRule("maven_config.version_policy", "VERSION_POLICY_UNSPECIFIED"),
	},
	Owner: owners.ByName(
		owners.Name{Owner: "Cloud Functions", Pattern: `gcf-artifacts`},
		owners.Name{Owner: "Cloud Run", Pattern: `cloud-run-source-deploy`},
		owners.Name{Owner: "App Engine", Pattern: `gae-(standard|flexible)`},
		owners.Name{Owner: "Firebase App Hosting", Pattern: `firebaseapphosting-images`},
	),
	Code: catalog.Code{File: "repositories"},
}

// inLowerCase is for code that gives a multi-region as "US", which the state then keeps.
func inLowerCase(id catalog.ID, _ value.Value) catalog.ID {
	id.Location = strings.ToLower(id.Location)
	return id
}
