package iam

import (
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// label names a grant's block after its resource, role and member: assets_object_viewer_all_users.
func label(o catalog.Object) string {
	g := grantIn(o.Data)
	holder, _, _ := strings.Cut(o.ID.Parent, "@")
	role := resource.LastSegment(g.role)
	if holder != "" { // the resource's type already says which service the role is of
		role = role[strings.LastIndexByte(role, '.')+1:]
	}
	return strings.Join([]string{holder, role, shortMember(g.member), g.condition.Get("title").Text()}, " ")
}

func shortMember(member string) string {
	if _, workload, ok := strings.Cut(member, ".svc.id.goog["); ok {
		return workload // NAMESPACE/ACCOUNT
	}
	kind, name, hasKind := strings.Cut(member, ":")
	if !hasKind || strings.HasPrefix(kind, "project") { // allUsers, or projectViewer:PROJECT
		return kind
	}
	name, _, _ = strings.Cut(name, "@")
	return resource.LastSegment(strings.TrimSuffix(name, "/*"))
}

// distinction tells apart members with the same short name, by their kind and their domain or project.
func distinction(o catalog.Object) string {
	member := grantIn(o.Data).member
	kind, _, _ := strings.Cut(member, ":")
	_, domain, _ := strings.Cut(member, "@")
	if kind == "serviceAccount" {
		return strings.TrimSuffix(domain, ".iam.gserviceaccount.com")
	}
	return strings.ToLower(kind + " " + domain)
}

// hasNamesake is the field of a grant's object that is set if another grant differs only in its condition's text.
const hasNamesake = "hasNamesake"

func markNamesakes(grants []catalog.Object) {
	first := make(map[string]int, len(grants))
	for i, g := range grants {
		earlier, seen := first[g.ID.Name]
		if !seen {
			first[g.ID.Name] = i
		} else if grants[earlier].ID != g.ID {
			grants[earlier].Data = grants[earlier].Data.With(hasNamesake, value.NewBool(true))
			grants[i].Data = g.Data.With(hasNamesake, value.NewBool(true))
		}
	}
}

// checkImportable finds the grants that no import id can name. The id has only the words of a condition's title.
func checkImportable(d *catalog.Draft) {
	condition := grantIn(d.Data).condition
	title := condition.Get("title").Text()
	switch {
	case d.Data.Get(hasNamesake).True():
		d.Unplannable = "it cannot import a grant whose role, member and condition's title another grant has too"
	case title == "" && !condition.IsEmpty():
		d.Unplannable = "it requires a title for the condition"
	case title != strings.Join(strings.Fields(title), " "):
		d.Unplannable = "it can import a grant only if its condition's title has single spaces between words"
	}
}
