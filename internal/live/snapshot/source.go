package snapshot

import (
	"cmp"
	"context"
	"slices"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// Read implements readers.Source.
func (s *Store) Read(_ context.Context, request readers.Request) *readers.Inventory {
	inventory := &readers.Inventory{Project: request.Project, Gaps: slices.Clone(s.malformedAnywhere)}
	inventory.Number = s.numbers[request.Project]
	if resource.IsProjectNumber(request.Project) {
		inventory.Number = request.Project
	}
	for _, p := range []*project{s.projects[request.Project], s.projects[s.numbers[request.Project]]} {
		if p == nil {
			continue
		}
		inventory.Exists = true
		inventory.Gaps = append(inventory.Gaps, p.malformed...)
		inventory.Assets = appendAssets(inventory.Assets, p.assets)
		if p.coverage != nil {
			inventory.Searched, inventory.DependencyGaps = p.coverage.Searched, p.coverage.DependencyGaps
			inventory.Gaps = append(inventory.Gaps, p.coverage.Gaps...)
		}
	}
	types := catalog.NamesOf(request.Types)
	if !inventory.Exists {
		absent := readers.Gap{Types: types, Cause: "the snapshot has nothing of this project"}
		if resource.IsAboveProjects(request.Project) {
			absent.Cause, absent.Unavailable = readers.NotCovered, true
		}
		inventory.Gaps = append(inventory.Gaps, absent)
	} else if inventory.Searched == nil {
		s.inferCoverage(inventory)
	}
	for _, parent := range request.ParentsInAnyProject {
		s.addPolicyFromAnyProject(inventory, parent)
	}
	inventory.Gaps = slices.DeleteFunc(inventory.Gaps, func(gap readers.Gap) bool { return !request.Touches(gap) })
	return inventory
}

func appendAssets(assets []catalog.Asset, stored []*storedAsset) []catalog.Asset {
	for _, s := range stored {
		if s.data == nil {
			continue
		}
		asset := catalog.Asset{Type: s.assetType, Name: s.name}
		data, _ := value.Parse(s.data) // it was parsed before
		if s.content == policyContent {
			asset.Policy = data
		} else {
			asset.Data = data
		}
		assets = append(assets, asset)
	}
	return assets
}

// addPolicyFromAnyProject is for a resource whose own project is not known.
func (s *Store) addPolicyFromAnyProject(inventory *readers.Inventory, holder catalog.ID) {
	found := s.worldwide[resource.WithoutProject(holder.Path())]
	isResource := func(stored *storedAsset) bool { return stored.content == resourceContent }
	inventory.Assets = appendAssets(inventory.Assets, slices.DeleteFunc(slices.Clone(found), isResource))
	if len(found) == 0 {
		inventory.Gaps = append(inventory.Gaps, readers.Gap{
			Types:  catalog.NamesOf(holder.Type.Children),
			Parent: holder.Name,
			Cause:  "the source lacks it, and it may be in a project that the source does not cover",
		})
	}
}

// inferCoverage is for exports, which do not say what was asked for.
func (s *Store) inferCoverage(inventory *readers.Inventory) {
	inventory.Searched = map[string][]string{}
	for _, t := range s.types.Types() {
		if s.holdsAny(t) || slices.Contains(s.Complete, t) {
			inventory.Searched[t.Name] = nil
		}
	}
	inventory.MayLackDependencies = true
	if s.numbers[inventory.Project] == "" && !resource.IsProjectNumber(inventory.Project) {
		inventory.Gaps = append(inventory.Gaps, s.numberGaps()...)
	}
}

// holdsAny reports whether the store has an asset of the kind that a type's objects come in.
func (s *Store) holdsAny(t *catalog.Type) bool {
	if t.IsGrant() {
		return s.seen[assetName{assetType: t.Parent.AssetType(), content: policyContent}]
	}
	isListedByParent := t.Source.Collection != nil && t.Parent != nil
	if isListedByParent && !s.holdsAny(t.Parent) { // only the parent tells which name goes with its number
		return false
	}
	return s.seen[assetName{assetType: t.AssetType(), content: resourceContent}] ||
		s.seen[assetName{assetType: t.Listed().AssetType(), content: resourceContent}]
}

// findNumberGaps returns a gap for each asset type that is held under a number whose project is not known.
func (s *Store) findNumberGaps() []readers.Gap {
	const cause = "the export names a project by its number alone, which may be this one: " +
		"export cloudresourcemanager.googleapis.com/Project too"
	var gaps []readers.Gap
	found := map[string]bool{}
	for _, asset := range s.assets {
		project := resource.Project(asset.name)
		isNameless := resource.IsProjectNumber(project) && s.ids[project] == ""
		isOurs := len(s.types.TypesOfAsset(asset.assetType)) > 0
		if asset.data != nil && isNameless && isOurs && !found[asset.assetType] {
			found[asset.assetType] = true
			gaps = append(gaps, readers.Gap{Types: s.needing[asset.assetType], Vacant: true, Cause: cause})
		}
	}
	return gaps
}

// ProjectNumber implements readers.Source.
func (s *Store) ProjectNumber(_ context.Context, id string) (string, error) {
	return s.numbers[id], nil
}

// ProjectID implements readers.Source.
func (s *Store) ProjectID(_ context.Context, number string) string {
	return cmp.Or(s.ids[number], number)
}
