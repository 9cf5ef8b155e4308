package fakegcp

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/value"
)

// ProjectNumber returns the number that the server gives a project.
func ProjectNumber(id string) string { return fmt.Sprintf("7%011d", crc32.ChecksumIEEE([]byte(id))) }

func (v view) projectID(idOrNumber string) string {
	return cmp.Or(v.projectIDs[idOrNumber], idOrNumber)
}

func (v view) projectObject(id string) value.Value {
	project := object("projectId", value.NewString(id)).
		With("projectNumber", value.NewString(ProjectNumber(id))).
		With("lifecycleState", value.NewString("ACTIVE"))
	kind, number, hasParent := strings.Cut(v.Parents["projects/"+id], "s/")
	if !hasParent {
		return project
	}
	return project.With("parent", object("type", value.NewString(kind)).With("id", value.NewString(number)))
}

// hierarchy serves one project, or the projects or folders in a parent.
func (v view) hierarchy(c call) value.Value {
	if project, ok := strings.CutPrefix(c.path, "projects/"); ok {
		return v.projectObject(v.projectID(project))
	}
	var children []value.Value
	for _, name := range slices.Sorted(maps.Keys(v.Parents)) {
		id, isWanted := strings.CutPrefix(name, c.path+"/")
		if !isWanted || v.Parents[name] != c.query.Get("parent") {
			continue
		}
		child := object("name", value.NewString(name)).With("state", value.NewString("ACTIVE"))
		if c.path == "projects" {
			child = child.With("name", value.NewString("projects/"+ProjectNumber(id)))
			child = child.With("projectId", value.NewString(id))
		}
		if slices.Contains(v.Deleted, id) {
			child = child.With("state", value.NewString("DELETE_REQUESTED"))
		}
		children = append(children, child)
	}
	children, answer := page(v, children, c.query.Get("pageToken"), c.query.Get("pageSize"))
	return withList(answer, c.path, children)
}

func (v view) isBelow(name, ancestor string) bool {
	for name != "" && name != ancestor {
		name = v.Parents[name]
	}
	return name != ""
}
