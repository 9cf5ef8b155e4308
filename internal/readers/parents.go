package readers

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/value"
	"driftscan/internal/live/gcp"
	"driftscan/internal/types/catalog"
)

// callsAtOnce bounds one job's goroutines. The client bounds the requests.
const callsAtOnce = 64

// readByParent makes one call for each parent. One that fails hides only what that parent holds.
func (r *read) readByParent(ctx context.Context, j *job) outcome {
	parents := r.parentsToAsk(j)
	results := parallel.Map(parents, callsAtOnce, func(parent catalog.ID) listed {
		where := scope{path: parent.Path(), parent: parent.Name, location: parent.Location}
		if j.Layout == catalog.ByParent {
			return r.list(ctx, j.Collection, where)
		}
		policy, err := r.get(ctx, j.Collection, r.call(j.Collection, where))
		asset := catalog.Asset{Type: parent.Type.AssetType(), Name: parent.Path(), Policy: policy}
		return listed{assets: []catalog.Asset{asset}, err: err}
	})
	found := outcome{regions: r.Regions}
	var notFound []catalog.ID
	for i, result := range results {
		if isNotFound(result.err) && !j.parentType.HolderOnly {
			notFound = append(notFound, parents[i])
		}
	}
	gone := r.goneAmong(ctx, notFound)
	for i, result := range results {
		switch {
		case result.err == nil:
			found.assets, found.answered = append(found.assets, result.assets...), true
		case gone[parents[i]]: // and so is all in it
		default:
			gap := r.failure(ctx, j, parents[i].Location, result.err)
			if why := r.whyClosed(j, parents[i], result.err); why != "" {
				gap.Cause, gap.Unavailable = why+": "+parents[i].Name, true
			}
			if gap.Location != everywhere {
				gap.Parent = parents[i].Lineage()
			}
			found.gaps = append(found.gaps, gap)
		}
	}
	found.gaps = withoutRedundant(found.gaps)
	return found
}

// goneAmong takes a second look at parents below which Google found nothing. Only their own list proves them gone.
func (r *read) goneAmong(ctx context.Context, parents []catalog.ID) map[catalog.ID]bool {
	if len(parents) == 0 {
		return nil
	}
	types := []*catalog.Type{parents[0].Type}
	request := Request{Project: r.Project, Types: types, Expected: parents, OnlyExpected: true}
	now := Unpack(r.Catalog, r.Read(ctx, request), request)
	isThere := map[catalog.ID]bool{}
	for _, o := range now.Objects {
		isThere[o.ID] = true
	}
	gone := map[catalog.ID]bool{}
	for _, id := range parents {
		gone[id] = !isThere[now.Canonical(id)] && now.GapAt(id) == nil
	}
	return gone
}

// whyClosed says why a parent refused to list its items, if that is no fault.
func (r *read) whyClosed(j *job, parent catalog.ID, err error) string {
	refusal, isRefused := errors.AsType[*gcp.Refusal](err)
	if j.WhyClosed == nil || !isRefused || refusal.Status != http.StatusBadRequest {
		return ""
	}
	var data value.Value
	if j.parents != nil {
		for _, asset := range j.parents.result().assets {
			if asset.Name == parent.Path() {
				data = asset.Data
			}
		}
	}
	return j.WhyClosed(data, refusal.Message)
}

func (r *read) parentsToAsk(j *job) []catalog.ID {
	var parents []catalog.ID
	if j.parents == nil {
		for _, id := range r.expectedOf(j.types) {
			parents = append(parents, id.ParentID())
		}
	} else {
		parents = slices.Clone(r.ParentsInAnyProject)
		for _, asset := range j.parents.result().assets {
			if o, ok := r.Catalog.Object(asset); ok {
				parents = append(parents, o.ID)
			}
		}
		parents = slices.DeleteFunc(parents, func(id catalog.ID) bool { return id.Type != j.parentType })
	}
	slices.SortFunc(parents, catalog.Compare)
	return slices.Compact(parents)
}

// isNotFound takes only Google's own word for it, and not a proxy's page.
func isNotFound(err error) bool {
	refusal, ok := errors.AsType[*gcp.Refusal](err)
	return ok && refusal.Status == http.StatusNotFound && refusal.Message != ""
}
