package readers

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// Source is where live objects come from: Google's APIs, a snapshot or the asset inventory.
type Source interface {
	// Read never fails: what it could not read is a Gap of the result.
	Read(ctx context.Context, request Request) *Inventory
	// ProjectNumber returns the number of a project, or "" if the source does not have it.
	ProjectNumber(ctx context.Context, id string) (string, error)
	// ProjectID returns the id of a project, or the number again if that is not to be had.
	ProjectID(ctx context.Context, number string) string
}

// Request asks for one project's resources.
type Request struct {
	Project string
	Types   []resource.Type
	// Regions limits the read, if it has any. resource.Global counts as one.
	Regions []string
	// Expected has the locations in which states have resources.
	Expected map[resource.Type][]string
}

// Expect notes that there should be a resource at id's location.
func (r Request) Expect(id resource.ID) {
	if !slices.Contains(r.Expected[id.Type], id.Location) {
		r.Expected[id.Type] = append(r.Expected[id.Type], id.Location)
	}
}

// Covers reports whether a resource is among those asked for.
func (r Request) Covers(id resource.ID) bool {
	return slices.Contains(r.Types, id.Type) && (len(r.Regions) == 0 || slices.Contains(r.Regions, resource.Region(id.Location)))
}

// Touches reports whether a gap hides any of what was asked for.
func (r Request) Touches(gap Gap) bool {
	return slices.ContainsFunc(gap.Types, func(t resource.Type) bool { return slices.Contains(r.Types, t) }) &&
		(len(r.Regions) == 0 || slices.ContainsFunc(r.Regions, gap.hides))
}

// Inventory is what a read of one project found, and how far that can be relied on.
type Inventory struct {
	Project string
	Assets  []Asset
	// Searched has an entry for each type that was looked for: the regions, or none for everywhere.
	Searched map[resource.Type][]string
	Gaps     []Gap
	// SizeGaps are the gaps among instance group managers, which matter only to fixed-size pools.
	SizeGaps []Gap
}

// Gap is a part of a project that could not be read.
type Gap struct {
	Types    []resource.Type `json:"types,omitempty"`
	Location string          `json:"location,omitempty"` // "" is everywhere
	API      string          `json:"api,omitempty"`
	Cause    string          `json:"cause"`
	// Vacant means that nothing can be there, as when an API is off. It is an error only if a state says otherwise.
	Vacant bool `json:"vacant,omitzero"`
	// Everyone means that the cause has nothing to do with the project, as with bad credentials.
	Everyone bool `json:"everyone,omitzero"`
}

// hides takes a zone and its region as one, since a regional resource spans its zones.
func (g Gap) hides(location string) bool {
	return g.Location == "" || resource.Region(g.Location) == resource.Region(location)
}

// GapAt returns why the absence of a resource would prove nothing, or nil if it would.
func (inv *Inventory) GapAt(id resource.ID) *Gap {
	for i, gap := range inv.Gaps {
		if slices.Contains(gap.Types, id.Type) && gap.hides(id.Location) {
			return &inv.Gaps[i]
		}
	}
	regions, searched := inv.Searched[id.Type]
	switch {
	case !searched:
		return &Gap{Types: []resource.Type{id.Type}, Cause: "the source does not cover this type"}
	case len(regions) > 0 && !slices.Contains(regions, resource.Region(id.Location)):
		return &Gap{Types: []resource.Type{id.Type}, Location: id.Location, Cause: "the source does not cover this location"}
	default:
		return nil
	}
}

// Uncovered words the parts of a request that were not looked for, in which unmanaged resources go unseen.
func (inv *Inventory) Uncovered(request Request) []string {
	var parts []string
	for _, t := range request.Types {
		asked := job{listingsFor(t)[0], Request{Regions: request.Regions}, []resource.Type{t}}.regionsToAsk()
		if len(asked) > 0 && len(request.Regions) > 0 && asked[0] == "" {
			asked = request.Regions
		}
		switch regions, searched := inv.Searched[t]; {
		case len(asked) == 0:
		case !searched:
			parts = append(parts, string(t))
		case len(regions) > 0 && slices.ContainsFunc(asked, func(region string) bool { return !slices.Contains(regions, region) }):
			parts = append(parts, string(t)+" outside "+strings.Join(regions, ", "))
		}
	}
	return parts
}

