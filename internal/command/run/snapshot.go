package run

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/textio"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/snapshot"
)

// Saved is the outcome of Snapshot.
type Saved struct {
	Resources int
	// Assets counts what a search of the inventory found.
	Assets int
	// Errors say what could not be read. The snapshot records that too.
	Errors []scan.Error
}

// Snapshot saves the live resources to a file. One that is incomplete does not replace an existing file.
func Snapshot(ctx context.Context, outside Outside, scope Scope, path string) (Saved, error) {
	s := newSession(outside, scope)
	if err := s.findProjects(ctx); err != nil {
		return Saved{}, err
	}
	estate, err := s.newEstate(ctx)
	if err != nil {
		return Saved{}, err
	}
	existing, _ := os.Stat(path)
	wouldReplace := existing != nil && existing.Mode().IsRegular()

	var saved Saved
	var refusal error
	err = textio.WriteFile(path, 0o600, func(file io.Writer) error {
		out := snapshot.NewWriter(file, time.Now())
		saved = s.save(ctx, estate, out)
		mustBeWhole := saved.Resources == 0 || ctx.Err() != nil || wouldReplace
		if len(saved.Errors) > 0 && mustBeWhole {
			refusal = fmt.Errorf("did not write %s, since not everything could be read", path)
		}
		return cmp.Or(refusal, out.Close())
	})
	return saved, cmp.Or(refusal, err)
}

func (s *session) save(ctx context.Context, estate *scan.Estate, out *snapshot.Writer) Saved {
	var writing sync.Mutex
	saved := Saved{Errors: slices.Clone(s.errors)}
	for _, errs := range scan.Each(estate, s.Progress, func(project *scan.Project) []scan.Error {
		reading := scan.Read(ctx, s.scope.Catalog, s.source, project)
		number, _ := s.source.ProjectNumber(ctx, project.Name) // a report says so if it comes to need it
		s.warnOfSkipped(reading.Skipped)
		writing.Lock()
		defer writing.Unlock()
		out.Add(reading.Inventory, number)
		for _, o := range reading.Objects {
			if project.Request.Covers(o.ID) && !o.IsImplicit() {
				saved.Resources++
			}
		}
		return reading.Errors()
	}) {
		saved.Errors = append(saved.Errors, errs...)
	}
	if searcher := s.searcher(); searcher != nil {
		s.Progress("Searching the inventory")
		wanted := s.scope.ToDiscover().Wanted()
		searched := searcher.Search(ctx, estate.WholeProjects(), wanted, func(found snapshot.Found) {
			out.AddFound(found)
			if found.Data.Exists() {
				saved.Assets++
			}
		})
		for _, project := range searched {
			project.Failure = secret.Scrub(project.Failure)
			out.AddSearched(project)
		}
		saved.Errors = append(saved.Errors, scan.SearchErrors(searched)...)
	}
	saved.Errors = scan.WithoutRepeats(saved.Errors)
	return saved
}
