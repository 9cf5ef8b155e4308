package scan

import (
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/secret"
	"driftscan/internal/base/terminal"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// Error is something that could not be read. It holds no secret, so the JSON report has it as it is.
type Error struct {
	Message  string `json:"message"`
	Project  string `json:"project,omitempty"`
	Location string `json:"location,omitempty"`
	Type     string `json:"type,omitempty"`
}

// WithoutRepeats drops the errors that every project met.
func WithoutRepeats(errs []Error) []Error {
	seen := map[Error]bool{}
	return slices.DeleteFunc(errs, func(e Error) bool {
		isRepeat := seen[e]
		seen[e] = true
		return isRepeat
	})
}

// Errors words the project's gaps, with one error for each cause however many regions, parents and APIs met it.
func (r *Reading) Errors() []Error {
	var causes []string
	byCause := map[string][]readers.Gap{}
	for _, gap := range r.Gaps {
		cause := gap.Cause
		for _, place := range []string{gap.Location, gap.Parent, gap.Name} {
			cause = strings.ReplaceAll(cause, place, "")
		}
		if byCause[cause] == nil {
			causes = append(causes, cause)
		}
		byCause[cause] = append(byCause[cause], gap)
	}
	errs := make([]Error, len(causes))
	for i, cause := range causes {
		errs[i] = mergedError(r.Project, byCause[cause])
	}
	return errs
}

func mergedError(project string, gaps []readers.Gap) Error {
	cause := secret.Scrub(gaps[0].Cause)
	if gaps[0].InEveryProject {
		return Error{Message: cause}
	}
	var apis, locations, resources, types []string
	for _, gap := range gaps {
		apis = append(apis, gap.API)
		locations = append(locations, gap.Location)
		resources = append(resources, gap.Parent, gap.Name)
		types = append(types, gap.Types...)
	}
	apis, locations, resources, types = distinct(apis), distinct(locations), distinct(resources), distinct(types)

	where := append([]string{resource.Describe(project)}, apis...)
	const mostTypes = 8
	if len(apis) == 0 && len(types) <= mostTypes {
		where = append(where, types...)
	}
	merged := Error{Project: catalog.ID{Container: project}.Project(), Message: strings.Join(where, ", ")}
	if len(resources) > 0 {
		merged.Message += ", " + terminal.SomeOf(resources)
	} else if len(locations) > 0 {
		merged.Message += " in " + strings.Join(locations, ", ")
	}
	merged.Message += ": " + cause
	if len(locations) == 1 {
		merged.Location = locations[0]
	}
	if len(types) == 1 {
		merged.Type = types[0]
	}
	return merged
}

// distinct returns the texts that are not empty, sorted, each once.
func distinct(texts []string) []string {
	sorted := slices.Compact(slices.Sorted(slices.Values(texts)))
	return slices.DeleteFunc(sorted, func(text string) bool { return text == "" })
}
