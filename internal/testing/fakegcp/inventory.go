package fakegcp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

// inventory serves assets.list. It has an asset's object or its policy, as contentType asks, and never both.
func (v view) inventory(c call) value.Value {
	source := v.Assets
	if v.Inventory != nil {
		source = v.Inventory
	}
	var listed []value.Value
	for _, stored := range source {
		project := stored.project()
		if !v.isBelow(resource.Name(project), strings.TrimSuffix(c.path, "/assets")) {
			continue
		}
		for _, a := range v.inventoried(stored) {
			entry := envelope(c, a, project)
			if entry.Exists() {
				listed = append(listed, entry)
			}
		}
	}
	for _, a := range projectless {
		entry := envelope(c, a, "")
		if entry.Exists() {
			listed = append(listed, entry.Without("ancestors"))
		}
	}
	listed, answer := page(v, listed, c.query.Get("pageToken"), c.query.Get("pageSize"))
	return withList(answer, "assets", listed)
}

// projectless are assets of our types that a listing has beside the projects' own.
var projectless = []Asset{
	{Type: "iam.googleapis.com/Role", Name: "organizations/1/roles/auditor", Data: value.MustParse(`{"title": "A"}`)},
	{Type: "pubsub.googleapis.com/Topic", Name: "_deleted-topic_", Data: value.MustParse(`{"labels": {}}`)},
	{
		Type: "compute.googleapis.com/SecurityPolicy",
		Name: "locations/global/securityPolicies/1",
		Data: value.MustParse(`{"name": "1"}`),
	},
}

// namedByNumber has the services whose assets' names have the project's number.
var namedByNumber = []string{"gkemulticloud", "logging", "monitoring", "secretmanager", "serviceusage"}

func numbered(container string) string {
	if resource.IsAboveProjects(container) {
		return container
	}
	return "projects/" + ProjectNumber(container)
}

// patterns has each regular expression that a listing has named.
var patterns sync.Map // string -> *regexp.Regexp

// isOfType takes an asset type, or a regular expression for some.
func isOfType(a Asset, wanted string) bool {
	pattern, isKnown := patterns.Load(wanted)
	if !isKnown {
		pattern, _ = patterns.LoadOrStore(wanted, regexp.MustCompile("^(?:"+wanted+")$"))
	}
	return pattern.(*regexp.Regexp).MatchString(a.Type)
}

func envelope(c call, a Asset, project string) value.Value {
	entry := object("name", value.NewString("//"+a.service()+".googleapis.com/"+a.Name)).
		With("assetType", value.NewString(a.Type)).
		With("ancestors", texts(numbered(project)))
	content := c.query.Get("contentType")
	switch {
	case !slices.ContainsFunc(c.query["assetTypes"], func(wanted string) bool { return isOfType(a, wanted) }):
		return value.Value{}
	case content == "":
		return entry
	case content == "RESOURCE" && a.Data.Exists():
		return entry.With("resource", object("data", a.Data))
	case content == "IAM_POLICY" && !a.Policy.IsEmpty():
		return entry.With("iamPolicy", a.Policy)
	default:
		return value.Value{}
	}
}

// inventoried returns what the inventory makes of an asset, with the service's quirks: names by number or with no
// project, zonal clusters under zones/, pools as assets of their own, and first-generation functions twice.
func (v view) inventoried(a Asset) []Asset {
	o, isOurs := services.All().Object(catalog.Asset{Type: a.Type, Name: a.Name, Data: a.Data})
	if !isOurs {
		return []Asset{a}
	}
	t, project := o.ID.Type, a.project()
	collection := t.Listed().Source.Collection
	var others []Asset
	switch {
	case collection.NotInInventory:
		return nil
	case t.Identity.Worldwide:
		a.Name = o.ID.Name
	case resource.IsAboveProjects(project):
		a.Data = object("name", value.NewString(a.Name))
	case collection.Layout == catalog.Itself:
		a.Name = "projects/" + ProjectNumber(project)
		a.Data = v.projectObject(project)
	case collection.OtherName != nil && collection.OtherName(a.Data) != "":
		o.ID.Name = collection.OtherName(a.Data)
		a.Name = o.ID.Path()
	case a.service() == "iam" && collection.Layout == catalog.ByParent:
		account := v.byName[serviceAndName{a.service(), o.ID.ParentID().Path()}]
		o.ID.Parent = cmp.Or(account.Data.Get("uniqueId").Text(), o.ID.Parent)
		a.Name = o.ID.Path()
	case collection.Layout == catalog.ByParent:
		zone := v.byName[serviceAndName{a.service(), o.ID.ParentID().Path()}]
		o.ID.Container = ProjectNumber(project) + "/locations/global"
		o.ID.Parent = cmp.Or(zone.Data.Get("id").Text(), o.ID.Parent)
		a.Name = o.ID.Path()
	case a.service() == "gkemulticloud":
		a.Data = a.Data.With("name", value.NewString(strings.Replace(a.Name, project, ProjectNumber(project), 1)))
	case a.service() == "container" && resource.Region(o.ID.Location) != o.ID.Location:
		a.Name = strings.Replace(a.Name, "/locations/", "/zones/", 1)
	case a.isFirstGeneration():
		const secondType = "cloudfunctions.googleapis.com/Function"
		others = append(others, Asset{Type: secondType, Name: a.Name, Data: a.inSecondForm()})
	}
	if slices.Contains(namedByNumber, a.service()) {
		a.Name = strings.Replace(a.Name, "projects/"+project, "projects/"+ProjectNumber(project), 1)
	}
	return slices.Concat(others, childrenInside(t, a), []Asset{a})
}

// childrenInside returns what is inside an object, and has an asset type of its own.
func childrenInside(t *catalog.Type, parent Asset) []Asset {
	var children []Asset
	for _, child := range t.Children {
		field := child.Source.Within
		if field == "" || child.AssetType() == "" {
			continue
		}
		for _, data := range parent.Data.Get(field).Items() {
			name := parent.Name + "/" + field + "/" + data.Get("name").Text()
			children = append(children, Asset{Type: child.AssetType(), Name: name, Data: data})
		}
	}
	return children
}
