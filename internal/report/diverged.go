package report

import (
	"slices"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// diverged is no status in JSON. The other formats show a resource's divergences as they do its changes,
// with the code's value in the state's place.
const diverged = findings.Diverged

const notInState = "the code has it, and the state lacks it"

// everyResource returns all that the report has, what matters most first.
// One that has diverged is not also shown as in sync.
func everyResource(r *findings.Report) []*findings.Resource {
	others, byAddress := gatherDivergences(r.Divergences)
	all := make([]*findings.Resource, 0, len(r.Resources)+len(others))
	for i := range r.Resources {
		resource := &r.Resources[i]
		twin := byAddress[resource.Managed()]
		if twin != nil {
			twin.Project, twin.Container, twin.Code = resource.Project, resource.Container, resource.Code
		}
		if twin != nil && resource.Status == drift.InSync && !resource.Failing {
			twin.Notes, twin.Suppressed = resource.Notes, resource.Suppressed
		} else {
			all = append(all, resource)
		}
	}
	all = append(all, others...)
	slices.SortStableFunc(all, findings.CompareByNeed)
	return all
}

// gatherDivergences makes one resource of the divergences of each address.
func gatherDivergences(all []findings.Divergence) ([]*findings.Resource, map[findings.Managed]*findings.Resource) {
	var resources []*findings.Resource
	byAddress := map[findings.Managed]*findings.Resource{}
	for _, d := range all {
		r := byAddress[d.Managed()]
		if r == nil {
			r = &findings.Resource{Status: diverged, Type: d.Type, ID: d.ID, Address: d.Address, State: d.State}
			r.Stack, r.Project, r.Tracking = d.Stack, d.Project, d.Tracking
			r.Code = d.Origin
			resources, byAddress[d.Managed()] = append(resources, r), r
		}
		addDivergence(r, d)
	}
	return resources, byAddress
}

func addDivergence(r *findings.Resource, d findings.Divergence) {
	r.Failing = r.Failing || d.Failing
	r.NextSteps = append(r.NextSteps, d.NextSteps...)
	if len(d.Path) == 0 {
		r.Reason, r.Baseline = notInState, d.Baseline
		return
	}
	r.Changes = append(r.Changes, findings.Change{
		Values: d.Values(), ForcesReplacement: d.ForcesReplacement, Risk: d.Risk, Origin: d.Origin,
		Standing: findings.Standing{Baseline: d.Baseline, Code: d.Origin},
	})
}

// heldAgainst names what a resource's live values are shown beside.
func heldAgainst(status drift.Status) string {
	if status == diverged {
		return "code"
	}
	return "state"
}
