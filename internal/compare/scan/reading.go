package scan

import (
	"context"
	"fmt"

	"driftscan/internal/compare/drift"
	"driftscan/internal/live/gcp"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// Reading is one project's live resources, paired with the states'.
type Reading struct {
	*readers.Contents
	Pairing *drift.Pairing
	// Gaps are all that make the project's scan incomplete, so far.
	Gaps []readers.Gap

	source readers.Source
}

// Read reads a project from a source.
func Read(ctx context.Context, types *catalog.Catalog, source readers.Source, project *Project) *Reading {
	contents := readers.Unpack(types, source.Read(ctx, project.Request), project.Request)
	r := &Reading{
		Contents: contents,
		Pairing:  drift.Pair(project.Managed, contents),
		Gaps:     contents.Failures,
		source:   source,
	}
	if project.MustExist && !contents.Exists && len(contents.Gaps) == 0 {
		r.lookUp(ctx)
	}
	return r
}

// lookUp makes sure that there is a project of which nothing was read.
func (r *Reading) lookUp(ctx context.Context) {
	number, err := r.source.ProjectNumber(ctx, r.Project)
	switch {
	case err != nil:
		cause := fmt.Sprintf("nothing of it was read, and it cannot be found, so check its spelling: %v", err)
		r.Gaps = append(r.Gaps, readers.Gap{API: gcp.ResourceManager.Name, Cause: cause})
	case number == "":
		r.Gaps = append(r.Gaps, readers.Gap{Cause: "the source has nothing of this project: check its spelling"})
	}
}

// JudgeManaged gives each of the states' resources to take, one at a time, so that its values can be released.
func (r *Reading) JudgeManaged(ctx context.Context, options drift.Options, take func(*drift.Result)) {
	options.Numbers = map[string]string{}
	for _, id := range r.Pairing.ManagedIDs() {
		result, gap := r.Pairing.Judge(id, options)
		for len(result.NeedsNumbers) > 0 {
			r.lookUpNumbers(ctx, result.NeedsNumbers, options.Numbers)
			result, gap = r.Pairing.Judge(id, options)
		}
		if gap != nil {
			r.Gaps = append(r.Gaps, *gap)
		}
		take(result)
	}
	for _, result := range r.Pairing.JudgeDeposed(options) {
		take(result)
	}
}

func (r *Reading) lookUpNumbers(ctx context.Context, ids []string, numbers map[string]string) {
	for _, id := range distinct(ids) {
		number, err := r.source.ProjectNumber(ctx, id)
		if err != nil {
			cause := fmt.Sprintf("looking up the number of project %s: %v", id, err)
			r.Gaps = append(r.Gaps, readers.Gap{API: gcp.ResourceManager.Name, Cause: cause})
		}
		numbers[id] = number
	}
}
