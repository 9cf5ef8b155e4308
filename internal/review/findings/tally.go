package findings

import (
	"cmp"

	"driftscan/internal/base/resource"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/types/catalog"
)

// Tally works out the totals from the resources and errors.
func (r *Report) Tally(scanned []scan.ScannedProject) {
	projects, sawAll := map[string]*Totals{}, map[string]bool{}
	for _, project := range scanned {
		projects[project.Name], sawAll[project.Name] = &Totals{Complete: project.IsComplete}, project.SawAll
	}
	for i := range r.Resources {
		resource := &r.Resources[i]
		*r.Summary.Of(resource.Status)++
		r.Summary.IgnoredChanges += resource.IgnoredChanges
		if resource.Failing {
			r.Summary.Failing++
		}
		if resource.Address != "" {
			r.Summary.InStates++
		}
		if resource.Address != "" && resource.Status != drift.Unknown && resource.Status != drift.Ignored {
			r.Summary.InStatesCompared++
		}
		project := projects[resource.Place()]
		if project != nil {
			*project.Of(resource.Status)++
		}
	}
	r.tallyDivergences()
	accepted := map[string]bool{}
	for tracking := range r.Tracked() {
		if tracking.IsAccepted() {
			accepted[tracking.ShortKey] = true
		}
	}
	r.Summary.Accepted = len(accepted)
	for name, p := range projects {
		p.Complete = p.Complete && p.Unknown == 0
		managed := p.InSync + p.Changed
		if p.Complete && sawAll[name] && managed+p.Unmanaged > 0 {
			p.ManagedPercent = new(100 * managed / (managed + p.Unmanaged))
		}
	}
	r.Projects, r.Containers = []ProjectSummary{}, nil
	for _, project := range scanned {
		r.addTotals(project.Name, *projects[project.Name])
	}
	for name, count := range r.Unsupported {
		r.Summary.Unsupported += count
		if !catalog.IsGoogleType(name) {
			r.Summary.OtherProviders += count
		}
	}
	r.Summary.InStates += r.Summary.Unsupported - r.Summary.OtherProviders
	r.Complete = len(r.Errors) == 0 && r.Summary.Unknown == 0
}

func (r *Report) addTotals(name string, totals Totals) {
	if resource.IsAboveProjects(name) {
		r.Containers = append(r.Containers, ContainerSummary{name, totals})
	} else {
		r.Projects = append(r.Projects, ProjectSummary{name, totals})
	}
}

// Place returns the resource's project, folder or organization.
func (r *Resource) Place() string { return cmp.Or(r.Project, r.Container) }

// tallyDivergences counts each resource once, however many of its findings fail the run.
func (r *Report) tallyDivergences() {
	diverged, failing := map[Managed]bool{}, map[Managed]bool{}
	for _, d := range r.Divergences {
		diverged[d.Managed()] = true
		if d.Failing {
			failing[d.Managed()] = true
		}
	}
	for i := range r.Resources {
		if r.Resources[i].Failing {
			delete(failing, r.Resources[i].Managed())
		}
	}
	r.Summary.Diverged = len(diverged)
	r.Summary.Failing += len(failing)
}

// With returns the resources of one status.
func (r *Report) With(status drift.Status) []*Resource {
	var found []*Resource
	for i := range r.Resources {
		if r.Resources[i].Status == status {
			found = append(found, &r.Resources[i])
		}
	}
	return found
}
