package readers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/resource"
	"driftscan/internal/live/gcp"
	"driftscan/internal/types/catalog"
)

// Live reads from each resource's own API.
type Live struct {
	Client  *gcp.Client
	Catalog *catalog.Catalog
}

// ProjectNumber implements Source.
func (l Live) ProjectNumber(ctx context.Context, id string) (string, error) {
	if resource.IsAboveProjects(id) {
		return "", nil
	}
	project, err := l.Client.Project(ctx, id)
	return project.Number, err
}

// ProjectID implements Source.
func (l Live) ProjectID(ctx context.Context, number string) string {
	project, _ := l.Client.Project(ctx, number) // the APIs take the number too
	return cmp.Or(project.ID, number)
}

// read is the reading of one project.
type read struct {
	Live
	Request
	jobs []*job
	// openings has the first call to each API.
	openings map[*catalog.API]*opening
	// locations has the lists of locations, which several collections may share.
	locations map[*catalog.Collection]func() listed
}

// job reads one collection, for the types that wait for it.
type job struct {
	*catalog.Collection
	types []*catalog.Type
	// dependents are those of the types that only draw on it.
	dependents []*catalog.Type
	// parentType is for a collection that is read by parent. parents lists those, unless the expected ones will do.
	parentType *catalog.Type
	parents    *job
	// result runs the job, once.
	result func() outcome
}

// outcome is what one job found.
type outcome struct {
	assets []catalog.Asset
	gaps   []Gap
	// regions is as in Inventory.Searched.
	regions  []string
	answered bool
}

// Read implements Source, with a few list calls however many resources there are.
func (l Live) Read(ctx context.Context, request Request) *Inventory {
	r := &read{
		Live:      l,
		Request:   request,
		openings:  map[*catalog.API]*opening{},
		locations: map[*catalog.Collection]func() listed{},
	}
	for _, t := range request.Types {
		if !request.canHold(t) {
			continue
		}
		r.planFor(ctx, t.Listed(), t)
		if t.Needs != nil {
			needed := r.jobFor(ctx, t.Needs.Collection, t)
			needed.dependents = append(needed.dependents, t)
		}
	}
	inventory := &Inventory{Project: request.Project, Searched: map[string][]string{}}
	for i, found := range parallel.Map(r.jobs, len(r.jobs), func(j *job) outcome { return j.result() }) {
		inventory.Assets = append(inventory.Assets, found.assets...)
		inventory.Exists = inventory.Exists || found.answered
		j := r.jobs[i]
		own := slices.DeleteFunc(slices.Clone(j.types), func(t *catalog.Type) bool {
			return slices.Contains(j.dependents, t)
		})
		inventory.DependencyGaps = append(inventory.DependencyGaps, gapsOf(j.dependents, found.gaps)...)
		inventory.Gaps = append(inventory.Gaps, gapsOf(own, found.gaps)...)
		for _, t := range own {
			inventory.Searched[t.Name] = found.regions
		}
	}
	if !resource.IsAboveProjects(request.Project) {
		r.addNumber(ctx, inventory)
	}
	return inventory
}

// gapsOf narrows gaps to some types. One collection may be a type's own, and another's dependency.
func gapsOf(types []*catalog.Type, gaps []Gap) []Gap {
	names := catalog.NamesOf(types)
	var narrowed []Gap
	for _, gap := range gaps {
		gap.Types = slices.DeleteFunc(slices.Clone(gap.Types), func(name string) bool {
			return !slices.Contains(names, name)
		})
		if len(gap.Types) > 0 {
			narrowed = append(narrowed, gap)
		}
	}
	return narrowed
}

// planFor makes a type wait for the collection of listed, and for those of the parents that it is read by.
func (r *read) planFor(ctx context.Context, listed, waiting *catalog.Type) *job {
	j := r.jobFor(ctx, listed.Source.Collection, waiting)
	j.parentType = listed.Parent
	if listed.Parent != nil && !r.OnlyExpected {
		j.parents = r.planFor(ctx, listed.Parent, waiting)
		r.jobFor(ctx, j.parents.Collection, listed.Parent) // only its list proves that a parent is gone
	}
	return j
}

func (r *read) jobFor(ctx context.Context, collection *catalog.Collection, waiting *catalog.Type) *job {
	i := slices.IndexFunc(r.jobs, func(j *job) bool { return j.Collection == collection })
	if i < 0 {
		i = len(r.jobs)
		r.jobs = append(r.jobs, r.newJob(ctx, collection))
	}
	j := r.jobs[i]
	if !slices.Contains(j.types, waiting) {
		j.types = append(j.types, waiting)
	}
	return j
}

func (r *read) newJob(ctx context.Context, collection *catalog.Collection) *job {
	j := &job{Collection: collection}
	j.result = sync.OnceValue(func() outcome { return r.run(ctx, j) })
	r.openings[collection.API] = newOpening()
	locations := collection.Locations
	if locations != nil {
		r.openings[locations.API] = newOpening()
		r.locations[locations] = sync.OnceValue(func() listed { return r.listLocations(ctx, locations) })
	}
	return j
}

func (r *read) run(ctx context.Context, j *job) outcome {
	switch j.Layout {
	case catalog.Itself:
		return r.readContainer(ctx, j)
	case catalog.ByParent, catalog.PolicyOfParent:
		return r.readByParent(ctx, j)
	default:
		found := r.readByLocation(ctx, j)
		if j.Summaries {
			return r.readInFull(ctx, j, found)
		}
		if j.Abridged != "" {
			return r.completeAbridged(ctx, j, found)
		}
		return found
	}
}

func (j *job) gap(location, cause string) Gap {
	return Gap{Types: catalog.NamesOf(j.types), Location: location, API: j.API.Name, Cause: cause}
}

// failure returns the gap that an error leaves. A disabled API leaves one everywhere.
func (r *read) failure(ctx context.Context, j *job, location string, err error) Gap {
	gap := j.gap(location, err.Error())
	if gcp.IsBadCredentials(err) {
		gap.Location, gap.InEveryProject = "", true
	}
	refusal, isRefused := errors.AsType[*gcp.Refusal](err)
	if isRefused && refusal.LacksPermission() {
		gap.Permission = strings.Join(j.Permissions, " and ")
	}
	if isRefused && refusal.Disabled() {
		gap.Location = ""
		doubt := r.Client.ConfirmDisabled(ctx, refusal)
		if doubt != nil {
			gap.Cause = doubt.Error()
		} else {
			gap.Vacant = !j.API.ResourcesOutliveIt
		}
	}
	return gap
}
