package resourcemanager

import "driftscan/internal/types/catalog"

var apiV3 = &catalog.API{
	Name:               "cloudresourcemanager.googleapis.com",
	EndpointVariable:   "GOOGLE_RESOURCE_MANAGER_V3_CUSTOM_ENDPOINT",
	Endpoint:           "https://cloudresourcemanager.googleapis.com/v3/",
	ResourcesOutliveIt: true,
}

// above is the source of a container above projects. Only its policy is asked for, so it needs no permission.
func above(kind string) catalog.Source {
	assetType := "cloudresourcemanager.googleapis.com/" + kind
	return catalog.Source{Collection: &catalog.Collection{API: apiV3, Layout: catalog.Itself, AssetType: assetType}}
}

// Folder is not checked itself.
var Folder = catalog.Definition{
	Name:       "google_folder",
	HolderOnly: true,
	Optional:   true,
	Identity:   catalog.Path("folders/{folder}"),
	Source:     above("Folder"),
	Policy: &catalog.Policy{
		Attribute:   "folder",
		Permission:  "resourcemanager.folders.getIamPolicy",
		Gcloud:      "resource-manager folders VERB {folder}",
		ByPost:      true,
		OfContainer: true,
	},
	Audit: catalog.Audit{LoggedAs: []string{"folder"}},
}

// Organization is not checked itself.
var Organization = catalog.Definition{
	Name:       "google_organization",
	HolderOnly: true,
	Optional:   true,
	Identity:   catalog.Path("organizations/{org_id}"),
	Source:     above("Organization"),
	Policy: &catalog.Policy{
		Attribute:   "org_id",
		Resource:    "{org_id}",
		Permission:  "resourcemanager.organizations.getIamPolicy",
		Gcloud:      "organizations VERB {org_id}",
		ByPost:      true,
		OfContainer: true,
	},
	Audit: catalog.Audit{LoggedAs: []string{"organization"}},
}
