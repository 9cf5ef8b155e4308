// Package readers runs the catalog's list calls, and records how much they covered.
package readers

import (
	"context"
	"slices"

	"driftscan/internal/base/resource"
	"driftscan/internal/types/catalog"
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

// Request asks for one container's resources.
type Request struct {
	// Project may be a folder or an organization too.
	Project string
	Types   []*catalog.Type
	// Named has the types that were asked for by name, none of which is then optional.
	Named []string
	// Regions limits the read, if it has any. resource.Global counts as one.
	Regions []string
	// Expected are the resources that the states have. One with no name stands for all that its parent holds.
	Expected []catalog.ID
	// OnlyExpected leaves out the locations and parents that have none of those.
	OnlyExpected bool
	// ParentsInAnyProject are those of expected resources whose names have no project, as a bucket's has none.
	ParentsInAnyProject []catalog.ID
}

// Covers reports whether a resource is among those asked for.
func (r Request) Covers(id catalog.ID) bool {
	return slices.Contains(r.Types, id.Type) && r.coversLocation(id.Location)
}

// asksFor is Covers, and heeds OnlyExpected too.
func (r Request) asksFor(id catalog.ID) bool {
	if r.OnlyExpected && !slices.Contains(r.Expected, id) {
		return false
	}
	return r.Covers(id)
}

func (r Request) coversLocation(location string) bool {
	return len(r.Regions) == 0 || slices.Contains(r.Regions, resource.Region(location))
}

// Touches reports whether a gap hides any of what was asked for.
func (r Request) Touches(gap Gap) bool {
	if r.OnlyExpected {
		return slices.ContainsFunc(r.Expected, func(id catalog.ID) bool { return r.Covers(id) && gap.hides(id) })
	}
	hidesType := slices.ContainsFunc(r.Types, func(t *catalog.Type) bool { return slices.Contains(gap.Types, t.Name) })
	hidesRegion := len(r.Regions) == 0 || slices.ContainsFunc(r.Regions, gap.hidesLocation)
	return hidesType && hidesRegion
}

// regionsFor returns those of the request's regions in which any of the types can be.
func (r Request) regionsFor(types ...*catalog.Type) []string {
	return slices.DeleteFunc(slices.Clone(r.Regions), func(region string) bool {
		fits := func(t *catalog.Type) bool { return t.HasLocation() == (region != resource.Global) }
		return !slices.ContainsFunc(types, fits)
	})
}

// canHold reports whether the request's regions leave a type anywhere to be.
func (r Request) canHold(t *catalog.Type) bool {
	return len(r.Regions) == 0 || len(r.regionsFor(t)) > 0
}

// expectedOf returns the expected resources of the types that are in scope.
func (r Request) expectedOf(types []*catalog.Type) []catalog.ID {
	var ids []catalog.ID
	for _, id := range r.Expected {
		if slices.Contains(types, id.Type) && r.coversLocation(id.Location) {
			ids = append(ids, id)
		}
	}
	return ids
}