// Objects returns the resources in the assets, pools and NATs among them, in a stable order,
// and the gaps that make the read incomplete whatever the states hold.
func (inv *Inventory) Objects() ([]Object, []Gap) {
	var gaps []Gap
	found, sizes := inv.sortAssets()
	var objects []Object
	for _, o := range found {
		if o.ID.Type == resource.Cluster || o.ID.Type == resource.NodePool {
			var gap *Gap
			if o, gap = inv.withSizes(o, sizes); gap != nil {
				gaps = append(gaps, *gap)
			}
		}
		objects = append(objects, o)
		objects = append(objects, inv.children(o)...)
	}
	slices.SortFunc(objects, func(a, b Object) int { return resource.Compare(a.ID, b.ID) })
	slices.SortFunc(gaps, func(a, b Gap) int { return strings.Compare(a.Location, b.Location) })
	return objects, append(slices.DeleteFunc(slices.Clone(inv.Gaps), func(gap Gap) bool { return gap.Vacant }), gaps...)
}

// sortAssets puts pools that came as assets of their own into their clusters, and indexes the group managers' sizes.
func (inv *Inventory) sortAssets() (map[resource.ID]Object, map[string]int64) {
	found, sizes := map[resource.ID]Object{}, map[string]int64{}
	for _, asset := range inv.Assets {
		if asset.Type == groupManagers.assetType {
			sizes[managerKey(asset.Name)] = int64(asset.Data.Get("targetSize").Float())
		} else if o, ok := asset.Object(); ok {
			o.ID.Project = inv.Project
			if _, known := found[o.ID]; !known || o.Unreadable == "" {
				found[o.ID] = o
			}
		}
	}
	for id, pool := range found {
		if id.Type != resource.NodePool {
			continue
		}
		if cluster, ok := found[id.ParentID()]; ok {
			others := cluster.Data.Get("nodePools").Filter(func(p value.Value) bool { return p.Get("name").Text() != id.Name })
			cluster.Data = cluster.Data.With("nodePools", value.NewList(append(others.Items(), pool.Data)...))
			found[cluster.ID] = cluster
			delete(found, id)
		}
	}
	return found, sizes
}

// withSizes adds sizes to a pool, or to a cluster's pools.
func (inv *Inventory) withSizes(o Object, sizes map[string]int64) (Object, *Gap) {
	var anyGap *Gap
	sized := func(pool value.Value) value.Value {
		pool, gap := inv.withSize(pool, sizes)
		if gap != nil {
			anyGap = gap
		}
		return pool
	}
	if o.ID.Type == resource.NodePool {
		o.Data = sized(o.Data)
		return o, anyGap
	}
	if !o.Data.At("autopilot.enabled").True() && o.Data.Get("nodePools").Kind() == value.List {
		o.Data = o.Data.With("nodePools", o.Data.Get("nodePools").Map(sized))
	}
	return o, anyGap
}

// children adds a gap if the parent's list of them is malformed.
func (inv *Inventory) children(parent Object) []Object {
	var children []Object
	for _, t := range resource.Types() {
		if t.Info().Parent != parent.ID.Type {
			continue
		}
		list := parent.Data.Get(registered[t].within)
		malformed := list.IsSet() && list.Kind() != value.List
		for _, data := range list.Items() {
			name := data.Get("name").Clone().Text()
			if malformed = malformed || name == ""; name != "" {
				children = append(children, Object{ID: parent.ID.Child(t, name), Data: data, parent: &parent})
			}
		}
		if malformed {
			cause := fmt.Sprintf("%s is malformed: its %s is not a list of named objects", parent.ID, registered[t].within)
			inv.Gaps = append(inv.Gaps, Gap{Types: []resource.Type{t}, Location: parent.ID.Location, Cause: cause})
		}
	}
	return children
}
