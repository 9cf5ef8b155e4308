package readers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"driftscan/internal/gcp"
	"driftscan/internal/parallel"
	"driftscan/internal/resource"
	"driftscan/internal/retry"
)

// Live reads from each resource's own API.
type Live struct{ Client *gcp.Client }

// ProjectNumber implements Source.
func (l Live) ProjectNumber(ctx context.Context, id string) (string, error) {
	project, err := l.Client.Project(ctx, id)
	return project.Number, err
}

// ProjectID implements Source.
func (l Live) ProjectID(ctx context.Context, number string) string {
	project, _ := l.Client.Project(ctx, number) // the APIs take the number too
	return cmp.Or(project.ID, number)
}

// job is one listing in one project, and the types that wait for it.
type job struct {
	*listing
	Request
	types []resource.Type
}

// Read implements Source, with a few list calls however many resources there are.
func (l Live) Read(ctx context.Context, request Request) *Inventory {
	inventory := &Inventory{Project: request.Project, Searched: map[resource.Type][]string{}}
	var jobs []job
	for _, t := range request.Types {
		if len(job{listingsFor(t)[0], request, []resource.Type{t}}.regionsToAsk()) == 0 {
			continue
		}
		for _, list := range listingsFor(t) {
			i := slices.IndexFunc(jobs, func(j job) bool { return j.listing == list })
			if i < 0 {
				i, jobs = len(jobs), append(jobs, job{listing: list, Request: request})
			}
			jobs[i].types = append(jobs[i].types, t)
		}
	}
	for i, result := range parallel.Map(jobs, len(jobs), func(j job) Inventory { return l.run(ctx, j) }) {
		inventory.Assets = append(inventory.Assets, result.Assets...)
		if jobs[i].listing == groupManagers {
			inventory.SizeGaps = result.Gaps
			continue
		}
		inventory.Gaps = append(inventory.Gaps, result.Gaps...)
		for _, t := range jobs[i].types {
			if inventory.Searched[t] = request.Regions; jobs[i].layout == regionByRegion {
				inventory.Searched[t] = jobs[i].regionsToAsk()
			}
		}
	}
	return inventory
}

// regionsToAsk returns the regions to make a call for. "" is one call for all.
func (j job) regionsToAsk() []string {
	regions := slices.DeleteFunc(slices.Clone(j.Regions), func(region string) bool {
		return !slices.ContainsFunc(j.types, func(t resource.Type) bool { return (t.Info().Location == "") == (region == resource.Global) })
	})
	switch {
	case len(j.Regions) == 0 && j.layout == regionByRegion:
		for _, region := range slices.Concat(j.Expected[j.types[0]], j.regions) {
			// The region becomes part of a host name that gets our token, and a state may hold anything.
			if resource.IsRegion(region) && !slices.Contains(regions, region) {
				regions = append(regions, region)
			}
		}
	case len(j.Regions) == 0 || len(regions) > 0 && j.allOrNothing():
		return []string{""}
	}
	return regions
}

func (l Live) run(ctx context.Context, j job) Inventory {
	regions := j.regionsToAsk()
	results := l.fetchAll(ctx, j, regions)
	var found Inventory
	closed := 0
	for i, result := range results {
		found.Assets = append(found.Assets, slices.DeleteFunc(slices.Clone(result.assets), j.outOfScope)...)
		for _, location := range slices.Compact(slices.Sorted(slices.Values(result.unreachable))) {
			if location == "" || len(j.Regions) == 0 || slices.Contains(j.Regions, resource.Region(location)) {
				found.Gaps = append(found.Gaps, j.gap(location, "Google could not reach this location. Try again later"))
			}
		}
		if result.err == nil {
			continue
		}
		gap := j.gap(regions[i], result.err.Error())
		switch refusal, _ := errors.AsType[*gcp.Refusal](result.err); {
		case j.layout == regionByRegion && len(result.assets) == 0 && notOffered(result.err):
			gap.Vacant = true
			closed++
		case refusal != nil && refusal.Disabled():
			gap = l.disabledGap(ctx, j, refusal)
		}
		if len(results) < len(regions) {
			gap.Location = ""
		}
		_, gap.Everyone = errors.AsType[*gcp.CredentialsError](result.err)
		found.Gaps = append(found.Gaps, gap)
	}
	if closed == len(regions) && len(j.Regions) == 0 { // no service is offered nowhere: the project or the endpoint is wrong
		found.Gaps = []Gap{j.gap("", results[0].err.Error())}
	}
	return found
}

// outOfScope is for the lists that cannot be limited to regions.
func (j job) outOfScope(asset Asset) bool {
	location := strings.Split(asset.Name, "/")[3]
	return len(j.Regions) > 0 && j.allOrNothing() && !slices.Contains(j.Regions, resource.Region(location))
}

func (j job) gap(location, cause string) Gap {
	return Gap{Types: j.types, Location: location, API: j.service.Name, Cause: cause}
}

// fetchAll asks one region first. If its answer holds for all, that is the only result.
func (l Live) fetchAll(ctx context.Context, j job, regions []string) []listed {
	fetch := func(region string) listed { return j.fetch(ctx, l.Client, j.Project, region) }
	if len(regions) == 1 {
		return []listed{fetch(regions[0])}
	}
	var scout parallel.Group
	var first listed
	answered := make(chan struct{})
	scout.Go(func() {
		defer close(answered)
		first = fetch(regions[0])
	})
	const headStart = 2 * time.Second // a region that is down must not hold up the others
	select {
	case <-answered:
		if endsAllRegions(first.err) {
			scout.Wait()
			return []listed{first}
		}
	case <-time.After(headStart):
	}
	rest := parallel.Map(regions[1:], len(regions), fetch)
	scout.Wait()
	return append([]listed{first}, rest...)
}

func notOffered(err error) bool {
	refusal, ok := errors.AsType[*gcp.Refusal](err)
	return ok && refusal.NoSuchLocation() && !refusal.Disabled() || retry.NoSuchHost(err)
}

func endsAllRegions(err error) bool {
	if refusal, ok := errors.AsType[*gcp.Refusal](err); ok {
		return refusal.Denied() && !notOffered(err)
	}
	_, ok := errors.AsType[*gcp.CredentialsError](err)
	return ok
}

func (l Live) disabledGap(ctx context.Context, j job, refusal *gcp.Refusal) Gap {
	if err := l.Client.ConfirmDisabled(ctx, refusal); err != nil {
		return j.gap("", err.Error())
	}
	gap := j.gap("", refusal.Error())
	gap.Vacant = true
	return gap
}
