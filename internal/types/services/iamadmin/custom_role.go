package iamadmin

import (
	"net/url"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var roles = &catalog.Collection{
	API:         api,
	Name:        "roles",
	Permissions: []string{"iam.roles.list"},
	AssetType:   "iam.googleapis.com/Role",
	// Without the full view, roles have no permissions.
	Query: url.Values{"view": {"FULL"}, "pageSize": {"1000"}},
}

// CustomRole is a project's own role.
var CustomRole = catalog.Definition{
	Name:     "google_project_iam_custom_role",
	Identity: catalog.Path("projects/{project}/roles/{role_id}"),
	Source: catalog.Source{
		Collection: roles,
		Takes:      func(role catalog.Asset) bool { return !role.Data.Get("deleted").True() },
		Object:     "Role",
	},
	InGrants:   catalog.InGrants{Role: "name"},
	Attributes: catalog.Attributes{"permissions": {From: "includedPermissions"}},
	Rules:      []normalize.Rule{normalize.DefaultRule("stage", firstStage)},
	Code: catalog.Code{
		File:  "roles",
		Label: func(o catalog.Object) string { return o.ID.Name }, // so that it is in snake case
		Tidy:  tidyRole,
	},
}

// firstStage is the one that the API leaves out. The provider's default is another.
const firstStage = "ALPHA"

func tidyRole(d *catalog.Draft) {
	if d.At("stage").IsEmpty() {
		d.Set("stage", value.NewString(firstStage))
	}
}
