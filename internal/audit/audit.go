// Package audit finds the latest change to each drifted resource in Cloud Audit Logs.
package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"driftscan/internal/drift"
	"driftscan/internal/gcp"
	"driftscan/internal/parallel"
	"driftscan/internal/value"
)

const (
	longestFilter = 20_000
	// mostPages bounds the search for a resource that has no entry, since even an empty page can have a successor.
	mostPages      = 20
	projectsAtOnce = 8
)

// Reader reads Admin Activity logs.
type Reader struct {
	Client *gcp.Client
	// Since is how far back to look.
	Since time.Time
}

// Attribute adds the latest change to each finding.
// The verdict stands whatever happens here, so failures are warnings.
func (r *Reader) Attribute(ctx context.Context, report *drift.Report) (warnings []string) {
	byProject := map[string][]*drift.Resource{}
	for _, status := range drift.Findings {
		for _, finding := range report.With(status) {
			byProject[finding.Project] = append(byProject[finding.Project], finding)
		}
	}
	projects := slices.Sorted(maps.Keys(byProject))
	failures := parallel.Map(projects, projectsAtOnce, func(project string) error {
		return r.attribute(ctx, project, byProject[project])
	})
	for i, err := range failures {
		if err != nil {
			const warning = "--who: the audit log of project %s could not be read: %v"
			warnings = append(warnings, fmt.Sprintf(warning, projects[i], err))
		}
	}
	return warnings
}

func (r *Reader) attribute(ctx context.Context, project string, findings []*drift.Resource) error {
	search := newSearch(findings)
	for _, filter := range filters(project, r.Since, search.logTypes(), search.names()) {
		if err := r.read(ctx, project, filter, search); err != nil {
			return err
		}
	}
	for _, finding := range findings {
		if finding.LatestChange == nil {
			since := r.Since.UTC().Format(time.DateOnly)
			finding.Notes = append(finding.Notes, "the audit log has no change to it since "+since)
		}
	}
	return nil
}

// filters returns as few as the limit on their length allows, which for most projects is one.
func filters(project string, since time.Time, logTypes, names []string) []string {
	log := "projects/" + project + "/logs/cloudaudit.googleapis.com%2Factivity"
	start := fmt.Sprintf(`logName=%q AND timestamp>=%q AND `, log, since.UTC().Format(time.RFC3339))
	if len(logTypes) > 0 { // the type is indexed, and spares Logging a search through every entry
		start += `resource.type=("` + strings.Join(logTypes, `" OR "`) + `") AND `
	}
	start += "protoPayload.resourceName:("
	var all []string
	for _, name := range names {
		term := value.NewString(name).String()
		last := len(all) - 1
		if last >= 0 && len(all[last])+len(" OR ")+len(term) <= longestFilter {
			all[last] = strings.TrimSuffix(all[last], ")") + " OR " + term + ")"
		} else {
			all = append(all, start+term+")")
		}
	}
	return all
}

func (r *Reader) read(ctx context.Context, project, filter string, search *search) error {
	request := value.MustParse(`{"orderBy": "timestamp desc", "pageSize": 1000}`).
		With("resourceNames", value.NewList(value.NewString("projects/"+project))).
		With("filter", value.NewString(filter))
	for range mostPages {
		page, err := r.Client.LogEntries(ctx, project, request)
		if err != nil {
			return err
		}
		for _, entry := range page.Get("entries").Items() {
			search.see(entry)
		}
		token := page.Get("nextPageToken")
		if token.IsEmpty() || search.done() {
			return nil
		}
		request = request.With("pageToken", token)
	}
	return fmt.Errorf("it goes on past %d pages: lower --who-days", mostPages)
}
