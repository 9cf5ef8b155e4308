package tfconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/state/tfstate"
)

// sourceIndex finds the states that a configuration claims, without trying each.
type sourceIndex struct {
	sorted []string
	// byFolder has each state under the folder whose local backend would put it where it is.
	byFolder map[string][]string
	// bySegment has each state under every segment of its source.
	bySegment map[string][]string
}

func newSourceIndex(states []*tfstate.State) sourceIndex {
	index := sourceIndex{byFolder: map[string][]string{}, bySegment: map[string][]string{}}
	for _, state := range states {
		source := state.Source
		index.sorted = append(index.sorted, source)
		segments := strings.Split(filepath.ToSlash(source), "/")
		for i, segment := range segments {
			index.bySegment[segment] = append(index.bySegment[segment], source)
			isLast := i == len(segments)-1
			isOfDefault := isLast && segment == "terraform.tfstate"
			isOfWorkspaces := !isLast && segment == "terraform.tfstate.d"
			if isOfDefault || isOfWorkspaces {
				folder := filepath.Dir(filepath.FromSlash(strings.Join(segments[:i+1], "/")))
				index.byFolder[folder] = append(index.byFolder[folder], source)
			}
		}
	}
	slices.Sort(index.sorted)
	return index
}

// claimedBy returns the states that a configuration's glob names, or else those in its folder.
func (index sourceIndex) claimedBy(config *Config) []string {
	if config.States == "" {
		return index.byFolder[filepath.Clean(config.Folder)]
	}
	return index.matching(config.States)
}

// byBackend returns the configurations whose backend holds each state.
func (index sourceIndex) byBackend(configs []*Config) map[string][]*Config {
	holders := map[string][]*Config{}
	for _, config := range configs {
		for _, glob := range config.InBackend {
			for _, source := range index.matching(glob) {
				if config.States == "" && !slices.Contains(holders[source], config) {
					holders[source] = append(holders[source], config)
				}
			}
		}
	}
	return holders
}

// hasBackendOf reports whether any state was read from the same kind of remote backend as a configuration has.
func (index sourceIndex) hasBackendOf(config *Config) bool {
	if len(config.InBackend) == 0 {
		return false
	}
	scheme, _, isRemote := strings.Cut(config.InBackend[0], "://")
	next, _ := slices.BinarySearch(index.sorted, scheme+"://")
	return isRemote && next < len(index.sorted) && strings.HasPrefix(index.sorted[next], scheme+"://")
}

func (index sourceIndex) matching(glob string) []string {
	prefix := glob
	wildcard := strings.IndexAny(glob, `*?[{\`)
	if wildcard >= 0 {
		prefix = strings.TrimSuffix(glob[:wildcard], "/")
	}
	first, _ := slices.BinarySearch(index.sorted, prefix)
	end, _ := slices.BinarySearch(index.sorted, prefix+"\xff")
	candidates := index.sorted[first:end]
	if !strings.ContainsAny(glob, `[{\`) { // these may span segments
		for segment := range strings.SplitSeq(glob, "/") {
			having := index.bySegment[segment]
			if !strings.ContainsAny(segment, "*?") && len(having) > 0 && len(having) < len(candidates) {
				candidates = having
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(source string) bool {
		return source != glob && !doublestar.MatchUnvalidated(glob, source)
	})
}
