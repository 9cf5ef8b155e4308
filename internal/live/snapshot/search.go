package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// Searcher lists assets of any type, whether or not it has a reader.
type Searcher interface {
	// Search calls take for each asset and each policy in the projects, one call at a time.
	// It returns how it went for each project, in their order.
	Search(ctx context.Context, projects []string, wanted Wanted, take func(Found)) []Searched
}

// Wanted has the asset types of which to list the resources, and those of which to list the policies.
type Wanted struct{ Resources, Policies []string }

// Found is an asset, or its policy. Its values are part of a large page, so what is kept must be cloned.
type Found struct {
	catalog.Asset
	// Project is the searched one. The asset's name has it too, in the place of a number.
	Project string
	// Ancestors has the project, as projects/NUMBER, and the folders and the organization above it.
	Ancestors []string
}

// Searched says how the search of one project went.
type Searched struct {
	Project string `json:"project"`
	Number  string `json:"number,omitempty"`
	// Time is when the inventory was read, in RFC 3339, if that is known.
	Time string `json:"time,omitempty"`
	// Failure says why some assets may be lacking.
	Failure string `json:"failure,omitempty"`
	// IsLeftOut is set if the source was made without a search of the project.
	IsLeftOut bool `json:"-"`
}

func foundIn(envelope value.Value) Found {
	found := Found{Asset: assetIn(envelope), Ancestors: envelope.Get("ancestors").Texts()}
	if number := projectAbove(envelope); len(found.Ancestors) == 0 && number != "" {
		found.Ancestors = []string{"projects/" + number}
	}
	return found
}

func (f Found) number() string { return resource.Project(cmp.Or(f.Ancestors...)) }

// in returns the asset as one of a searched project.
func (f Found) in(searched *Searched) Found {
	named := resource.Project(f.Name)
	if resource.IsProjectNumber(named) {
		searched.Number = cmp.Or(searched.Number, strings.Clone(named))
		f.Name = "projects/" + searched.Project + strings.TrimPrefix(f.Name, "projects/"+named)
	}
	searched.Number = cmp.Or(searched.Number, strings.Clone(f.number()))
	if len(f.Ancestors) == 0 && searched.Number != "" {
		f.Ancestors = []string{"projects/" + searched.Number}
	}
	f.Project = searched.Project
	return f
}

// roster has the searched projects by id and by number.
type roster map[string]*Searched

func (r roster) add(searched *Searched) {
	r[searched.Project] = searched
	if searched.Number != "" {
		r[searched.Number] = searched
	}
}

// of returns the project that an asset is in, or nil.
func (r roster) of(found Found) *Searched {
	return cmp.Or(r[resource.Project(found.Name)], r[found.number()])
}

// LiveSearch is Cloud Asset Inventory as a Searcher.
type LiveSearch struct {
	readers.Live
	// Parents has the folder or organization that a project was found in. One listing serves all that are below it.
	Parents     map[string]string
	Concurrency int
}

// listing is one series of pages.
type listing struct{ scope, content, pattern string }

// Search implements Searcher.
func (l LiveSearch) Search(ctx context.Context, projects []string, wanted Wanted, take func(Found)) []Searched {
	results, below := make([]Searched, len(projects)), map[string]roster{}
	for i, project := range projects {
		results[i].Project = project
		scope := cmp.Or(l.Parents[project], "projects/"+project)
		if l.Parents[project] != "" {
			results[i].Number, _ = l.ProjectNumber(ctx, project) // known from finding the projects
		}
		if below[scope] == nil {
			below[scope] = roster{}
		}
		below[scope].add(&results[i])
	}
	var taking sync.Mutex
	listings := listingsOf(slices.Sorted(maps.Keys(below)), wanted)
	failures := parallel.Map(listings, max(l.Concurrency, 1), func(one listing) error {
		return l.Client.Pages(ctx, listCall(one.scope, one.content, one.pattern), func(page value.Value) error {
			taking.Lock()
			defer taking.Unlock()
			return below[one.scope].takePage(page, one, take)
		})
	})
	for i, err := range failures {
		if err == nil {
			continue
		}
		failure := fmt.Sprintf("listing the assets of %s: %v", listings[i].scope, err)
		for _, searched := range below[listings[i].scope] {
			searched.Failure = cmp.Or(searched.Failure, failure)
		}
	}
	return results
}

func (r roster) takePage(page value.Value, of listing, take func(Found)) error {
	if read := page.Get("readTime").Text(); read != "" {
		for _, searched := range r {
			searched.Time = cmp.Or(searched.Time, strings.Clone(read))
		}
	}
	for _, envelope := range page.Get("assets").Items() {
		found := foundIn(envelope)
		if found.Type == "" || found.Name == "" {
			return errors.New("it answered with an asset that has no name or no type")
		}
		// Whatever number the names in a project's own listing have, it is that project's.
		searched := cmp.Or(r[resource.Project(of.scope)], r.of(found))
		hasContent := of.content == resourceContent || found.Policy.Exists()
		if searched != nil && hasContent {
			take(found.in(searched))
		}
	}
	return nil
}

func listingsOf(scopes []string, wanted Wanted) []listing {
	var listings []listing
	resources, policies := patternsOf(wanted.Resources), patternsOf(wanted.Policies)
	for _, scope := range scopes {
		for _, pattern := range resources {
			listings = append(listings, listing{scope, resourceContent, pattern})
		}
		for _, pattern := range policies {
			listings = append(listings, listing{scope, policyContent, pattern})
		}
	}
	return listings
}

// patternsOf joins asset types into a few regular expressions, each short enough for an address. The API refuses
// a name or a pattern that matches no type, so in a list of names, one that Google has retired would fail them all.
func patternsOf(assetTypes []string) []string {
	const longest = 4000
	kinds := map[string][]string{}
	for _, assetType := range assetTypes {
		service, kind, _ := strings.Cut(assetType, "/")
		kinds[service] = append(kinds[service], kind)
	}
	var patterns []string
	for _, service := range slices.Sorted(maps.Keys(kinds)) {
		pattern, last := service+"/("+strings.Join(kinds[service], "|")+")", len(patterns)-1
		if last >= 0 && len(patterns[last])+len(pattern) < longest {
			patterns[last] += "|" + pattern
		} else {
			patterns = append(patterns, pattern)
		}
	}
	for i, pattern := range patterns {
		patterns[i] = "(" + pattern + ")"
	}
	return patterns
}
