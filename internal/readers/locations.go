package readers

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/resource"
	"driftscan/internal/live/gcp"
	"driftscan/internal/live/retry"
	"driftscan/internal/types/catalog"
)

// everywhere stands for one call across all locations.
const everywhere = ""

// readByLocation lists a collection across the locations in scope.
func (r *read) readByLocation(ctx context.Context, j *job) outcome {
	found := outcome{regions: r.Regions}
	locations, err := r.locationsToAsk(j)
	if err != nil {
		found.gaps = append(found.gaps, r.failure(ctx, j, everywhere, err))
		return found
	}
	if j.Layout == catalog.KnownRegions {
		found.regions = locations
	}
	results := parallel.Map(locations, len(locations), func(location string) listed {
		return r.list(ctx, j.Collection, r.scopeOf(j.Collection, location))
	})
	notOffering := 0
	for i, result := range results {
		found.answered = found.answered || result.err == nil
		found.assets = append(found.assets, slices.DeleteFunc(result.assets, r.isOutOfScope)...)
		for _, location := range slices.Compact(slices.Sorted(slices.Values(result.unreachable))) {
			if location == everywhere || r.coversLocation(location) {
				unreachable := j.gap(location, "Google could not reach this location. Try again later")
				found.gaps = append(found.gaps, unreachable)
			}
		}
		switch {
		case result.err == nil:
		case asksEach(j.Layout) && len(result.assets) == 0 && notOffered(result.err):
			gap := j.gap(locations[i], result.err.Error())
			gap.Vacant = true
			found.gaps = append(found.gaps, gap)
			notOffering++
		case result.sharesFirstError: // the first call's gap stands for this one
			found.gaps = append(found.gaps, r.failure(ctx, j, everywhere, result.err))
		default:
			found.gaps = append(found.gaps, r.failure(ctx, j, locations[i], result.err))
		}
	}
	// Every service is offered somewhere, so the project or the endpoint is wrong.
	if notOffering > 0 && notOffering == len(locations) && len(r.Regions) == 0 && !r.OnlyExpected {
		found.gaps = []Gap{j.gap(everywhere, results[0].err.Error())}
	}
	found.gaps = withoutRedundant(found.gaps)
	return found
}

// withoutRedundant drops the gaps that one for all locations makes needless.
func withoutRedundant(gaps []Gap) []Gap {
	i := slices.IndexFunc(gaps, func(gap Gap) bool { return gap.Location == everywhere })
	if i < 0 {
		return gaps
	}
	widest := gaps[i]
	gaps = slices.DeleteFunc(gaps, func(gap Gap) bool { return gap.Cause == widest.Cause })
	return append(gaps, widest)
}

func asksEach(layout catalog.Layout) bool {
	return layout == catalog.KnownRegions || layout == catalog.EachLocation
}

// isOutOfScope is for the lists that cannot be limited to regions.
func (r *read) isOutOfScope(asset catalog.Asset) bool {
	return !r.coversLocation(resource.Location(asset.Name))
}

// A location may become part of the name of a host that gets our token, and a state may hold anything.
var plainLocation = regexp.MustCompile(`^[a-z]+(-[a-z]+)?[0-9]*$`)

func (r *read) locationsToAsk(j *job) ([]string, error) {
	regions := r.regionsFor(j.types...)
	switch {
	case j.Layout == catalog.ByLocation && len(regions) > 0, j.Layout == catalog.Aggregated && len(regions) > 0:
		return regions, nil
	case !asksEach(j.Layout):
		return []string{everywhere}, nil
	case len(regions) > 0 && !r.OnlyExpected:
		return regions, nil
	}
	var locations []string
	for _, id := range r.expectedOf(j.types) {
		locations = append(locations, id.Location)
	}
	switch {
	case r.OnlyExpected:
	case j.Layout == catalog.KnownRegions:
		locations = append(locations, j.Regions...)
	default:
		offered := r.locations[j.Locations]()
		if offered.err != nil {
			return nil, offered.err
		}
		for _, asset := range offered.assets {
			locations = append(locations, resource.LastSegment(asset.Name))
		}
	}
	slices.Sort(locations)
	isUnsafe := func(location string) bool { return !plainLocation.MatchString(location) }
	return slices.DeleteFunc(slices.Compact(locations), isUnsafe), nil
}

func (r *read) listLocations(ctx context.Context, locations *catalog.Collection) listed {
	where := r.scopeOf(locations, everywhere)
	if len(locations.Regions) > 0 { // a regional host will answer for all
		where.location = locations.Regions[0]
	}
	offered := r.list(ctx, locations, where)
	if offered.err == nil && len(offered.assets) == 0 {
		offered.err = errors.New("the API lists no location")
	}
	return offered
}

func notOffered(err error) bool {
	refusal, ok := errors.AsType[*gcp.Refusal](err)
	if !ok {
		return retry.NoSuchHost(err)
	}
	return refusal.NoSuchLocation() && !refusal.Disabled()
}
