// Package resource names the supported resource types, and identifies resources of them.
package resource

import "slices"

// Type is a Terraform resource type that driftscan supports.
type Type string

// The supported types.
const (
	Function        Type = "google_cloudfunctions_function"
	Function2       Type = "google_cloudfunctions2_function"
	Cluster         Type = "google_container_cluster"
	NodePool        Type = "google_container_node_pool"
	AttachedCluster Type = "google_container_attached_cluster"
	Router          Type = "google_compute_router"
	NAT             Type = "google_compute_router_nat"
	Backend         Type = "google_compute_backend_service"
	RegionBackend   Type = "google_compute_region_backend_service"
)

// Info is what every stage needs to know of a type.
type Info struct {
	Type Type
	// Family names the file that generated code of this type goes in.
	Family string
	// Path is the long import id after "projects/P/". L, PARENT and NAME stand for the rest.
	Path string
	// Location is the attribute that holds L. A global type has none.
	Location string
	// Parent is the type whose API object holds this one, and ParentAttribute names it.
	Parent          Type
	ParentAttribute string
}

// registry is the one place where a type is registered. Parents come before their children.
var registry = []Info{
	{Type: Function, Family: "functions", Path: "locations/L/functions/NAME", Location: "region"},
	{Type: Function2, Family: "functions", Path: "locations/L/functions/NAME", Location: "location"},
	{Type: Cluster, Family: "clusters", Path: "locations/L/clusters/NAME", Location: "location"},
	{
		Type: NodePool, Family: "clusters", Path: "locations/L/clusters/PARENT/nodePools/NAME", Location: "location",
		Parent: Cluster, ParentAttribute: "cluster",
	},
	{Type: AttachedCluster, Family: "clusters", Path: "locations/L/attachedClusters/NAME", Location: "location"},
	{Type: Router, Family: "nat", Path: "regions/L/routers/NAME", Location: "region"},
	{
		Type: NAT, Family: "nat", Path: "regions/L/routers/PARENT/NAME", Location: "region",
		Parent: Router, ParentAttribute: "router",
	},
	{Type: Backend, Family: "backend_services", Path: "global/backendServices/NAME"},
	{Type: RegionBackend, Family: "backend_services", Path: "regions/L/backendServices/NAME", Location: "region"},
}

// Types returns every supported type.
func Types() []Type {
	types := make([]Type, len(registry))
	for i, info := range registry {
		types[i] = info.Type
	}
	return types
}

// Order is the type's place among Types, or -1.
func (t Type) Order() int {
	return slices.IndexFunc(registry, func(info Info) bool { return info.Type == t })
}

// Supported reports whether t is one of Types.
func (t Type) Supported() bool { return t.Order() >= 0 }

// Info describes a supported type.
func (t Type) Info() Info { return registry[t.Order()] }
