package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/live/gcp"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// Inventory is Cloud Asset Inventory as a readers.Source. It can lag by hours.
type Inventory struct {
	readers.Live // for projects' numbers and ids

	// parents has the listing of the folder or organization that each project was found in.
	parents map[string]func(context.Context) (*Store, error)
}

// NewInventory returns a source that lists each project by itself, unless Group says otherwise.
func NewInventory(live readers.Live) *Inventory {
	return &Inventory{Live: live, parents: map[string]func(context.Context) (*Store, error){}}
}

// Group makes one listing of a folder or an organization serve all of the containers that are named.
func (inv *Inventory) Group(parent string, projects []string, types []*catalog.Type) {
	var once sync.Once
	var store *Store
	var err error
	shared := func(ctx context.Context) (*Store, error) {
		once.Do(func() {
			store, err = inv.list(ctx, parent, types)
			for _, id := range projects {
				number, _ := inv.ProjectNumber(ctx, id) // known from finding the projects
				store.expect(id, number)
			}
		})
		return store, err
	}
	for _, id := range projects {
		inv.parents[id] = shared
	}
}

// Read implements readers.Source.
func (inv *Inventory) Read(ctx context.Context, request readers.Request) *readers.Inventory {
	if len(request.Types) == 0 {
		return &readers.Inventory{Project: request.Project}
	}
	var store *Store
	var err error
	shared := inv.parents[request.Project]
	if shared == nil && resource.IsAboveProjects(request.Project) { // one call, where a listing has all below it
		return inv.Live.Read(ctx, request)
	}
	if shared != nil {
		store, err = shared(ctx)
	} else {
		store, err = inv.list(ctx, "projects/"+request.Project, request.Types)
		// Whatever number the names have, it is this project's.
		isID := func(name string) bool { return !resource.IsProjectNumber(name) }
		numbers := slices.DeleteFunc(store.Projects(), isID)
		store.expect(request.Project, cmp.Or(numbers...))
	}
	inventory := store.Read(ctx, request)
	if err != nil {
		inventory.Gaps = append(inventory.Gaps, readers.Gap{
			Types:          catalog.NamesOf(request.Types),
			API:            gcp.CloudAsset.Name,
			Cause:          err.Error(),
			InEveryProject: shared != nil || gcp.IsBadCredentials(err),
		})
	}
	return inventory
}

// list leaves out the types that the inventory lacks, which the caller must read live.
func (inv *Inventory) list(ctx context.Context, parent string, types []*catalog.Type) (*Store, error) {
	store := NewStore(inv.Catalog)
	var resources, policies []string
	for _, t := range types {
		if t.Listed().Source.Collection.NotInInventory {
			continue
		}
		store.Complete = append(store.Complete, t)
		resources = append(resources, t.AssetTypes()...)
		if t.IsGrant() {
			policies = append(policies, t.Parent.AssetType())
		}
	}
	err := inv.listContent(ctx, store, parent, resourceContent, resources)
	if err == nil {
		err = inv.listContent(ctx, store, parent, policyContent, policies)
	}
	if err != nil && !gcp.IsBadCredentials(err) {
		err = fmt.Errorf("listing the assets of %s: %w", parent, err)
	}
	return store, err
}

// listCall lists one content of the assets below a scope. An asset type may be a regular expression.
func listCall(scope, content string, assetTypes ...string) gcp.Call {
	permission := gcp.ListResourcesPermission
	if content == policyContent {
		permission = gcp.ListPoliciesPermission
	}
	return gcp.Call{
		Service:    gcp.CloudAsset,
		Path:       scope + "/assets",
		Permission: permission,
		Query:      url.Values{"contentType": {content}, "pageSize": {"1000"}, "assetTypes": assetTypes},
	}
}

func (inv *Inventory) listContent(
	ctx context.Context, store *Store, parent, content string, assetTypes []string,
) error {
	if len(assetTypes) == 0 {
		return nil
	}
	slices.Sort(assetTypes)
	call := listCall(parent, content, slices.Compact(assetTypes)...)
	count := 0
	return inv.Client.Pages(ctx, call, func(page value.Value) error {
		for _, asset := range page.Get("assets").Items() {
			count++
			if content == resourceContent || policyIn(asset).Exists() {
				store.add(asset, place{"the asset inventory of " + parent, fmt.Sprint("asset ", count)}, time.Time{})
			}
		}
		return nil
	})
}

// expect says that the store covers a project, even if it has nothing of it.
func (s *Store) expect(id, number string) {
	s.project(id)
	s.setNumber(id, number)
}
