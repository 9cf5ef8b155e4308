package readers

import (
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/types/catalog"
)

// Inventory is what a read of one project found, and how far that can be relied on.
type Inventory struct {
	Project string
	// Number is the project's, if the source has it or a policy needs it.
	Number string
	// Exists is set if anything in the read shows that there is such a project.
	Exists bool
	Assets []catalog.Asset
	// Searched has an entry for each type that was looked for: the regions, or none for everywhere.
	Searched map[string][]string
	Gaps     []Gap
	// DependencyGaps are those in the collections that types only draw on. They matter only where one is needed.
	DependencyGaps []Gap
	// MayLackDependencies is set for a source that does not say whether it has those collections.
	MayLackDependencies bool
}

// Gap is a part of a project that could not be read. Snapshots store it.
type Gap struct {
	Types []string `json:"types,omitempty"`
	// Location, Parent and Name narrow it. Each that is "" means all.
	Location string `json:"location,omitempty"`
	Parent   string `json:"parent,omitempty"`
	Name     string `json:"name,omitempty"`

	API   string `json:"api,omitempty"`
	Cause string `json:"cause"`
	// Vacant means that nothing can be there, as when an API is off. It is an error only if a state says otherwise.
	Vacant bool `json:"vacant,omitzero"`
	// InEveryProject means that the cause has nothing to do with the project, as with bad credentials.
	InEveryProject bool `json:"everyone,omitzero"`
	// Permission is the one that the caller lacks, if that is the cause.
	Permission string `json:"permission,omitempty"`
	// Unavailable means that nothing failed: the source does not have it, or its parent is switched off.
	Unavailable bool `json:"unavailable,omitzero"`
}

func (g Gap) hides(id catalog.ID) bool {
	hidesParent := g.Parent == "" || g.Parent == id.Parent
	hidesName := g.Name == "" || g.Name == id.Name
	return hidesParent && hidesName && slices.Contains(g.Types, id.Type.Name) && g.hidesLocation(id.Location)
}

// hidesLocation takes a zone and its region as one, since a regional resource spans its zones.
func (g Gap) hidesLocation(location string) bool {
	return g.Location == "" || resource.Region(g.Location) == resource.Region(location)
}

// NotCovered is the cause of the gap for a type that was not looked for.
const NotCovered = "the source does not cover this type"

// GapAt returns why the absence of a resource would prove nothing, or nil if it would.
func (inv *Inventory) GapAt(id catalog.ID) *Gap {
	for i, gap := range inv.Gaps {
		if gap.hides(id) {
			return &inv.Gaps[i]
		}
	}
	types := []string{id.Type.Name}
	regions, searched := inv.Searched[id.Type.Name]
	switch {
	case !searched:
		return &Gap{Types: types, Cause: NotCovered, Unavailable: true}
	case len(regions) > 0 && !slices.Contains(regions, resource.Region(id.Location)):
		return &Gap{Types: types, Location: id.Location, Cause: "the source does not cover this location"}
	default:
		return nil
	}
}

// Uncovered words the parts of a request that were not looked for, in which unmanaged resources go unseen.
func (inv *Inventory) Uncovered(request Request) []string {
	var parts []string
	for _, t := range request.Types {
		isReportedAsAnother := t.IsGrant() && !t.ListsAllParts()
		if t.NeverUnmanaged || isReportedAsAnother || !request.canHold(t) {
			continue
		}
		regions, searched := inv.Searched[t.Name]
		if !searched {
			parts = append(parts, t.Name)
		} else if len(regions) > 0 && !includesAll(regions, request, t) {
			parts = append(parts, t.Name+" outside "+strings.Join(regions, ", "))
		}
	}
	return parts
}

// includesAll reports whether the regions that were searched are all that a live read would ask.
func includesAll(searched []string, request Request, t *catalog.Type) bool {
	wanted := request.regionsFor(t)
	if len(wanted) == 0 {
		wanted = t.Listed().Source.Collection.Regions
	}
	lacks := func(region string) bool { return !slices.Contains(searched, region) }
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, lacks)
}
