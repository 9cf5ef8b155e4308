package fakegcp

import (
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

// resources answers the calls that the catalog's types need: policies, single objects and lists.
func (v view) resources(c call) value.Value {
	c.path = v.withProjectID(c)
	found := v.single(c)
	if found.Exists() && !c.isPost {
		return found
	}
	for _, r := range routes()[c.service] {
		target, matches := v.target(r, c)
		switch {
		case !matches || c.isPost != r.Body.Exists():
		case r.Layout == catalog.PolicyOfParent: // in any version of the API
			return v.policy(c, r, target)
		case r.version != c.version:
		case r.listsLocations:
			return v.locations(c, target)
		case v.canList(r, target):
			return v.list(c, r, target)
		}
	}
	return value.Value{}
}

func (v view) single(c call) value.Value {
	if a, ok := v.byName[serviceAndName{c.service, c.path}]; ok {
		return shownIn(c, a)
	}
	steps := strings.Split(c.path, "/")
	if c.service == "compute" && len(steps) == 2 { // how the provider finds a bucket's project
		id := v.projectID(steps[1])
		return object("name", value.NewString(id)).With("id", value.NewString(ProjectNumber(id)))
	}
	for _, r := range routes()[c.service] {
		if len(steps) == 2 && r.URL == steps[0] { // a name that is unique across projects
			return v.byName[serviceAndName{c.service, v.anywhere(c.service, r.Name+"/"+steps[1])}].Data
		}
	}
	return v.inside(c)
}

// inside serves a cluster's pools, which its own object has too.
func (v view) inside(c call) value.Value {
	const field = "nodePools"
	parent, rest, found := strings.Cut(c.path, "/"+field)
	holder, exists := v.byName[serviceAndName{c.service, parent}]
	switch {
	case !found || !exists:
		return value.Value{}
	case rest == "":
		return object(field, holder.Data.Get(field))
	default:
		isWanted := func(item value.Value) bool { return "/"+item.Get("name").Text() == rest }
		return holder.Data.Get(field).Filter(isWanted).First()
	}
}

// shownIn returns an object as the call's version of its API has it.
func shownIn(c call, a Asset) value.Value {
	switch {
	case c.service == "bigquery" && c.query.Get("accessPolicyVersion") != "3" && a.Data.Get("access").IsSet():
		return a.Data.With("access", a.Data.Get("access").Map(withoutCondition))
	case c.service != "cloudfunctions" || a.isFirstGeneration() == (c.version == "v1"):
		return a.Data
	case a.isFirstGeneration():
		return a.inSecondForm()
	default:
		return value.Value{}
	}
}

// listedAs returns an object as a list has it, or nothing if the call's parameters leave it out.
func listedAs(c call, r *route, a Asset) value.Value {
	data, filter := shownIn(c, a), c.query.Get("filter")
	differs := func(field string) bool { return c.query.Has(field) && c.query.Get(field) != data.Get(field).Text() }
	switch {
	case !data.Exists(), differs("name"), differs("type"),
		strings.Contains(filter, "GEN_2") && a.isFirstGeneration(),
		strings.Contains(filter, "state:ENABLED") && data.Get("state").Text() != "ENABLED",
		data.Get("deleted").True() && c.query.Get("showDeleted") != "true",
		c.service == "bigquery" && strings.HasPrefix(r.NameOf(data), "_") && c.query.Get("all") != "true":
		return value.Value{}
	case r.Summaries:
		return summary(r, data)
	case c.service == "storage" && data.Get("ipFilter").IsSet():
		return data.With("ipFilter", object("mode", data.At("ipFilter.mode")))
	case c.service == "iam" && c.query.Get("view") != "FULL":
		return data.Without("includedPermissions")
	default:
		return data
	}
}

// summary keeps only what names an object.
func summary(r *route, data value.Value) value.Value {
	name := r.NameOf(data)
	for _, m := range data.Members() {
		less := data.Without(m.Name)
		if r.NameOf(less) == name {
			data = less
		}
	}
	return data
}

// canList reports whether a collection's layout has a list at a place.
func (v view) canList(r *route, parent string) bool {
	scope := resource.WithoutProject(parent)
	kind, location, _ := strings.Cut(scope, "/")
	isLocation := kind == "locations" && !strings.Contains(location, "/")
	switch r.Layout {
	case catalog.ByProject:
		return scope == ""
	case catalog.ByLocation, catalog.AllLocations:
		return isLocation
	case catalog.EachLocation, catalog.KnownRegions:
		return isLocation && location != "-"
	case catalog.Global:
		return scope == "global"
	case catalog.Aggregated, catalog.AggregatedOnly:
		return slices.Contains([]string{"aggregated", "global", "regions", "zones"}, kind)
	case catalog.ByParent:
		_, exists := v.byName[serviceAndName{r.service, parent}]
		return exists
	default:
		return false
	}
}

// item is an object in a list.
type item struct {
	scope string
	data  value.Value
}

func (v view) list(c call, r *route, parent string) value.Value {
	wanted := resource.WithoutProject(parent)
	everywhere := wanted == "aggregated" || wanted == "locations/-"
	var items []item
	for _, a := range v.byProject[resource.Project(parent)] {
		holder, _, inCollection := strings.Cut(a.Name, "/"+r.Name+"/")
		inCollection = inCollection && !isChildOfListed(r, a)
		scope := resource.WithoutProject(holder)
		isCutOff := v.Unreachable != "" && strings.Contains(scope, "/"+v.Unreachable)
		isInScope := everywhere || scope == wanted
		if !inCollection || a.service() != c.service || !isInScope || isCutOff {
			continue
		}
		data := listedAs(c, r, a)
		if data.Exists() {
			items = append(items, item{scope, data})
		}
	}
	answer := value.NewObject()
	if !quirks[c.service].noPaging {
		items, answer = page(v, items, c.query.Get("pageToken"), c.query.Get("pageSize"), c.query.Get("maxResults"))
	}
	if wanted == "aggregated" {
		return answer.With("items", v.byScope(r, items))
	}
	objects := make([]value.Value, len(items))
	for i, found := range items {
		objects[i] = found.data
	}
	return withList(v.withUnreachable(c, answer), itemsField(r), objects)
}

// isChildOfListed tells a zone's records, whose names start with the zone's, from the zones.
func isChildOfListed(r *route, a Asset) bool {
	return slices.ContainsFunc(services.All().TypesOfAsset(a.Type), func(t *catalog.Type) bool {
		return t.Parent != nil && t.Parent.Source.Collection == r.Collection
	})
}

func itemsField(r *route) string {
	switch {
	case r.Items != "":
		return r.Items
	case r.service == "compute":
		return "items"
	default:
		return r.Name
	}
}

func (v view) withUnreachable(c call, answer value.Value) value.Value {
	field := quirks[c.service].unreachable
	switch {
	case field == "" || v.Unreachable == "":
		return answer
	case field == "warnings":
		warning := object("code", value.NewString("REGION_UNREACHABLE")).With("region", value.NewString(v.Unreachable))
		return answer.With(field, value.NewList(warning))
	default:
		return answer.With(field, texts(v.Unreachable))
	}
}

func (v view) byScope(r *route, items []item) value.Value {
	objects := map[string][]value.Value{}
	for _, found := range items {
		objects[found.scope] = append(objects[found.scope], found.data)
	}
	scopes := value.MustParse(`{"regions/me-west1": {"warning": {"code": "NO_RESULTS_ON_PAGE"}}}`)
	for _, scope := range slices.Sorted(maps.Keys(objects)) {
		scopes = scopes.With(scope, object(r.Name, value.NewList(objects[scope]...)))
	}
	if v.Unreachable != "" {
		scopes = scopes.With("regions/"+v.Unreachable, value.MustParse(`{"warning": {"code": "UNREACHABLE"}}`))
	}
	return scopes
}

// locations lists two regions, and any other in which the project has something of the service.
func (v view) locations(c call, project string) value.Value {
	regions := []string{"europe-west1", "us-central1"}
	for _, a := range v.byProject[resource.Project(project)] {
		location := resource.Location(a.Name)
		if a.service() == c.service && location != resource.Global {
			regions = append(regions, location)
		}
	}
	slices.Sort(regions)
	var items []value.Value
	for _, region := range slices.Compact(regions) {
		location := object("name", value.NewString(project+"/locations/"+region))
		items = append(items, location.With("locationId", value.NewString(region)))
	}
	items, answer := page(v, items, c.query.Get("pageToken"), c.query.Get("pageSize"))
	return withList(answer, "locations", items)
}
