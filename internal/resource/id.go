package resource

import (
	"cmp"
	"regexp"
	"strings"
)

// Global is the location of a resource that has none.
const Global = "global"

// ID identifies a resource, whichever way a state or an API spells it.
type ID struct {
	Type     Type
	Project  string
	Location string
	Parent   string // the name of a pool's cluster or a NAT's router
	Name     string
}

// String returns the long import id.
func (id ID) String() string {
	parts := strings.Split(id.Type.Info().Path, "/")
	for i, part := range parts {
		if field := id.field(part); field != nil {
			parts[i] = *field
		}
	}
	return "projects/" + id.Project + "/" + strings.Join(parts, "/")
}

func (id *ID) field(placeholder string) *string {
	switch placeholder {
	case "L":
		return &id.Location
	case "PARENT":
		return &id.Parent
	case "NAME":
		return &id.Name
	default:
		return nil
	}
}

// ParentID identifies the cluster of a pool, or the router of a NAT.
func (id ID) ParentID() ID {
	return ID{Type: id.Type.Info().Parent, Project: id.Project, Location: id.Location, Name: id.Parent}
}

// Child identifies a resource of type t that id holds.
func (id ID) Child(t Type, name string) ID {
	return ID{Type: t, Project: id.Project, Location: id.Location, Parent: id.Name, Name: name}
}

// Compare orders ids by project, type, location and name.
func Compare(a, b ID) int {
	if a.Project != b.Project {
		return cmp.Compare(a.Project, b.Project)
	}
	return cmp.Or(cmp.Compare(a.Type.Order(), b.Type.Order()), cmp.Compare(a.Location, b.Location),
		cmp.Compare(a.Parent, b.Parent), cmp.Compare(a.Name, b.Name))
}

// ParseID reads a long id of type t, or a link or asset name that ends in one.
func ParseID(t Type, link string) (ID, bool) {
	parts, pattern := strings.Split(Relative(link), "/"), strings.Split(t.Info().Path, "/")
	if len(parts) != len(pattern)+2 || parts[0] != "projects" || parts[1] == "" {
		return ID{}, false
	}
	id := ID{Type: t, Project: parts[1], Location: Global}
	for i, want := range pattern {
		got := parts[i+2]
		if field := id.field(want); field != nil && got != "" {
			*field = got
		} else if got != want && (want != "locations" || got != "zones") { // GKE's older spelling
			return ID{}, false
		}
	}
	return id, true
}

// Relative returns a link from "projects/" on. Anything else is returned as it is.
func Relative(link string) string {
	if i := strings.Index(link, "/projects/"); i >= 0 && !strings.HasPrefix(link, "projects/") {
		return link[i+1:]
	}
	return link
}

// LastSegment returns the name that a link ends in.
func LastSegment(link string) string { return link[strings.LastIndexByte(link, '/')+1:] }

// Region returns the region of a zone. Any other location is returned as it is.
func Region(location string) string {
	if parts := strings.SplitN(location, "-", 3); len(parts) == 3 {
		return parts[0] + "-" + parts[1]
	}
	return location
}

var regionPattern = regexp.MustCompile(`^[a-z]+-[a-z]+[0-9]+$`)

// IsRegion reports whether name has the form of a region's, such as europe-west1.
func IsRegion(name string) bool { return regionPattern.MatchString(name) }

// IsProjectNumber tells a project's number from its id, which starts with a letter.
func IsProjectNumber(project string) bool {
	return project != "" && strings.Trim(project, "0123456789") == ""
}
