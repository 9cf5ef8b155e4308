package catalog

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
)

// API is one version of one of Google's APIs.
type API struct {
	// Name is what `gcloud services enable` takes.
	Name string
	// EndpointVariable is the provider's variable for another endpoint.
	EndpointVariable string
	// Endpoint is the default address. In it, {{location}} stands for the call's location.
	Endpoint string
	// Discovery is the folder of its discovery document in google.golang.org/api, such as "dns/v1". Tests use it.
	Discovery string

	// NeedsQuotaProject marks an API that refuses a person's sign-in without one.
	// Only such an API is sent the quota_project_id of a credential file.
	NeedsQuotaProject bool
	// BillsResourceProject marks an API that is documented to count a call against the project that it is about,
	// whoever calls. Leave it false when in doubt.
	BillsResourceProject bool
	// ResourcesOutliveIt marks an API whose resources exist while it is disabled, which is then an error.
	ResourcesOutliveIt bool
	// CallsPerMinute is a quota so low that calls must be spaced to stay within it. Zero is none.
	CallsPerMinute int
}

// Layout is how an API lets a collection be listed.
type Layout uint8

const (
	// ByProject is one list for the project.
	ByProject Layout = iota
	// ByLocation takes one region, or locations/- for all.
	ByLocation
	// AllLocations takes only locations/-, since a region's list lacks its zones.
	AllLocations
	// EachLocation has no list across locations. They are listed first, through Collection.Locations.
	EachLocation
	// KnownRegions has no list across regions, and no list of the regions. Collection.Regions has those we know.
	KnownRegions
	// Global is Compute's list of global resources.
	Global
	// Aggregated is Compute's list across scopes, or that of one region, or the global one.
	Aggregated
	// AggregatedOnly is Compute's list across scopes alone, for zonal resources.
	AggregatedOnly
	// ByParent is one list for each parent.
	ByParent
	// Itself is no list, but the container's own object.
	Itself
	// PolicyOfParent is one IAM policy for each parent.
	PolicyOfParent
)

// Collection is one list method of an API. Several types may share one.
type Collection struct {
	API *API
	// Name is the step before an item's own name, such as "routers".
	Name        string
	Layout      Layout
	Permissions []string

	// AssetType is the items' type in Cloud Asset Inventory and in snapshots.
	AssetType string
	// NotInInventory is set if Cloud Asset Inventory lacks the items, or has them in another form.
	NotInInventory bool

	// URL is the list's path below the API's endpoint, where that is not the items' parent followed by Name.
	// In it and in Query, {project} is the project, {path} the parent's whole name and {parent} its last step.
	URL   string
	Query url.Values
	// Body makes the call a POST, which only getIamPolicy may be.
	Body value.Value
	// Items is the field of a page that has the items. It defaults to Name, and "items" is always read.
	Items string

	// ItemName returns an item's own name. It defaults to the last step of its field "name".
	ItemName func(item value.Value) string
	// OtherName returns a second name by which states and exports may know an item, such as its number.
	OtherName func(item value.Value) string
	// Summaries is set if the list leaves fields out, so that each item must be got by itself.
	Summaries bool
	// Abridged is a field that the list has only a part of, so that each item that has it must be got by itself.
	Abridged string
	// ItemURL and ItemQuery say how to get one item, as URL and Query do. {name} is its own name.
	// ItemURL defaults to its whole name.
	ItemURL   string
	ItemQuery url.Values
	// ItemField is one that every item has, which tells it from a proxy's answer. It defaults to "name".
	ItemField string
	// FromAssetName turns an item's name in Cloud Asset Inventory into its name in the API, where their forms
	// differ. item may be absent. It returns "" for an asset that stands for no item.
	FromAssetName func(name string, item value.Value) string
	// Unreached returns the locations that a page says it lacks, where the API has a way of its own to say so.
	Unreached func(page value.Value) []string

	// WhyClosed says why a parent refused to list its items, if that is no fault, as with a stopped server.
	// refusal is the API's message. parent is absent if it was not read.
	WhyClosed func(parent value.Value, refusal string) string

	// Locations lists the locations, for EachLocation.
	Locations *Collection
	// Regions is where to look, for KnownRegions.
	Regions []string
}

