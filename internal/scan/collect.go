package scan

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"driftscan/internal/drift"
	"driftscan/internal/readers"
	"driftscan/internal/snapshot"
)

// Unmanaged is what there is to write code for.
type Unmanaged struct {
	Objects []readers.Object
	// Skipped counts the live resources that were left out, by reason.
	Skipped map[string]int
	// Errors make the whole of it unfit for use.
	Errors []drift.Error
}

// Unmanaged returns the live resources that no state has. Unless includeOwned is set, it leaves
// out what a controller or some other state seems to own.
func (s *Scan) Unmanaged(ctx context.Context, includeOwned bool) (*Unmanaged, error) {
	e, err := s.estate(ctx)
	if err != nil {
		return nil, err
	}
	if len(e.unplaced) > 0 {
		return nil, fmt.Errorf("%w; it could be imported twice", e.unplaced[0])
	}
	all := &Unmanaged{Skipped: map[string]int{}, Errors: slices.Clone(s.Errors)}
	for _, found := range eachProject(s, e, func(request readers.Request, managed *drift.Managed) Unmanaged {
		return s.unmanagedIn(ctx, request, managed, includeOwned)
	}) {
		all.Objects, all.Errors = append(all.Objects, found.Objects...), append(all.Errors, found.Errors...)
		for reason, count := range found.Skipped {
			all.Skipped[reason] += count
		}
	}
	all.Errors = withoutRepeats(all.Errors)
	return all, nil
}

func (s *Scan) unmanagedIn(ctx context.Context, request readers.Request, managed *drift.Managed, includeOwned bool) Unmanaged {
	inventory := s.Source.Read(ctx, request)
	objects, gaps := inventory.Objects()
	pairing := drift.Pair(*managed, objects)
	found := Unmanaged{Skipped: map[string]int{}}
	for _, o := range pairing.Unclaimed() {
		switch {
		case !request.Covers(o.ID):
		case s.Ignore.Match(drift.IgnoreSubject(o.ID, "", o.Labels()), nil) != "":
			found.Skipped["matched by an ignore rule"]++
		case !includeOwned && o.Owner() != "":
			found.Skipped["owned by "+o.Owner()+" (see --include-owned)"]++
		case !includeOwned && pairing.InAnotherState(o):
			found.Skipped["made by Terraform, so probably in another state (see --include-owned)"]++
		case o.Unreadable != "":
			gaps = append(gaps, readers.Gap{Cause: o.ID.String() + ": " + o.Unreadable})
		default:
			found.Objects = append(found.Objects, o)
		}
	}
	found.Errors = errorsOf(request.Project, gaps)
	return found
}

// Snapshot writes what the source has, and returns the number of resources and what could not be read.
func (s *Scan) Snapshot(ctx context.Context, out *snapshot.Writer) (int, []drift.Error, error) {
	e, err := s.estate(ctx)
	if err != nil {
		return 0, nil, err
	}
	var writing sync.Mutex
	count := 0
	errs := eachProject(s, e, func(request readers.Request, _ *drift.Managed) []drift.Error {
		inventory := s.Source.Read(ctx, request)
		objects, gaps := inventory.Objects()
		number, _ := s.Source.ProjectNumber(ctx, request.Project) // a report says so if it comes to need it
		writing.Lock()
		defer writing.Unlock()
		out.Add(inventory, number)
		for _, o := range objects {
			if request.Covers(o.ID) && !o.PartOfCluster() {
				count++
			}
		}
		return errorsOf(request.Project, gaps)
	})
	return count, withoutRepeats(slices.Concat(s.Errors, slices.Concat(errs...))), out.Close()
}
