package scan

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"driftscan/internal/base/secret"
	"driftscan/internal/compare/discover"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/live/pluginscan"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/state/tfstate"
)

// Discovery is what the inventory shows of the types that have no reader.
type Discovery struct {
	discover.Verdict
	Searched []snapshot.Searched
	// Types is the number of resource types that were looked for.
	Types int
	// Confirmed counts the findings that the provider has read.
	Confirmed int

	errors []Error
}

// ToDiscover returns what a search is to look for.
func (s Scope) ToDiscover() discover.Scope {
	return discover.Scope{Catalog: s.Catalog, Types: s.Named, Regions: s.Regions}
}

// WholeProjects names those in which unmanaged resources are looked for.
func (e *Estate) WholeProjects() []string {
	var names []string
	for _, project := range e.Projects {
		if !project.Request.OnlyExpected {
			names = append(names, project.Name)
		}
	}
	return names
}

// Discover searches projects for what none of the states has.
func (s Scope) Discover(
	ctx context.Context, searcher snapshot.Searcher, projects []string, states []*tfstate.State, rules *ignore.Rules,
) *Discovery {
	assets := discover.NewAssets(s.ToDiscover())
	searched := searcher.Search(ctx, projects, assets.Wanted(), assets.Add)
	return &Discovery{Verdict: assets.Judge(states, searched, rules), Searched: searched, Types: assets.TypeCount()}
}

// SearchErrors has an error for each project whose search failed.
func SearchErrors(searched []snapshot.Searched) []Error {
	var errs []Error
	for _, s := range searched {
		if s.Failure != "" {
			errs = append(errs, Error{Message: "--discover: " + secret.Scrub(s.Failure)})
		}
	}
	return WithoutRepeats(errs)
}

// discover returns nil if there is nothing to search.
func (p *pass) discover(ctx context.Context) *Discovery {
	projects := p.estate.WholeProjects()
	lacksState := len(p.Stacks.Unread) > 0 // its resources would look unmanaged
	if p.Searcher == nil || len(projects) == 0 || lacksState {
		return nil
	}
	states := p.Stacks.States()
	for _, other := range p.Stacks.Others {
		states = append(states, other.State)
	}
	found := p.Discover(ctx, p.Searcher, projects, states, p.Ignore)
	if p.provider != nil {
		found.errors = p.confirmFindings(ctx, found)
	}
	return found
}

// addDiscovery comes after the projects were added.
func (o *Outcome) addDiscovery(found *Discovery) {
	if found == nil {
		return
	}
	o.Discovery, o.Errors = found, slices.Concat(o.Errors, SearchErrors(found.Searched), found.errors)
	for _, u := range found.Unclaimed {
		if u.Whole == nil {
			o.Results = append(o.Results, &Result{Result: u.Result})
		} else {
			o.unclaimed[typeAndID{u.ID.Type.Name, u.ID.String()}] = true
		}
	}
	for _, searched := range found.Searched {
		if i, isListed := o.findProject(searched.Project); isListed && searched.Failure != "" {
			o.Projects[i].IsComplete = false
		}
	}
}

// Discovered reports whether the inventory was searched for a type in a project, and could be judged.
func (o *Outcome) Discovered(typeName, project string) bool {
	if o.Discovery == nil || slices.Contains(o.Discovery.Untied, typeName) {
		return false
	}
	return slices.ContainsFunc(o.Discovery.Searched, func(s snapshot.Searched) bool {
		return s.Project == project && s.Failure == "" && !s.IsLeftOut
	})
}

// WhyNotImported says why the provider is not to be asked for a resource, or returns "".
func (s Scope) WhyNotImported(u *discover.Unclaimed) string {
	switch {
	case u.ImportID == "":
		return "the provider cannot import its type"
	case u.HoldsSecret && !slices.Contains(s.Named, u.ID.Type.Name):
		return wouldFetchSecret
	default:
		return ""
	}
}

// ImportsOf returns what the provider needs to import each.
func ImportsOf(all []*discover.Unclaimed) []pluginscan.Import {
	imports := make([]pluginscan.Import, len(all))
	for i, u := range all {
		imports[i] = pluginscan.Import{ID: u.ID, ImportID: u.ImportID}
	}
	return imports
}

// confirmFindings has the provider read what the inventory shows. What it cannot read stays a finding.
func (p *pass) confirmFindings(ctx context.Context, found *Discovery) (errs []Error) {
	var asked []*discover.Unclaimed
	for _, u := range found.Unclaimed {
		switch why := p.WhyNotImported(u); {
		case u.Status != drift.Unmanaged || u.Whole != nil:
		case why != "":
			u.AddNote("not confirmed: " + why)
		default:
			asked = append(asked, u)
		}
	}
	folder := cmp.Or(append(p.Stacks.Folders(), p.Stacks.OnlyFolder, ".")...)
	for i, imported := range p.provider.Import(ctx, folder, ImportsOf(asked)) {
		switch u, err := asked[i], imported.Err; {
		case err == nil:
			found.Confirmed++
		case errors.Is(err, pluginscan.ErrGone):
			u.Status, u.Reason, u.Risk, u.Notes = drift.Ignored, err.Error(), "", nil
		case errors.As(err, new(pluginscan.StartError)):
			errs = append(errs, Error{Message: "--provider-plugin: " + err.Error()})
		default:
			u.AddNote("not confirmed: " + err.Error())
		}
	}
	return WithoutRepeats(errs)
}