// NameOf returns an item's own name, or "" if it has none.
func (c *Collection) NameOf(item value.Value) string {
	if c.ItemName != nil {
		return c.ItemName(item)
	}
	return resource.LastSegment(item.Get("name").Text())
}

// Holds reports whether a name has the form of one of the collection's items.
func (c *Collection) Holds(name string) bool {
	_, own, found := strings.Cut(name, "/"+c.Name+"/")
	return found && own != "" && resource.Project(name) != "" && !strings.Contains(name, "//")
}

// Source says where a type's live objects come from: a Collection, or the field Within of the Parent.
type Source struct {
	Collection *Collection
	// Parent is the type that holds this one.
	Parent string
	// Within is the field of the parent's API object that has a list of these.
	Within string
	// Parts takes a parent's policy apart.
	Parts *Parts

	// AssetType is the type's own, where that is not its collection's.
	AssetType string
	// OtherAssetTypes are those under which some sources have it too.
	OtherAssetTypes []string
	// Takes picks the type's objects, where the collection has others with names of the same form.
	Takes func(Asset) bool
	// Unreadable says why an object cannot be flattened although it exists, or returns "".
	Unreadable func(Asset) string

	// Object is the object's name in the API's discovery document. Tests use it.
	Object string
}

// Listed is the source of a type that is all of a collection's objects whose names fit it.
func Listed(collection *Collection, object string) Source {
	return Source{Collection: collection, Object: object}
}

// Parts makes objects of the parts of a policy.
type Parts struct {
	// Picker takes a policy apart once, for all the resources that stand for a part of it.
	Picker func(policy value.Value) Picker
	// All returns every part. It is set only for the types as which unclaimed parts are reported.
	All func(t *Type, holder ID, policy value.Value) []Object
}

// Picker returns the part that a state's resource stands for. It is absent if the policy lacks it.
type Picker func(id ID) value.Value

// Dependency is a second collection that a type's objects draw on.
type Dependency struct {
	Collection *Collection
	// Join adds to an API object what find returns for the links in it. find's result is absent for an
	// object that is gone, and unknown for one that was not read. incomplete says that a failed read matters.
	Join func(data value.Value, find func(link string) value.Value) (joined value.Value, incomplete bool)
}

// AssetType returns the asset type that the type's objects have in a snapshot, or "" if they are no assets.
func (t *Type) AssetType() string {
	if t.Source.Collection == nil || t.Source.Parts != nil {
		return t.Source.AssetType
	}
	return cmp.Or(t.Source.AssetType, t.Source.Collection.AssetType)
}

// Listed returns the type whose collection has this one's objects: itself, or the parent that they are inside.
func (t *Type) Listed() *Type {
	if t.Source.Collection == nil {
		return t.Parent
	}
	return t
}

// IsGrant reports whether the type's resources are parts of an IAM policy.
func (t *Type) IsGrant() bool { return t.Source.Parts != nil }

// ListsAllParts reports whether it is the type as which a policy's unclaimed parts of its kind are reported.
func (t *Type) ListsAllParts() bool { return t.IsGrant() && t.Source.Parts.All != nil }

// Collections returns every collection that a read of the type calls.
func (t *Type) Collections() []*Collection {
	var all []*Collection
	for listed := t.Listed(); listed != nil; listed = listed.Parent {
		collection := listed.Source.Collection
		all = append(all, collection)
		if collection.Locations != nil {
			all = append(all, collection.Locations)
		}
	}
	if t.Needs != nil {
		all = append(all, t.Needs.Collection)
	}
	return all
}

// AssetTypes returns the asset types that an export must have for the type to be read from it.
func (t *Type) AssetTypes() []string {
	all := append([]string{t.AssetType()}, t.Source.OtherAssetTypes...)
	if t.Parent != nil {
		all = append(append(all, t.Parent.AssetType()), t.Parent.Source.OtherAssetTypes...)
	}
	if t.Needs != nil {
		all = append(all, t.Needs.Collection.AssetType)
	}
	for _, child := range t.Children {
		if child.Source.Within != "" {
			all = append(all, child.AssetType())
		}
	}
	return slices.DeleteFunc(all, func(assetType string) bool { return assetType == "" })
}
