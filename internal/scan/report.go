package scan

import (
	"context"
	"fmt"
	"slices"

	"driftscan/internal/drift"
	"driftscan/internal/gcp"
	"driftscan/internal/readers"
	"driftscan/internal/resource"
)

// Report compares the states with the cloud. A read that fails is an entry of the report, not an error here.
func (s *Scan) Report(ctx context.Context) (*drift.Report, error) {
	e, err := s.estate(ctx)
	if err != nil {
		return nil, err
	}
	report := &drift.Report{
		FormatVersion: drift.FormatVersion, Source: s.Origin, Errors: slices.Clone(s.Errors),
		Unsupported: map[string]int{}, NotChecked: map[resource.Type][]string{},
	}
	for i, outcome := range eachProject(s, e, func(request readers.Request, managed *drift.Managed) drift.Outcome {
		outcome := s.judge(ctx, s.Source, request, managed)
		if s.Confirm != nil {
			return s.confirm(ctx, request, managed, outcome)
		}
		return outcome
	}) {
		report.Resources = append(report.Resources, outcome.Resources...)
		report.Errors = append(report.Errors, errorsOf(e.projects[i], outcome.Gaps)...)
		report.Projects = append(report.Projects, drift.ProjectSummary{Project: e.projects[i], Complete: len(outcome.Gaps) == 0})
		report.NotCovered = distinct(append(report.NotCovered, outcome.Uncovered...))
		for t, paths := range outcome.NotChecked {
			report.NotChecked[t] = distinct(append(report.NotChecked[t], paths...))
		}
	}
	for _, instance := range e.outside {
		report.Resources = append(report.Resources, drift.Unjudged(instance, drift.Ignored, "in a project that was not scanned"))
	}
	for _, u := range e.unplaced {
		report.Resources = append(report.Resources, drift.Unjudged(u.Instance, drift.Unknown, u.why))
		report.Errors = append(report.Errors, drift.Error{Message: u.Error(), Type: u.ID.Type})
	}
	for _, state := range s.States {
		report.States = append(report.States, state.Source)
		for resourceType, count := range state.Unsupported {
			report.Unsupported[resourceType] += count
		}
	}
	slices.SortStableFunc(report.Resources, func(a, b drift.Resource) int { return resource.Compare(a.Key, b.Key) })
	report.Errors = withoutRepeats(report.Errors)
	report.Tally(s.ManagedOnly)
	return report, nil
}

func (s *Scan) judge(ctx context.Context, source readers.Source, request readers.Request, managed *drift.Managed) drift.Outcome {
	inventory := source.Read(ctx, request)
	objects, gaps := inventory.Objects()
	outcome := drift.Pair(*managed, objects).Judge(drift.Options{
		Request: request, GapAt: inventory.GapAt, Ignore: s.Ignore, ManagedOnly: s.ManagedOnly, Explain: s.Explain, Hooks: s.Hooks,
		ProjectNumber: func(id string) string {
			number, err := source.ProjectNumber(ctx, id)
			if err != nil {
				gaps = append(gaps, readers.Gap{API: gcp.ResourceManager.Name, Cause: fmt.Sprintf("looking up the number of project %s: %v", id, err)})
			}
			return number
		},
	})
	if outcome.Gaps = append(gaps, outcome.Gaps...); !s.ManagedOnly {
		outcome.Uncovered = inventory.Uncovered(request)
	}
	return outcome
}
