package readers

import (
	"slices"
	"strings"

	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// Asset is an API object under its Cloud Asset Inventory type and name. Every source yields these.
type Asset struct {
	Type string
	Name string // projects/P/...
	Data value.Value
}

// Object returns the resource that the asset is. It fails for a malformed asset, and for one that is no resource of ours.
func (a Asset) Object() (Object, bool) {
	for _, t := range resource.Types() {
		if slices.Contains(ownAssetTypes(t), a.Type) {
			if id, ok := resource.ParseID(t, a.Name); ok {
				return generationOf(Object{ID: id, Data: a.Data}), true
			}
		}
	}
	return Object{}, false
}

// IsGroupManager reports whether the asset only serves to size a pool.
func (a Asset) IsGroupManager() bool { return a.Type == groupManagers.assetType }

// Project returns the project's id or number, as the asset's name has it.
func (a Asset) Project() string {
	rest, ok := strings.CutPrefix(a.Name, "projects/")
	if !ok {
		return ""
	}
	project, _, _ := strings.Cut(rest, "/")
	return project
}

func ownAssetTypes(t resource.Type) []string {
	switch list := registered[t].list; {
	case t == resource.NodePool:
		return []string{poolAssetType}
	case list == nil:
		return nil
	case t == resource.Backend || t == resource.RegionBackend: // sources differ on which is which, so the name decides
		return []string{list.assetType, regionBackendAssetType}
	default:
		return []string{list.assetType}
	}
}

// AssetTypes returns the asset types that hold resources of the given types.
func AssetTypes(types []resource.Type) []string {
	var assetTypes []string
	for _, t := range types {
		assetTypes = append(assetTypes, ownAssetTypes(t)...)
		for _, list := range listingsFor(t) {
			assetTypes = append(assetTypes, list.assetType)
		}
		switch t {
		case resource.Function:
			assetTypes = append(assetTypes, ownAssetTypes(resource.Function2)...)
		case resource.Cluster:
			assetTypes = append(assetTypes, poolAssetType)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(assetTypes)))
}

// TypesIn returns the resource types that an asset of the given type may hold.
func TypesIn(assetType string) []resource.Type {
	return slices.DeleteFunc(resource.Types(), func(t resource.Type) bool {
		if t == resource.RegionBackend || t == resource.Backend { // an export may have been asked for only one
			return (t == resource.RegionBackend) != (assetType == regionBackendAssetType) || !slices.Contains(ownAssetTypes(t), assetType)
		}
		return !slices.Contains(ownAssetTypes(t), assetType) && listingsFor(t)[0].assetType != assetType
	})
}
