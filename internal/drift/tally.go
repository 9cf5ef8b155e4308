package drift

import "slices"

// Tally works out the totals from the resources and errors. With managedOnly, the share that is managed is not known.
func (r *Report) Tally(managedOnly bool) {
	r.Summary = Summary{}
	projects := map[string]*ProjectSummary{}
	for i := range r.Projects {
		projects[r.Projects[i].Project] = &r.Projects[i]
	}
	for i := range r.Resources {
		resource := &r.Resources[i]
		*r.Summary.Of(resource.Status)++
		r.Summary.IgnoredChanges += resource.IgnoredChanges
		if project := projects[resource.Project]; project != nil {
			*project.Of(resource.Status)++
		}
	}
	for _, p := range projects {
		p.Complete = p.Complete && p.Unknown == 0
		if managed := p.InSync + p.Changed; p.Complete && !managedOnly && managed+p.Unmanaged > 0 {
			p.ManagedPercent = new(100 * managed / (managed + p.Unmanaged))
		}
	}
	for _, count := range r.Unsupported {
		r.Summary.Unsupported += count
	}
	r.Complete = len(r.Errors) == 0 && r.Summary.Unknown == 0
}

// FailOn marks the findings of the given statuses that nothing excuses as failing.
func (r *Report) FailOn(statuses []Status) {
	r.Summary.Failing = 0
	for i := range r.Resources {
		resource := &r.Resources[i]
		if resource.Failing = slices.Contains(statuses, resource.Status) && !resource.Excused(); resource.Failing {
			r.Summary.Failing++
		}
	}
}

// With returns the resources of one status.
func (r *Report) With(status Status) []*Resource {
	var found []*Resource
	for i := range r.Resources {
		if r.Resources[i].Status == status {
			found = append(found, &r.Resources[i])
		}
	}
	return found
}
