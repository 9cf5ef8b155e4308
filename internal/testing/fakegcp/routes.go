package fakegcp

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

// quirk is what the catalog does not say of a service.
type quirk struct {
	// alias stands for the service in its endpoint.
	alias    string
	noPaging bool
	// unreachable is the field in which a list names the locations that it lacks.
	unreachable string
}

var quirks = map[string]quirk{
	"cloudfunctions": {unreachable: "unreachable"},
	"container":      {unreachable: "missingZones", noPaging: true},
	"dns":            {alias: "clouddns"}, // providers 5 and 6 cut "/dns/" out of an endpoint
	"sqladmin":       {unreachable: "warnings"},
}

// otherEndpoints are those that the provider or driftscan calls, and that list no type.
var otherEndpoints = map[string]string{
	"GOOGLE_CLOUD_ASSET_CUSTOM_ENDPOINT": "cloudasset/v1/",
	"GOOGLE_IAM_CUSTOM_ENDPOINT":         "iam/v1/",
}

// endpointOf returns where the server has an API: the service's name, and then the path of its default endpoint.
func endpointOf(api *catalog.API) string {
	service := serviceOf(api.Name)
	_, path, _ := strings.Cut(strings.TrimPrefix(api.Endpoint, "https://"), "/")
	return cmp.Or(quirks[service].alias, service) + "/" + strings.TrimPrefix(path, service+"/")
}

// call is a request, taken apart.
type call struct {
	service, version, path string
	query                  url.Values
	isPost                 bool
	body                   value.Value
}

// On plain-http endpoints the provider's clients repeat the version, some with the service's name before it.
var address = regexp.MustCompile(`^/(\w+)/(?:(?:(?:sql|dns)/)?(v\d\w*)/)+(.*)$`)

func parseCall(path string) (call, bool) {
	match := address.FindStringSubmatch(path)
	if match == nil {
		return call{}, false
	}
	c := call{service: match[1], version: match[2], path: match[3]}
	for service, q := range quirks {
		if q.alias == c.service {
			c.service = service
		}
	}
	return c, true
}

// route is where one of the catalog's collections is served.
type route struct {
	*catalog.Collection
	service, version string
	pattern          *regexp.Regexp
	// holder is the collection whose items have the policies, for a route to policies.
	holder         *catalog.Collection
	listsLocations bool
}

var placeholders = strings.NewReplacer(
	`\{path\}`, `(?P<path>(?:projects|folders|organizations)/.+)`,
	`\{project\}`, `(?P<project>[^/]+)`,
	`\{parent\}`, `(?P<parent>[^/]+)`,
)

func newRoute(collection *catalog.Collection) *route {
	template, ok := parseCall("/" + endpointOf(collection.API) + cmp.Or(collection.URL, "{path}/"+collection.Name))
	if !ok {
		panic("fakegcp finds no version in the address of " + collection.API.Name + "'s " + collection.Name)
	}
	pattern := regexp.MustCompile("^" + placeholders.Replace(regexp.QuoteMeta(template.path)) + "$")
	return &route{Collection: collection, service: template.service, version: template.version, pattern: pattern}
}

// routes has every collection of the catalog, by service.
var routes = sync.OnceValue(func() map[string][]*route {
	byService := map[string][]*route{}
	routeOf := func(collection *catalog.Collection) *route {
		service := serviceOf(collection.API.Name)
		i := slices.IndexFunc(byService[service], func(r *route) bool { return r.Collection == collection })
		if i >= 0 {
			return byService[service][i]
		}
		r := newRoute(collection)
		byService[service] = append(byService[service], r)
		return r
	}
	for _, t := range services.All().Types() {
		for _, collection := range t.Collections() {
			routeOf(collection)
			if collection.Locations != nil {
				routeOf(collection.Locations).listsLocations = true
			}
		}
		if t.IsGrant() {
			routeOf(t.Source.Collection).holder = t.Parent.Source.Collection
		}
	}
	return byService
})

// target returns the name of what a call lists below, or asks the policy of. It fails if the call is another route's.
func (v view) target(r *route, c call) (string, bool) {
	match := r.pattern.FindStringSubmatch(c.path)
	if match == nil {
		return "", false
	}
	part := func(name string) string {
		i := r.pattern.SubexpIndex(name)
		if i >= 0 {
			return match[i]
		}
		return ""
	}
	switch {
	case part("path") != "":
		return part("path"), true
	case part("parent") != "" && r.holder != nil:
		return v.anywhere(c.service, r.holder.Name+"/"+part("parent")), true
	default:
		return "projects/" + cmp.Or(part("project"), c.query.Get("project")), true
	}
}

// withProjectID spells a path's project by its id, where a call has its number or "-".
func (v view) withProjectID(c call) string {
	below, ok := strings.CutPrefix(c.path, "projects/")
	end := strings.IndexAny(below, "/:")
	if !ok || end < 0 {
		return c.path
	}
	project, rest := below[:end], below[end:]
	if project == "-" {
		name, _, _ := strings.Cut(rest[1:], ":")
		project = Asset{Name: v.anywhere(c.service, name)}.project()
	}
	return "projects/" + v.projectID(project) + rest
}
