// Package serviceusage defines a project's enabled APIs.
package serviceusage

import (
	"net/url"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

var enabled = &catalog.Collection{
	API: &catalog.API{
		Name:               "serviceusage.googleapis.com",
		EndpointVariable:   "GOOGLE_SERVICE_USAGE_CUSTOM_ENDPOINT",
		Endpoint:           "https://serviceusage.googleapis.com/v1/",
		Discovery:          "serviceusage/v1",
		ResourcesOutliveIt: true,
	},
	Name:        "services",
	Permissions: []string{"serviceusage.services.list"},
	AssetType:   "serviceusage.googleapis.com/Service",
	Query: url.Values{
		"filter":   {"state:ENABLED"},
		"pageSize": {"200"},
		"fields":   {"services(name,state),nextPageToken"}, // each API's configuration is large
	},
}

// Service is an API that is enabled.
var Service = catalog.Definition{
	Name:     "google_project_service",
	Identity: catalog.Identity{Path: "projects/{project}/services/{service}", Report: "{project}/{service}"},
	Source: catalog.Source{
		Collection: enabled,
		Takes:      func(service catalog.Asset) bool { return service.Data.Get("state").Text() != "DISABLED" },
		Object:     "GoogleApiServiceusageV1Service",
	},
	Attributes: catalog.Attributes{
		"disable_on_destroy":         catalog.ProviderOnly,
		"disable_dependent_services": catalog.ProviderOnly,
	},
	// Google enables many with a project, and each API enables those that it needs.
	NeverUnmanaged: true,
	Code: catalog.Code{
		File:  "apis",
		Label: func(o catalog.Object) string { return strings.TrimSuffix(o.ID.Name, ".googleapis.com") },
		Tidy:  tidyService,
	},
}

// internal are the APIs that come with others, and that the provider refuses to manage.
var internal = []string{
	"dataproc-control.googleapis.com",
	"source.googleapis.com",
	"stackdriverprovisioning.googleapis.com",
	"bigquery-json.googleapis.com",
}

func tidyService(d *catalog.Draft) {
	d.Set("disable_on_destroy", value.NewBool(false)) // as an import leaves it; before provider 7 its default is true
	forgetsDeletionPolicy := d.Provider.Minor == 32 || d.Provider.Minor == 33
	if d.Provider.Major == 7 && forgetsDeletionPolicy {
		d.FirstPlan = "each enabled API, with provider 7.32 or 7.33"
	}
	if slices.Contains(internal, d.ID.Name) {
		d.Unplannable = "it refuses this API, which is enabled together with another"
	}
}
