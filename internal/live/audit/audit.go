// Package audit finds the latest change to each drifted resource in Cloud Audit Logs.
package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/live/gcp"
	"driftscan/internal/review/findings"
	"driftscan/internal/types/catalog"
)

const (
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

// Subject is a finding to look up.
type Subject struct {
	ID      catalog.ID
	Changes []findings.Change
}

// Answer has a subject's latest change, or a note that there is none. It has neither if the log could not be read.
type Answer struct {
	Change *findings.LatestChange
	Note   string
}

// LatestChanges returns an answer for each subject. The verdict stands whatever happens here, so failures are warnings.
func (r Reader) LatestChanges(ctx context.Context, subjects []Subject) (answers []Answer, warnings []string) {
	questions := make([]question, len(subjects))
	byProject := map[string][]*question{}
	for i, subject := range subjects {
		questions[i].Subject = subject
		byProject[subject.ID.Container] = append(byProject[subject.ID.Container], &questions[i])
	}
	projects := slices.Sorted(maps.Keys(byProject))
	failures := parallel.Map(projects, projectsAtOnce, func(project string) error {
		return r.searchProject(ctx, project, newSearch(byProject[project]))
	})
	unread := map[string]bool{}
	for i, err := range failures {
		if err != nil {
			const warning = "--who: the audit log of %s could not be read: %v"
			warnings = append(warnings, fmt.Sprintf(warning, resource.Describe(projects[i]), err))
			unread[projects[i]] = true
		}
	}
	answers = make([]Answer, len(questions))
	for i, q := range questions {
		answers[i].Change = q.change
		if q.change == nil && !unread[q.ID.Container] {
			answers[i].Note = "the audit log has no change to it since " + r.Since.UTC().Format(time.DateOnly)
		}
	}
	return answers, warnings
}

func (r Reader) searchProject(ctx context.Context, project string, search *search) error {
	for _, filter := range filters(project, r.Since, search.logTypes(), search.unchanging(), search.terms()) {
		if err := r.read(ctx, project, filter, search); err != nil {
			return err
		}
	}
	return nil
}

func (r Reader) read(ctx context.Context, project, filter string, search *search) error {
	request := value.MustParse(`{"orderBy": "timestamp desc", "pageSize": 1000}`).
		With("resourceNames", value.NewList(value.NewString(resource.Name(project)))).
		With("filter", value.NewString(filter))
	for range mostPages {
		page, err := r.Client.LogEntries(ctx, catalog.ID{Container: project}.Project(), request)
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
