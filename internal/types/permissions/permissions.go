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
			api.Permissions = sortedSet(append(api.Permissions, collection.Permissions...))
			api.MustBeEnabled = api.MustBeEnabled || collection.API.ResourcesOutliveIt
			byName[api.Name] = api
		}
	}
	var apis []API
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		apis = append(apis, byName[name])
	}
	return apis
}

// ToDiscover is what --discover needs beside the types' own.
var ToDiscover = API{
	Name:          gcp.CloudAsset.Name,
	Permissions:   []string{"cloudasset.assets.listIamPolicy", "cloudasset.assets.listResource"},
	MustBeEnabled: true,
}

// WithDiscover adds ToDiscover to some APIs.
func WithDiscover(apis []API) []API {
	all := append(slices.Clone(apis), ToDiscover)
	slices.SortFunc(all, func(a, b API) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Names returns the permissions of all the APIs, sorted.
func Names(apis []API) []string {
	var names []string
	for _, api := range apis {
		names = append(names, api.Permissions...)
	}
	return sortedSet(names)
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

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
