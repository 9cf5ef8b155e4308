package scan

import (
	"slices"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/readers"
	"driftscan/internal/resource"
	"driftscan/internal/secret"
)

// errorsOf words one project's gaps, with one error for each cause however many regions and APIs met it.
func errorsOf(project string, gaps []readers.Gap) []drift.Error {
	var causes []string
	byCause := map[string][]readers.Gap{}
	for _, gap := range gaps {
		cause := gap.Cause
		if gap.Location != "" {
			cause = strings.ReplaceAll(cause, gap.Location, "")
		}
		if byCause[cause] == nil {
			causes = append(causes, cause)
		}
		byCause[cause] = append(byCause[cause], gap)
	}
	errs := make([]drift.Error, len(causes))
	for i, cause := range causes {
		errs[i] = mergedError(project, byCause[cause])
	}
	return errs
}

func mergedError(project string, gaps []readers.Gap) drift.Error {
	cause := secret.Scrub(gaps[0].Cause)
	if gaps[0].Everyone {
		return drift.Error{Message: cause}
	}
	var apis, locations, types []string
	for _, gap := range gaps {
		apis, locations = append(apis, gap.API), append(locations, gap.Location)
		for _, t := range gap.Types {
			types = append(types, string(t))
		}
	}
	apis, locations, types = distinct(apis), distinct(locations), distinct(types)
	where := append([]string{"project " + project}, apis...)
	if len(apis) == 0 && len(types) < len(resource.Types()) {
		where = append(where, types...)
	}
	merged := drift.Error{Project: project, Message: strings.Join(where, ", ")}
	if len(locations) > 0 {
		merged.Message += " in " + strings.Join(locations, ", ")
	}
	merged.Message += ": " + cause
	if len(locations) == 1 {
		merged.Location = locations[0]
	}
	if len(types) == 1 {
		merged.Type = resource.Type(types[0])
	}
	return merged
}

func distinct(texts []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(texts))), func(text string) bool { return text == "" })
}

// withoutRepeats drops the errors that every project met.
func withoutRepeats(errs []drift.Error) []drift.Error {
	seen := map[drift.Error]bool{}
	return slices.DeleteFunc(errs, func(e drift.Error) bool {
		defer func() { seen[e] = true }()
		return seen[e]
	})
}
