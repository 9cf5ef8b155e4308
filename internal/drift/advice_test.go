package drift_test

import (
	"testing"

	"driftscan/internal/advice"
	"driftscan/internal/advice/advicetest"
	"driftscan/internal/drift"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
)

func TestAnyMixOfChangesGetsCodeThatValidates(t *testing.T) {
	for _, kind := range resource.Types() {
		for seed := range uint64(60) {
			report := drift.Report{Resources: []drift.Resource{drift.RandomlyChanged(kind, seed)}}
			advice.Advisor{}.Advise(&report)
			changed := report.Resources[0]
			if len(changed.Changes) > 0 && (len(changed.NextSteps) == 0 || changed.NextSteps[0].HCL == "") {
				t.Errorf("%s, seed %d: no code for %d changes", kind, seed, len(changed.Changes))
			}
			for _, step := range changed.NextSteps {
				if err := advicetest.Validate(schema.Of(kind), step.HCL); err != nil {
					t.Errorf("%s, seed %d: %v\n%s", kind, seed, err, step.HCL)
				}
			}
		}
	}
}
