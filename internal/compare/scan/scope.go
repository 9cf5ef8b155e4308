package scan

import (
	"fmt"
	"slices"
	"sync/atomic"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/resource"
	"driftscan/internal/compare/drift"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// Scope says what to read.
type Scope struct {
	Catalog *catalog.Catalog
	// Types are those for the readers. Named has the ones that were asked for by name, with a reader or not.
	Types   []*catalog.Type
	Named   []string
	Regions []string
	// All is set if every type was asked for.
	All bool

	// Projects are those that were asked for. Without any, they are those of the states and
	// SourceProjects, or else DefaultProject.
	Projects       []string
	SourceProjects []string
	DefaultProject string
	// ProjectsAreGiven is set even if a search for them found none.
	ProjectsAreGiven bool
	// MayBeEmpty is set if the states have resources to check even without a project.
	MayBeEmpty bool
	// Picks, if set, chooses among them.
	Picks func(project string) bool

	// Containers are the folders and organizations that were asked for, with the folders below them.
	Containers []string

	// ManagedOnly reads only what the states have.
	ManagedOnly bool
	// Concurrency is the limit on requests in flight.
	Concurrency int
}

// wants reports whether a type of the catalog was asked for. t may be nil.
func (s Scope) wants(t *catalog.Type) bool {
	if t == nil || t.HasReader() {
		return slices.Contains(s.Types, t)
	}
	return len(s.Named) == 0 || slices.Contains(s.Named, t.Name)
}

// asksFor reports whether a resource's type and region were asked for.
func (s Scope) asksFor(id catalog.ID) bool {
	isInRegion := len(s.Regions) == 0 || slices.Contains(s.Regions, resource.Region(id.Location))
	return s.wants(id.Type) && isInRegion
}

func (s Scope) picks(project string) bool { return s.Picks == nil || s.Picks(project) }

// ReadsIn reports whether any of the types is in containers of that one's kind.
func (s Scope) ReadsIn(container string) bool {
	return slices.ContainsFunc(s.Types, func(t *catalog.Type) bool { return t.CanBeIn(container) })
}

// Project is one project to scan, or a folder or an organization.
type Project struct {
	Name    string
	Request readers.Request
	Managed drift.Managed
	// MustExist marks one that was asked for by name, where a slip would otherwise pass for an empty project.
	MustExist bool
}

func (s Scope) newRequest(p *Project, onlyExpected bool) readers.Request {
	request := readers.Request{Project: p.Name, Named: s.Named, Regions: s.Regions, OnlyExpected: onlyExpected}
	expected := map[*catalog.Type]bool{}
	expect := func(id catalog.ID) {
		request.Expected = append(request.Expected, id)
		expected[id.Type] = true
	}
	for _, instance := range p.Managed.Instances {
		expect(instance.ID)
	}
	// A grant that was added to a state's own resource is that state's drift.
	for _, instance := range slices.Concat(p.Managed.Instances, p.Managed.Claimants) {
		grants := instance.ID.Type.Grants()
		if grants != nil && slices.Contains(s.Types, grants) {
			expect(instance.ID.Child(grants, ""))
		}
	}
	request.Types = slices.DeleteFunc(slices.Clone(s.Types), func(t *catalog.Type) bool {
		isNeedless := onlyExpected && !expected[t]
		return isNeedless || !t.CanBeIn(p.Name)
	})
	return request
}

// Each runs work on every project, and returns the results in their order. progress is called from any goroutine.
//
// It keeps enough projects under way to fill the request limit, and no more, since each holds its raw
// API objects until work returns.
func Each[T any](estate *Estate, progress func(status string), work func(*Project) T) []T {
	const requestsPerProject = 2 // at the least, while others wait on a slow page
	atOnce := max(estate.concurrency/requestsPerProject, 2)
	var done atomic.Int64
	show := func(done int64) {
		progress(fmt.Sprintf("Scanning: %d of %d projects done", done, len(estate.Projects)))
	}
	show(0)
	return parallel.Map(estate.Projects, atOnce, func(project *Project) T {
		defer func() { show(done.Add(1)) }()
		return work(project)
	})
}
