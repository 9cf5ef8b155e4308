package readers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"driftscan/internal/gcp"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// listing is one list method of an API.
type listing struct {
	assetType  string
	service    gcp.Service
	collection string // the last step of its path, and the field that has its items
	permission string
	query      url.Values
	layout     layout
	regions    []string // where to look, for regionByRegion
}

// layout is how an API lets us list across locations.
type layout uint8

const (
	byLocation     layout = iota // locations/-, or one region
	everywhere                   // locations/- alone, since a region's list lacks its zones
	aggregated                   // Compute's aggregated list, or one region, or global
	aggregatedOnly               // Compute's aggregated list alone, for zonal resources
	regionByRegion               // no list across regions
)

// allOrNothing reports whether the list cannot be limited to regions.
func (l *listing) allOrNothing() bool { return l.layout == everywhere || l.layout == aggregatedOnly }

// listingsFor returns the lists that a type needs, its own first.
func listingsFor(t resource.Type) []*listing {
	lists := []*listing{registered[cmp.Or(t.Info().Parent, t)].list}
	if t == resource.Cluster || t == resource.NodePool {
		lists = append(lists, groupManagers)
	}
	return lists
}

// call returns the request for one region, or for all if region is "".
func (l *listing) call(project, region string) gcp.Call {
	call := gcp.Call{Service: l.service, Project: project, Location: region, Permission: l.permission, Query: url.Values{}}
	maps.Copy(call.Query, l.query)
	scope := "locations/" + cmp.Or(region, "-")
	switch {
	case l.layout == everywhere: // takes no page size
	case l.layout != aggregated && l.layout != aggregatedOnly:
		call.Query.Set("pageSize", "1000")
	case region == "":
		scope = "aggregated"
		call.Query.Set("returnPartialSuccess", "true") // or one region that is down fails the whole list
	case region == resource.Global:
		scope = region
	default:
		scope = "regions/" + region
	}
	call.Path = "projects/" + url.PathEscape(project) + "/" + scope + "/" + l.collection
	return call
}

// listed is the outcome of one list, with all its pages.
type listed struct {
	assets      []Asset
	unreachable []string // "" is a part that the API does not name
	err         error
}

func (l *listing) fetch(ctx context.Context, client *gcp.Client, project, region string) listed {
	var result listed
	call := l.call(project, region)
	scope := strings.Join(strings.Split(call.Path, "/")[2:strings.Count(call.Path, "/")], "/")
	result.err = client.Pages(ctx, call, func(page value.Value) error {
		for _, field := range []string{"unreachable", "unreachables", "missingZones"} {
			for _, location := range page.Get(field).Texts() {
				result.unreachable = append(result.unreachable, strings.Clone(resource.LastSegment(location)))
			}
		}
		var err error
		switch items := page.Get("items"); {
		case scope != "aggregated" && items.Exists():
			err = l.collect(&result, project, scope, items)
		case scope != "aggregated":
			err = l.collect(&result, project, scope, page.Get(l.collection))
		case items.IsSet() && items.Kind() != value.Object:
			err = errShape
		default:
			for _, m := range items.Members() {
				if dataIsMissing(m.Value) {
					result.unreachable = append(result.unreachable, strings.Clone(resource.LastSegment(m.Name)))
				}
				err = cmp.Or(err, l.collect(&result, project, m.Name, m.Value.Get(l.collection)))
			}
		}
		if dataIsMissing(page) && len(result.unreachable) == 0 {
			result.unreachable = append(result.unreachable, region)
		}
		return err
	})
	return result
}

var errShape = errors.New("the answer does not have the shape of a list")

func dataIsMissing(holder value.Value) bool {
	return slices.Contains([]string{"UNREACHABLE", "PARTIAL_SUCCESS"}, holder.At("warning.code").Text())
}

// collect adds the items of a scope such as "regions/R" or "locations/-".
func (l *listing) collect(result *listed, project, scope string, items value.Value) error {
	if items.IsSet() && items.Kind() != value.List {
		return errShape
	}
	for _, item := range items.Items() {
		name, where := item.Get("name").Text(), scope
		if parts := strings.Split(name, "/"); len(parts) == 6 { // projects/P/locations/L/COLLECTION/NAME
			name, where = parts[5], "locations/"+parts[3]
		} else if scope == "locations/-" {
			where = "locations/" + cmp.Or(item.Get("location").Text(), item.Get("zone").Text())
		}
		asset := Asset{Type: l.assetType, Name: "projects/" + project + "/" + where + "/" + l.collection + "/" + name, Data: item}
		if _, ok := asset.Object(); !ok && !asset.IsGroupManager() {
			return fmt.Errorf("the answer has an item whose name or location cannot be read: %s", asset.Name)
		}
		if strings.HasPrefix(where, "regions/") && l.collection == "backendServices" {
			asset.Type = regionBackendAssetType
		}
		result.assets = append(result.assets, asset)
	}
	return nil
}
