package fakegcp

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/value"
)

// ProjectNumber returns the number that the server gives a project.
func ProjectNumber(id string) string { return fmt.Sprintf("7%011d", crc32.ChecksumIEEE([]byte(id))) }

func (v view) hierarchy(c call) value.Value {
	if len(c.parts) == 2 && c.parts[0] == "projects" {
		id := c.parts[1]
		for known := range v.index {
			if ProjectNumber(known) == id {
				id = known
			}
		}
		return value.MustParse(fmt.Sprintf(`{"projectId": %q, "projectNumber": %q}`, id, ProjectNumber(id)))
	}
	var children []value.Value
	for _, name := range slices.Sorted(maps.Keys(v.Parents)) {
		id, isWanted := strings.CutPrefix(name, c.path+"/")
		if !isWanted || v.Parents[name] != c.query.Get("parent") {
			continue
		}
		child := object("name", value.NewString(name)).With("state", value.NewString("ACTIVE"))
		if c.path == "projects" {
			child = child.With("name", value.NewString("projects/"+ProjectNumber(id))).With("projectId", value.NewString(id))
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
	return name == ancestor || v.Parents[name] != "" && v.isBelow(v.Parents[name], ancestor)
}

// inventory serves assets.list with the service's quirks: attached clusters under the project's
// number, zonal clusters under zones/, pools as assets of their own, and first-generation
// functions under both function types.
func (v view) inventory(c call) value.Value {
	source := v.Assets
	if v.Inventory != nil {
		source = v.Inventory
	}
	var listed []value.Value
	add := func(a Asset, project string) {
		if !slices.Contains(c.query["assetTypes"], a.Type) {
			return
		}
		envelope := object("name", value.NewString("//"+a.service()+".googleapis.com/"+a.Name)).
			With("assetType", value.NewString(a.Type)).With("ancestors", texts("projects/"+ProjectNumber(project)))
		if c.query.Get("contentType") == "RESOURCE" {
			envelope = envelope.With("resource", object("data", a.Data))
		}
		listed = append(listed, envelope)
	}
	for _, a := range source {
		project := a.project()
		if !v.isBelow("projects/"+project, strings.TrimSuffix(c.path, "/assets")) {
			continue
		}
		switch a.collection() {
		case "attachedClusters":
			a.Name = strings.Replace(a.Name, project, ProjectNumber(project), 1)
			a.Data = a.Data.With("name", value.NewString(a.Name))
		case "clusters":
			if strings.Count(a.scope(), "-") == 2 {
				a.Name = strings.Replace(a.Name, "/locations/", "/zones/", 1)
			}
			for _, pool := range a.Data.Get("nodePools").Items() {
				add(Asset{"container.googleapis.com/NodePool", a.Name + "/nodePools/" + pool.Get("name").Text(), pool}, project)
			}
		case "functions":
			if a.isFirstGeneration() {
				add(Asset{"cloudfunctions.googleapis.com/Function", a.Name, value.MustParse(fmt.Sprintf(`{"name": %q, "environment": "GEN_1"}`, a.Name))}, project)
			}
		}
		add(a, project)
	}
	listed, answer := page(v, listed, c.query.Get("pageToken"), c.query.Get("pageSize"))
	return withList(answer, "assets", listed)
}

// logEntries applies no filter but the project, so a client must cope with entries it did not ask for.
func (v view) logEntries(body []byte) value.Value {
	request, _ := value.Parse(body)
	entries := slices.DeleteFunc(slices.Clone(v.Log), func(entry value.Value) bool {
		return !strings.HasPrefix(entry.Get("logName").Text(), request.Get("resourceNames").First().Text()+"/")
	})
	entries, answer := page(v, entries, request.Get("pageToken").Text(), request.Get("pageSize").Text())
	return withList(answer, "entries", entries)
}

func (v view) objects(c call) value.Value {
	bucket, name, _ := strings.Cut(strings.TrimPrefix(c.path, "b/"), "/o")
	if name != "" {
		return v.Objects[bucket+name]
	}
	var items []value.Value
	for _, path := range slices.Sorted(maps.Keys(v.Objects)) {
		if strings.HasPrefix(path, bucket+"/"+c.query.Get("prefix")) {
			items = append(items, object("name", value.NewString(path[len(bucket)+1:])))
		}
	}
	items, answer := page(v, items, c.query.Get("pageToken"))
	return withList(answer, "items", items)
}
