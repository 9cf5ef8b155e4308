// Package scan runs the stages in order, project by project: read, pair, compare.
package scan

import (
	"slices"
	"sync/atomic"

	"driftscan/internal/drift"
	"driftscan/internal/ignore"
	"driftscan/internal/parallel"
	"driftscan/internal/readers"
	"driftscan/internal/resource"
	"driftscan/internal/snapshot"
	"driftscan/internal/terraform/tfstate"
)

// Scan says what to read, and what to hold it against.
type Scan struct {
	Source readers.Source
	// Confirm, if set, has the last word on whatever Source shows to be wrong.
	Confirm readers.Source
	// Origin describes Source for the report.
	Origin drift.Source
	States []*tfstate.State

	// Projects are those that were asked for. Without any, they are those of the states and
	// SourceProjects, or else DefaultProject.
	Projects       []string
	SourceProjects []string
	DefaultProject string
	// Picks, if set, chooses among them.
	Picks func(project string) bool
	// Errors are those met while finding the projects.
	Errors []drift.Error

	Types       []resource.Type // all, if none
	Regions     []string
	Ignore      *ignore.Rules
	ManagedOnly bool
	Explain     bool
	Hooks       drift.Hooks

	// Concurrency is the limit on requests in flight.
	Concurrency int
	// Progress is told how many projects are done, from any goroutine.
	Progress func(done, total int)
}

// WantedTypes returns the types in scope.
func (s *Scan) WantedTypes() []resource.Type {
	return slices.DeleteFunc(resource.Types(), func(t resource.Type) bool { return len(s.Types) > 0 && !slices.Contains(s.Types, t) })
}

// Covers reports whether a resource of a scanned project is in scope, managed or not.
func (s *Scan) Covers(id resource.ID) bool {
	request := s.request(id.Project, new(drift.Managed))
	return request.Covers(id)
}

func (s *Scan) request(project string, managed *drift.Managed) readers.Request {
	request := readers.Request{Project: project, Regions: s.Regions, Expected: map[resource.Type][]string{}}
	for _, instance := range managed.Instances {
		request.Expect(instance.ID)
	}
	request.Types = slices.DeleteFunc(s.WantedTypes(), func(t resource.Type) bool { return s.ManagedOnly && len(request.Expected[t]) == 0 })
	return request
}

// eachProject keeps enough projects under way to fill the request limit, and no more, since each
// holds its raw API objects until work returns.
func eachProject[T any](s *Scan, e *estate, work func(readers.Request, *drift.Managed) T) []T {
	const requestsPerProject = 2 // at the least, while others wait on a slow page
	var done atomic.Int64
	s.Progress(0, len(e.projects))
	return parallel.Map(e.projects, max(s.Concurrency/requestsPerProject, 2), func(project string) T {
		defer func() { s.Progress(int(done.Add(1)), len(e.projects)) }()
		return work(s.request(project, e.managed[project]), e.managed[project])
	})
}

// UseSnapshot makes a loaded store the source. Call it once Types is set.
func (s *Scan) UseSnapshot(name string, store *snapshot.Store) {
	store.Complete = s.Types
	s.Source, s.SourceProjects = store, store.Projects()
	s.Origin = drift.Source{Kind: "snapshot", Name: name, Time: store.Taken}
}

// UseInventory reads Cloud Asset Inventory, and confirms what it finds through the live source.
func (s *Scan) UseInventory(live readers.Live) {
	s.Source, s.Confirm, s.Origin = snapshot.NewInventory(live), live, drift.Source{Kind: "assets"}
}
