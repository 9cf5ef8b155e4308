package findings

import (
	"driftscan/internal/base/resource"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/types/catalog"
)

// Tally works out the totals from the resources and errors.
func (r *Report) Tally(scanned []scan.ScannedProject) {
	r.tallyResources()
	r.tallyDivergences()
	r.tallyAccepted()
	r.tallyPlaces(scanned)
	r.Complete = len(r.Errors) == 0 && r.Summary.Unknown == 0
}

func (r *Report) tallyResources() {
	s := &r.Summary
	for i := range r.Resources {
		resource := &r.Resources[i]
		*s.Of(resource.Status)++
		s.IgnoredChanges += resource.IgnoredChanges
		if resource.Failing {
			s.Failing++
		}
		if resource.Address == "" {
			continue
		}
		s.InStates++
		if resource.Status != drift.Unknown && resource.Status != drift.Ignored {
			s.InStatesCompared++
		}
	}
	for name, count := range r.Unsupported {
		s.Unsupported += count
		if catalog.IsGoogleType(name) {
			s.InStates += count
		} else {
			s.OtherProviders += count
		}
	}
}

func (r *Report) tallyAccepted() {
	keys := map[string]bool{}
	for tracking := range r.Tracked() {
		if tracking.IsAccepted() {
			keys[tracking.ShortKey] = true
		}
	}
	r.Summary.Accepted = len(keys)
}

func (r *Report) tallyPlaces(scanned []scan.ScannedProject) {
	counts := map[string]*Counts{}
	for _, place := range scanned {
		counts[place.Name] = new(Counts)
	}
	for i := range r.Resources {
		if inPlace := counts[r.Resources[i].Place()]; inPlace != nil {
			*inPlace.Of(r.Resources[i].Status)++
		}
	}
	r.Projects, r.Containers = []ProjectSummary{}, nil
	for _, place := range scanned {
		totals := totalsOf(place, *counts[place.Name])
		if resource.IsAboveProjects(place.Name) {
			r.Containers = append(r.Containers, ContainerSummary{place.Name, totals})
		} else {
			r.Projects = append(r.Projects, ProjectSummary{place.Name, totals})
		}
	}
}

func totalsOf(place scan.ScannedProject, counts Counts) Totals {
	totals := Totals{Counts: counts, Complete: place.IsComplete && counts.Unknown == 0}
	managed := counts.InSync + counts.Changed
	if live := managed + counts.Unmanaged; totals.Complete && place.SawAll && live > 0 {
		totals.ManagedPercent = new(100 * managed / live)
	}
	return totals
}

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
