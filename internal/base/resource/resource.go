// Package resource reads the names that Google gives resources, projects and locations.
package resource

import (
	"regexp"
	"strings"
)

// Global is the location of a resource whose name has none.
const Global = "global"

// Relative returns a link from "projects/" on. Anything else is returned as it is.
func Relative(link string) string {
	start := strings.Index(link, "/projects/")
	if start < 0 || strings.HasPrefix(link, "projects/") {
		return link
	}
	return link[start+1:]
}

// LastSegment returns the name that a link ends in.
func LastSegment(link string) string { return link[strings.LastIndexByte(link, '/')+1:] }

// Project returns the id or number of the project that a name such as projects/P/topics/T is in, or "".
func Project(name string) string {
	rest, ok := strings.CutPrefix(name, "projects/")
	if !ok {
		return ""
	}
	project, _, _ := strings.Cut(rest, "/")
	return project
}

// WithoutProject returns what follows the project in a link, which may give the project by id or by number.
func WithoutProject(link string) string {
	_, rest, _ := strings.Cut(strings.TrimPrefix(Relative(link), "projects/"), "/")
	return rest
}

// Location returns the region or zone in a link, or Global.
func Location(link string) string {
	kind, rest, _ := strings.Cut(WithoutProject(link), "/")
	if kind != "locations" && kind != "regions" && kind != "zones" {
		return Global
	}
	location, _, _ := strings.Cut(rest, "/")
	return location
}

// Region returns the region of a zone. Any other location is returned as it is.
func Region(location string) string {
	parts := strings.SplitN(location, "-", 3)
	if len(parts) < 3 {
		return location
	}
	return parts[0] + "-" + parts[1]
}

var regionPattern = regexp.MustCompile(`^[a-z]+-[a-z]+[0-9]+$`)

// IsRegion reports whether name has the form of a region's, such as europe-west1.
func IsRegion(name string) bool { return regionPattern.MatchString(name) }

var projectPattern = regexp.MustCompile(`^([a-z0-9.-]+:)?[A-Za-z0-9][\w-]*$`)

// CanNameProject reports whether a text has the form of a project's id or number.
func CanNameProject(text string) bool { return projectPattern.MatchString(text) }

// IsProjectNumber tells a project's number from its id, which starts with a letter.
func IsProjectNumber(project string) bool {
	return project != "" && strings.Trim(project, "0123456789") == ""
}
