package readers

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// fetched is the outcome of asking for one item.
type fetched struct {
	data value.Value
	err  error
}

func (r *read) getItem(ctx context.Context, j *job, id catalog.ID) fetched {
	call := r.callTo(j.Collection, id.Location)
	call.Path = cmp.Or(strings.Replace(j.ItemURL, "{name}", url.PathEscape(id.Name), 1), escapePath(id.Path()))
	call.Field, call.Query = cmp.Or(j.ItemField, "name"), j.ItemQuery
	data, err := r.get(ctx, j.Collection, call)
	return fetched{data, err}
}

func (r *read) itemFailure(ctx context.Context, j *job, id catalog.ID, err error) Gap {
	gap := r.failure(ctx, j, id.Location, err)
	if gap.Location != everywhere {
		gap.Name = id.Name
	}
	return gap
}

// readInFull replaces a list's summaries with the whole objects.
// It asks for the expected ones too, since such a list leaves out what the caller may not get.
func (r *read) readInFull(ctx context.Context, j *job, summaries outcome) outcome {
	ids := r.expectedOf(j.types)
	for _, asset := range summaries.assets {
		if o, ok := r.Catalog.Object(asset); ok && !r.OnlyExpected {
			ids = append(ids, o.ID)
		}
	}
	slices.SortFunc(ids, catalog.Compare)
	ids = slices.Compact(ids)
	answers := parallel.Map(ids, callsAtOnce, func(id catalog.ID) fetched { return r.getItem(ctx, j, id) })
	found := outcome{regions: summaries.regions, gaps: summaries.gaps, answered: summaries.answered}
	listedAgain := sync.OnceValue(func() outcome { return r.readByLocation(ctx, j) })
	// One that was just listed is gone only if a second list lacks it.
	isStillListed := func(id catalog.ID) bool { return r.mayHave(summaries, id) && r.mayHave(listedAgain(), id) }
	for i, a := range answers {
		id := ids[i]
		if a.err == nil {
			found.assets = append(found.assets, catalog.Asset{Type: id.Type.AssetType(), Name: id.Path(), Data: a.data})
			continue
		}
		if !isNotFound(a.err) || isStillListed(id) {
			found.gaps = append(found.gaps, r.itemFailure(ctx, j, id, a.err))
		}
	}
	found.gaps = withoutRedundant(found.gaps)
	return found
}

func (r *read) mayHave(list outcome, id catalog.ID) bool {
	return len(list.gaps) > 0 || slices.ContainsFunc(list.assets, func(asset catalog.Asset) bool {
		o, isOurs := r.Catalog.Object(asset)
		return isOurs && o.ID == id
	})
}

// completeAbridged gets the items that a list has only in part. One that stays so is kept, and marked, since it
// exists and its policy can be read.
func (r *read) completeAbridged(ctx context.Context, j *job, found outcome) outcome {
	type abridged struct {
		id    catalog.ID
		asset *catalog.Asset
	}
	var wanted []abridged
	for i, asset := range found.assets {
		if !asset.Data.Get(j.Abridged).IsSet() {
			continue
		}
		found.assets[i].Data = asset.Data.With(catalog.WhyAbridged, value.NewString("only its summary was read"))
		if o, isOurs := r.Catalog.Object(asset); isOurs && r.asksFor(o.ID) {
			wanted = append(wanted, abridged{o.ID, &found.assets[i]})
		}
	}
	answers := parallel.Map(wanted, callsAtOnce, func(item abridged) fetched { return r.getItem(ctx, j, item.id) })
	for i, a := range answers {
		item := wanted[i]
		if a.err == nil && !a.data.Get(j.Abridged).IsSet() { // how Google answers who may not see it
			const withheld = "the answer leaves out its %s. The caller needs %s"
			a.err = fmt.Errorf(withheld, j.Abridged, strings.Join(j.Permissions, " and "))
		}
		if a.err == nil {
			item.asset.Data = a.data
			continue
		}
		gap := r.itemFailure(ctx, j, item.id, a.err)
		item.asset.Data = item.asset.Data.With(catalog.WhyAbridged, value.NewString(gap.Cause))
		found.gaps = append(found.gaps, gap)
	}
	return found
}
