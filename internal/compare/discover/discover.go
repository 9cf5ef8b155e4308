// Package discover finds what no state has among the assets whose types have no reader. It does no I/O.
package discover

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/types/assettypes"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/iam"
	"driftscan/internal/types/services"
)

// Scope says what to look for.
type Scope struct {
	// Catalog has the types that are left to their readers.
	Catalog *catalog.Catalog
	// Types, if there are any, are the only ones.
	Types   []string
	Regions []string
}

func (s Scope) wants(typeName string) bool {
	t := s.Catalog.Find(typeName)
	hasReader := t != nil && t.HasReader()
	isAskedFor := len(s.Types) == 0 || slices.Contains(s.Types, typeName)
	return isAskedFor && !hasReader
}

func (s Scope) wantsResources(row *assettypes.Row) bool {
	return row.Role.CanBeUnmanaged() && s.wants(row.Type())
}

func (s Scope) wantsGrants(row *assettypes.Row) bool {
	return row.HasGrants && s.wants(row.GrantType())
}

// counts reports whether the assets of a row are only counted, since they can be no finding.
func (s Scope) counts(row *assettypes.Row) bool {
	isLeftToReader := len(s.Catalog.TypesOfAsset(row.AssetType)) > 0
	return len(s.Types) == 0 && !isLeftToReader && !row.Role.CanBeUnmanaged() && row.Role != assettypes.Bulk
}

// Wanted returns what to ask the inventory for.
func (s Scope) Wanted() snapshot.Wanted {
	var wanted snapshot.Wanted
	for _, row := range assettypes.Rows() {
		// Only a resource's body tells its name, where the inventory goes by its number.
		namesHolders := s.wantsGrants(row) && row.Role != assettypes.Bulk
		if s.wantsResources(row) || s.counts(row) || namesHolders {
			wanted.Resources = append(wanted.Resources, row.AssetType)
		}
		if s.wantsGrants(row) {
			wanted.Policies = append(wanted.Policies, row.AssetType)
		}
	}
	wanted.Resources, wanted.Policies = slices.Compact(wanted.Resources), slices.Compact(wanted.Policies)
	return wanted
}

// TypeCount returns the number of resource types that are looked for.
func (s Scope) TypeCount() int {
	types := map[string]bool{}
	for _, row := range assettypes.Rows() {
		if s.wantsResources(row) {
			types[row.Type()] = true
		}
	}
	return len(types)
}

// asset is the little that is kept of one, so that a large inventory takes little memory.
type asset struct {
	row     *assettypes.Row
	project string
	// name is the one that people know. listedAs is the inventory's, which may have a number in its place.
	name, listedAs string
	labels         value.Value
	owner          string
	holdsSecret    bool
	// isCandidate is set if it is a finding that no state has it.
	isCandidate bool
	grants      []iam.Grant
}

type assetKey struct {
	row  *assettypes.Row
	name string
}

// Assets gathers what a search finds.
type Assets struct {
	Scope
	byName map[assetKey]*asset
	// counted has the number of assets that can be no finding, by asset type.
	counted map[string]int
}

// NewAssets returns an empty collection.
func NewAssets(scope Scope) *Assets {
	return &Assets{Scope: scope, byName: map[assetKey]*asset{}, counted: map[string]int{}}
}

// Add takes an asset, or its policy, or both.
func (all *Assets) Add(found snapshot.Found) {
	if len(all.Regions) > 0 && !slices.Contains(all.Regions, resource.Region(resource.Location(found.Name))) {
		return
	}
	row := assettypes.Find(found.Type, found.Name)
	isResource := found.Data.Exists() || !found.Policy.Exists()
	_, isLeftToReader := all.Catalog.Object(found.Asset)
	canBeUnmanaged := row != nil && row.Role.CanBeUnmanaged()
	if isResource && !isLeftToReader && !canBeUnmanaged {
		all.counted[strings.Clone(found.Type)]++
	}
	if row == nil {
		return
	}
	wantsResource, wantsGrants := all.wantsResources(row), all.wantsGrants(row)
	if !wantsResource && !wantsGrants {
		return
	}
	a := all.byName[assetKey{row, found.Name}]
	if a == nil {
		name := strings.Clone(found.Name)
		a = &asset{row: row, project: found.Project, name: name, listedAs: name}
		all.byName[assetKey{row, name}] = a
	}
	if isResource {
		a.describe(found.Data)
		isOnItsOwn := !row.IsAttached(found.Data) && !assettypes.IsDeleted(found.Data)
		a.isCandidate = wantsResource && !isLeftToReader && isOnItsOwn
	}
	if found.Policy.Exists() && wantsGrants {
		a.grants = iam.GrantsIn(found.Policy, found.Ancestors)
	}
}

func (a *asset) describe(data value.Value) {
	a.labels = assettypes.Labels(data).Clone()
	given := cmp.Or(data.Get("responsePolicyName").Text(), data.Get("ruleName").Text(), data.Get("name").Text())
	// Compute and Cloud DNS give names that start with a letter, and their inventory may go by number.
	mayGoByNumber := strings.HasPrefix(a.row.AssetType, "compute.") || strings.HasPrefix(a.row.AssetType, "dns.")
	last := resource.LastSegment(a.listedAs)
	switch {
	case given == "" || resource.LastSegment(given) == last:
	case mayGoByNumber && isNumber(last), strings.HasPrefix(given, "projects/"):
		a.name = strings.TrimSuffix(a.listedAs, last) + resource.LastSegment(given)
	}
	a.holdsSecret = services.FetchesSecret(a.row.Type()) || services.HasSecretOn(a.row.Type(), data)
	a.owner = a.row.Owner(a.name, data)
}

func isNumber(text string) bool { return resource.IsProjectNumber(text) }
