package run

import (
	"driftscan/internal/compare/ignore"
	"driftscan/internal/compare/scan"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/review/findings"
)

// searcher returns where the types that have no reader are looked for, or nil if they are not.
func (s *session) searcher() snapshot.Searcher {
	if !s.asked.Discover {
		return nil
	}
	if store, ok := s.source.(*snapshot.Store); ok {
		return store
	}
	return snapshot.LiveSearch{Live: s.live(), Parents: s.parents, Concurrency: s.scope.Concurrency}
}

// summaryOf returns nil if there was no search.
func summaryOf(found *scan.Discovery) *findings.Discovery {
	if found == nil {
		return nil
	}
	summary := &findings.Discovery{Types: found.Types, Counted: found.Counted, Confirmed: found.Confirmed}
	wasSearched := false
	for _, searched := range found.Searched {
		wasSearched = wasSearched || !searched.IsLeftOut
		if isOlder := searched.Time != "" && searched.Time < summary.Time; isOlder || summary.Time == "" {
			summary.Time = searched.Time
		}
	}
	if !wasSearched {
		return nil
	}
	return summary
}

const (
	whyUntied = "the states have resources of this type, but the inventory has none of their names, " +
		"so what it has may be the same ones"
	whyNotSearched = "the snapshot was taken without --discover, so unmanaged resources of other types go unseen"
)

func (l *uncheckedList) addDiscovery(found *scan.Discovery) {
	if found == nil {
		return
	}
	for _, name := range found.Untied {
		entry := findings.Unchecked{Kind: findings.UncheckedType, What: name, Why: whyUntied}
		l.add(entry, ignore.Subject{Type: name}, nil)
	}
	for _, searched := range found.Searched {
		if searched.IsLeftOut {
			entry := findings.Unchecked{Kind: findings.UncheckedType, What: "other types in " + searched.Project}
			entry.Why = whyNotSearched
			l.add(entry, ignore.Subject{ID: "projects/" + searched.Project}, nil)
		}
	}
}
