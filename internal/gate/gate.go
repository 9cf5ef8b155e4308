// Package gate holds findings against a baseline, a plan and the code, which decide whether they fail the run.
package gate

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/terraform/tfconfig"
)

// Gate decides which findings fail the run. All but FailOn may be left out.
type Gate struct {
	FailOn   FailOn
	Baseline *Baseline
	Plan     *Plan
	Code     tfconfig.Code
}

// Assess returns a resource of the report with what the code, the baseline and the plan say of it.
// result has the true values behind it.
func (g *Gate) Assess(result *drift.Result, r findings.Resource) findings.Resource {
	r.Changes = slices.Clone(r.Changes)
	block := g.Code.Find(result.Instance)
	if block != nil {
		r.Code = placeOf(block.Range())
		for i, change := range result.Changes {
			r.Changes[i].Code = placeOf(block.Locate(change.Path).Range)
		}
	}
	if g.Baseline != nil && r.Status.IsFinding() {
		g.Baseline.rate(&r)
	}
	if g.Plan != nil {
		g.Plan.review(result, &r, block)
	}
	r.Failing = g.FailOn.fails(&r)
	return r
}

func placeOf(where hcl.Range) *findings.CodePlace {
	return new(findings.CodePlace(tfconfig.PlaceOf(where)))
}
