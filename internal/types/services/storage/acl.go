package storage

import (
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// projectRoles has the roles that a new bucket gives each of its project's groups.
var projectRoles = map[string][]string{
	"projectOwner":  {"roles/storage.legacyBucketOwner", "roles/storage.legacyObjectOwner"},
	"projectEditor": {"roles/storage.legacyBucketOwner", "roles/storage.legacyObjectOwner"},
	"projectViewer": {"roles/storage.legacyBucketReader", "roles/storage.legacyObjectReader"},
}

// isProjectRole knows the grants by which a new bucket gives access to its project's owners, editors and viewers.
func isProjectRole(bucket catalog.ID, role, member string) bool {
	group, project, _ := strings.Cut(member, ":")
	// An export may know the bucket's project by its number alone.
	isOwn := project == bucket.Container || resource.IsProjectNumber(bucket.Container)
	return isOwn && slices.Contains(projectRoles[group], role)
}

// legacyRoles has the role as which a bucket's policy shows each role of its ACL.
var legacyRoles = map[string]string{
	"OWNER":  "roles/storage.legacyBucketOwner",
	"WRITER": "roles/storage.legacyBucketWriter",
	"READER": "roles/storage.legacyBucketReader",
}

// predefinedEntries has what the predefined ACLs give to others than the project's groups.
var predefinedEntries = map[string]string{
	"authenticatedRead": "READER:allAuthenticatedUsers",
	"publicRead":        "READER:allUsers",
	"publicReadWrite":   "WRITER:allUsers",
}

// aclClaimant is a type whose resources set entries of a bucket's ACL.
func aclClaimant(name string) catalog.Claimant {
	return catalog.Claimant{Name: name, Path: "projects/{project}/buckets/{bucket}", Grants: isEntryOfACL}
}

func isEntryOfACL(state value.Value, grant catalog.Object) bool {
	entries := append(state.Get("role_entity").Texts(),
		predefinedEntries[state.Get("predefined_acl").Text()],
		state.Get("role").Text()+":"+state.Get("entity").Text())
	return slices.ContainsFunc(entries, func(entry string) bool {
		role, entity, _ := strings.Cut(entry, ":")
		return legacyRoles[role] == grant.Data.Get("role").Text() && isGrantee(entity, grant)
	})
}

var projectGroups = map[string]string{"owners": "projectOwner", "editors": "projectEditor", "viewers": "projectViewer"}

// isGrantee reports whether an ACL's entity is a grant's member.
func isGrantee(entity string, grant catalog.Object) bool {
	member := grant.Data.Get("member").Text()
	memberKind, memberName, _ := strings.Cut(member, ":")
	kind, name, _ := strings.Cut(entity, "-")
	switch kind {
	case "user":
		isAccount := memberKind == "user" || memberKind == "serviceAccount"
		return isAccount && strings.EqualFold(name, memberName)
	case "group", "domain":
		return memberKind == kind && strings.EqualFold(name, memberName)
	case "project":
		// An entity has the project's number and a member its id, so other projects cannot be told apart.
		team, project, _ := strings.Cut(name, "-")
		isOwn := slices.Contains(grant.Parent.Containers, "projects/"+project)
		isOwnButNamesAnother := isOwn && memberName != grant.ID.Container
		mayBeTheSame := resource.IsProjectNumber(project) && !isOwnButNamesAnother
		projectFits := project == memberName || mayBeTheSame
		return projectGroups[team] == memberKind && projectFits
	default:
		return entity == member
	}
}
