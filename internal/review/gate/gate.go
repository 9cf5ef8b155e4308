// Package gate holds findings against a baseline, a plan and the code, which decide whether they fail the run.
package gate

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
)

// Gate decides which findings fail the run. All but FailOn may be left out.
type Gate struct {
	FailOn   FailOn
	Baseline *Baseline
	Plans    Plans
	Accepted Acceptances
}

// Assess returns a resource of the report with what the code, the baseline and the plan say of it.
// result has the true values behind it.
func (g *Gate) Assess(result *scan.Result, r findings.Resource) findings.Resource {
	r.Changes = slices.Clone(r.Changes)
	block := result.Block
	if block != nil {
		r.Code = placeOf(block.Range())
		for i, change := range result.Changes {
			r.Changes[i].Code = placeOf(block.Locate(change.Path).Range)
		}
	}
	r.KeptByCode = result.IsSettled
	if result.Code != nil {
		addCode(result, &r)
	}
	if r.Status.IsFinding() {
		r.Tracking = g.Accepted.Track(result)
		if g.Baseline != nil && !r.HasLapsed() {
			g.Baseline.rate(&r)
		}
	}
	g.Plans.review(result, &r)
	r.Failing = g.FailOn.fails(&r)
	return r
}

// addCode gives each change its origin, and says which of them the code already keeps.
func addCode(result *scan.Result, r *findings.Resource) {
	r.Code = new(findings.CodePlace(result.Code.Position()))
	r.KeptByCode = len(r.Changes) > 0
	for i, said := range result.Code.Changes {
		change := result.Changes[i]
		r.Changes[i].Configured = findings.ShowConfigured(result.Result, change.Difference, said)
		change.Path = said.Path
		place := new(findings.CodePlace(diverge.OriginOf(result.Code.Instance, change.Difference)))
		r.Changes[i].Origin, r.Changes[i].Code, r.Changes[i].KeptByCode = place, place, said.IsKept
		r.KeptByCode = r.KeptByCode && said.IsKept
	}
}

// Divergences returns those of a result.
func (g *Gate) Divergences(result *scan.Result) []findings.Divergence {
	var found []findings.Divergence
	for _, mismatch := range result.Code.Divergences() {
		d := findings.DivergenceOf(result.Result, mismatch)
		d.Origin = new(findings.CodePlace(diverge.OriginOf(result.Code.Instance, mismatch.Difference)))
		d.Tracking = g.Accepted.Track(result)
		found = append(found, g.Rate(d))
	}
	return found
}

// Rate says whether a divergence is known, and whether it fails the run.
func (g *Gate) Rate(d findings.Divergence) findings.Divergence {
	if g.Baseline != nil && !d.HasLapsed() {
		d.Baseline = g.Baseline.noveltyOf(d)
	}
	d.Failing = g.FailOn.Diverged && !d.Excused()
	return d
}

func placeOf(where hcl.Range) *findings.CodePlace {
	return new(findings.CodePlace(tfconfig.PositionOf(where)))
}
