package report

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/terminal"
)

// diverged is no status in JSON. The other formats show a resource's divergences as they do its changes,
// with the code's value in the state's place.
const diverged drift.Status = "diverged"

const notInState = "the code has it, and the state lacks it"

type managed struct{ state, address string }

// with returns the resources of one section.
func with(r *findings.Report, status drift.Status) []*findings.Resource {
	if status != diverged {
		return r.With(status)
	}
	if len(r.Divergences) == 0 {
		return nil
	}
	compared := map[managed]*findings.Resource{}
	for i, resource := range r.Resources {
		compared[managed{resource.State, resource.Address}] = &r.Resources[i]
	}
	var all []*findings.Resource
	gathered := map[managed]*findings.Resource{}
	for _, d := range r.Divergences {
		key := managed{d.State, d.Address}
		if gathered[key] == nil {
			gathered[key] = newDiverged(d, compared[key])
			all = append(all, gathered[key])
		}
		addDivergence(gathered[key], d)
	}
	return all
}

// newDiverged takes what it can from the resource as it was compared with the state, which may be nil.
func newDiverged(d findings.Divergence, compared *findings.Resource) *findings.Resource {
	r := &findings.Resource{Status: diverged, Type: d.Type, ID: d.ID, Address: d.Address, State: d.State}
	r.Code = d.Origin
	if compared != nil {
		r.Project, r.Code = compared.Project, compared.Code
	}
	return r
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

// everyResource returns all that the report has. One that has diverged is not also shown as in sync.
func everyResource(r *findings.Report) []*findings.Resource {
	others := with(r, diverged)
	byAddress := map[managed]*findings.Resource{}
	for _, resource := range others {
		byAddress[managed{resource.State, resource.Address}] = resource
	}
	var all []*findings.Resource
	for i, resource := range r.Resources {
		twin := byAddress[managed{resource.State, resource.Address}]
		if twin != nil && resource.Status == drift.InSync && !resource.Failing {
			twin.Notes, twin.Suppressed = resource.Notes, resource.Suppressed
		} else {
			all = append(all, &r.Resources[i])
		}
	}
	return append(all, others...)
}

// heldAgainst names what a resource's live values are shown beside.
func heldAgainst(r *findings.Resource) string {
	if r.Status == diverged {
		return "code"
	}
	return "state"
}

// codeCoverage says how much of the code the verdict covers.
func codeCoverage(r *findings.Report) string {
	switch {
	case r.Code == nil && r.SuggestedConfig != "":
		return "The code was not compared: --config " + r.SuggestedConfig + " would do it."
	case r.Code == nil:
		return "The code was not compared."
	}
	text := fmt.Sprintf("Code: %d of %s evaluated", r.Code.Evaluated,
		terminal.Plural(r.Code.Evaluated+r.Code.Unevaluated, "argument"))
	gaps := tally{
		{r.Code.Unexpanded, "resource(s) whose code could not be worked out"},
		{len(statesWithoutCode(r)), "state(s) with no code"},
	}.String()
	if gaps != "" {
		text += "; " + gaps
	}
	return text + "."
}

// statesWithoutCode is empty if no code was compared at all, which the verdict says.
func statesWithoutCode(r *findings.Report) []string {
	if r.Code == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.States), func(state string) bool {
		_, hasCode := slices.BinarySearch(r.Code.States, state)
		return hasCode
	})
}

const targetCaveat = "-target also applies whatever its targets depend on, so read the plan before you say yes."

// needsTargetCaveat reports whether any of the steps is an apply that changes the cloud.
func needsTargetCaveat(steps []findings.Step) bool {
	return slices.ContainsFunc(steps, func(step findings.Step) bool { return step.Action == "undo" })
}

const (
	patchTitle  = "What driftscan fix would write"
	patchCaveat = "Risky changes, and hunks that hold a masked value, are left out."
)

// shownPatch is for reading, so it has plain line ends and no byte-order mark.
func shownPatch(r *findings.Report) string {
	plain := strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(r.Patch)
	return inertLinesOf(strings.Split(strings.TrimSuffix(plain, "\n"), "\n"))
}
