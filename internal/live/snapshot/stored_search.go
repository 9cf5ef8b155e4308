package snapshot

import (
	"cmp"
	"context"

	"driftscan/internal/base/value"
)

// kept is what a Store keeps for Search.
type kept struct {
	resources, policies map[string]bool
	// envelopes are compact JSON.
	envelopes [][]byte
	// searched has the projects of a snapshot of ours that was taken with a search.
	searched map[string]Searched
	// hasExport is set once an export was loaded, which does not say what it covers.
	hasExport bool
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func (k *kept) add(envelope value.Value) {
	assetType := typeOf(envelope)
	isWanted := k.resources[assetType]
	if !isWanted && k.policies[assetType] {
		isWanted = policyIn(envelope).Exists()
	}
	if isWanted && !envelope.Get("deleted").True() {
		k.envelopes = append(k.envelopes, envelope.AppendJSON(nil))
	}
}

// Search implements Searcher, for the asset types that the store was opened for.
func (s *Store) Search(_ context.Context, projects []string, _ Wanted, take func(Found)) []Searched {
	results, searched := make([]Searched, len(projects)), roster{}
	for i, project := range projects {
		recorded, isRecorded := s.kept.searched[project]
		results[i] = Searched{
			Project:   project,
			Number:    cmp.Or(recorded.Number, s.numbers[project]),
			Time:      cmp.Or(recorded.Time, s.Taken),
			Failure:   recorded.Failure,
			IsLeftOut: !isRecorded && !s.kept.hasExport,
		}
		searched.add(&results[i])
	}
	for _, raw := range s.kept.envelopes {
		envelope, _ := value.Parse(raw) // it was parsed before
		found := foundIn(envelope)
		if project := searched.of(found); project != nil {
			take(found.in(project))
		}
	}
	return results
}
