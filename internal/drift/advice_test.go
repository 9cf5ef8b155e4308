package drift_test

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/advice"
	"driftscan/internal/drift"
	"driftscan/internal/resource"
)

func TestAnyMixOfChangesGetsCodeThatParses(t *testing.T) {
	for _, kind := range resource.Types() {
		for seed := range uint64(60) {
			report := drift.Report{Resources: []drift.Resource{drift.RandomlyChanged(kind, seed)}}
			advice.Advisor{}.Advise(&report)
			changed := report.Resources[0]
			if len(changed.Changes) > 0 && (len(changed.NextSteps) == 0 || changed.NextSteps[0].HCL == "") {
				t.Errorf("%s, seed %d: no code for %d changes", kind, seed, len(changed.Changes))
			}
			for _, step := range changed.NextSteps {
				if _, problems := hclsyntax.ParseConfig([]byte(step.HCL), step.Action, hcl.InitialPos); problems.HasErrors() {
					t.Errorf("%s, seed %d: %v\n%s", kind, seed, problems, step.HCL)
				}
			}
		}
	}
}
