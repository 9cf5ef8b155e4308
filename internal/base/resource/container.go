package resource

import "strings"

// A container is where a resource lives: a project's id or number, "folders/110" or "organizations/42".

// How the names of the containers above projects start.
const (
	Folders       = "folders/"
	Organizations = "organizations/"
)

// IsAboveProjects reports whether a container is a folder or an organization.
func IsAboveProjects(container string) bool {
	return strings.HasPrefix(container, Folders) || strings.HasPrefix(container, Organizations)
}

// Container returns the container that a name such as projects/P/topics/T or folders/110/sinks/S starts with, or "".
func Container(name string) string {
	if !IsAboveProjects(name) {
		return Project(name)
	}
	kind, rest, _ := strings.Cut(name, "/")
	number, _, _ := strings.Cut(rest, "/")
	return kind + "/" + number
}

// Name returns a container's name in the APIs: projects/P, folders/110 or organizations/42.
func Name(container string) string {
	if IsAboveProjects(container) {
		return container
	}
	return "projects/" + container
}

// Describe names a container in a sentence.
func Describe(container string) string {
	if IsAboveProjects(container) {
		return container
	}
	return "project " + container
}
