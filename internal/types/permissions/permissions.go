// Package permissions works out what a scan of some types asks of Google Cloud.
// The command, the manual and the example role all take their lists from here.
package permissions

import (
	"maps"
	"slices"
	"strings"

	"driftscan/internal/live/gcp"
	"driftscan/internal/types/catalog"
)

// API is one API that a scan calls.
type API struct {
	Name        string
	Permissions []string
	// MustBeEnabled is set if its resources exist while it is disabled. Any other is then taken to have none.
	MustBeEnabled bool
}

// For returns what a scan of the types needs in each project, sorted by name.
func For(types []*catalog.Type) []API {
	// Any scan may have to match a project's number to its id.
	lookup := API{Name: gcp.ResourceManager.Name, Permissions: []string{gcp.ProjectLookupPermission}}
	byName := map[string]API{lookup.Name: lookup}
	for _, t := range types {
		for _, collection := range t.Collections() {
			api := byName[collection.API.Name]
			api.Name = collection.API.Name
			api.Permissions = append(api.Permissions, collection.Permissions...)
			slices.Sort(api.Permissions)
			api.Permissions = slices.Compact(api.Permissions)
			api.MustBeEnabled = api.MustBeEnabled || collection.API.ResourcesOutliveIt
			byName[api.Name] = api
		}
	}
	return slices.SortedFunc(maps.Values(byName), compareNames)
}

func compareNames(a, b API) int { return strings.Compare(a.Name, b.Name) }

// ToDiscover is what --discover needs beside the types' own.
var ToDiscover = API{
	Name:          gcp.CloudAsset.Name,
	Permissions:   []string{gcp.ListPoliciesPermission, gcp.ListResourcesPermission},
	MustBeEnabled: true,
}

// WithDiscover adds ToDiscover to some APIs.
func WithDiscover(apis []API) []API {
	all := append(slices.Clone(apis), ToDiscover)
	slices.SortFunc(all, compareNames)
	return all
}

// MustBeEnabled returns the names of the APIs without which a scan is incomplete.
func MustBeEnabled(apis []API) []string {
	var names []string
	for _, api := range apis {
		if api.MustBeEnabled {
			names = append(names, api.Name)
		}
	}
	return names
}
