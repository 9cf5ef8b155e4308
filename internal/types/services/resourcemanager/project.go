// Package resourcemanager defines projects, folders and organizations, as the holders of their IAM policies.
package resourcemanager

import (
	"slices"
	"strings"

	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/owners"
)

var itself = &catalog.Collection{
	API: &catalog.API{
		Name:               "cloudresourcemanager.googleapis.com",
		EndpointVariable:   "GOOGLE_RESOURCE_MANAGER_CUSTOM_ENDPOINT",
		Endpoint:           "https://cloudresourcemanager.googleapis.com/v1/",
		ResourcesOutliveIt: true,
	},
	Layout:      catalog.Itself,
	Permissions: []string{"resourcemanager.projects.get"},
	AssetType:   "cloudresourcemanager.googleapis.com/Project",
}

// Project is not checked itself. A state that has it owns its policy.
var Project = catalog.Definition{
	Name:       "google_project",
	HolderOnly: true,
	Identity:   catalog.Path("projects/{project}"),
	Source:     catalog.Source{Collection: itself},
	Policy: &catalog.Policy{
		Attribute:    "project",
		Resource:     "{project}",
		Permission:   "resourcemanager.projects.getIamPolicy",
		Gcloud:       "projects VERB {project}",
		ByPost:       true,
		OfContainer:  true,
		AuditConfigs: true,
		Owner:        defaultGrantOwner,
	},
	// Its id is projects/PROJECT.
	Claimants: []catalog.Claimant{{Name: "google_project", Path: "projects/{project}"}},
	Audit:     catalog.Audit{LoggedAs: []string{"project"}},
}

// firebaseAdminRoles are those that Firebase gives its Admin SDK's account, as its products are switched on.
var firebaseAdminRoles = []string{
	"roles/firebase.sdkAdminServiceAgent", "roles/firebaseappcheck.admin", "roles/firebaseauth.admin",
	"roles/firebasedatabase.admin", "roles/iam.serviceAccountTokenCreator",
}

// defaultGrantOwner knows the roles that this project's own default accounts are made with.
// Another project's could be anyone's, and any other role was given by a person.
func defaultGrantOwner(project catalog.Object, role, member string) string {
	number, account := project.Data.Get("projectNumber").Text(), strings.TrimPrefix(member, "serviceAccount:")
	isFirebases := owners.IsFirebaseAdmin(account) &&
		strings.HasSuffix(account, "@"+project.ID.Container+".iam.gserviceaccount.com")
	switch {
	case role == "roles/editor" && account == number+"-compute@developer.gserviceaccount.com",
		role == "roles/editor" && account == project.ID.Container+"@appspot.gserviceaccount.com",
		role == "roles/cloudbuild.builds.builder" && account == number+"@cloudbuild.gserviceaccount.com":
		return catalog.Google
	case isFirebases && slices.Contains(firebaseAdminRoles, role):
		return "Firebase"
	default:
		return ""
	}
}
