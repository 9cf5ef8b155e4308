package drift_test

import (
	"testing"

	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/advice"
	"driftscan/internal/testing/advicetest"
	"driftscan/internal/testing/servicestest"
)

func TestAnyMixOfChangesGetsValidCode(t *testing.T) {
	for _, resourceType := range servicestest.Catalog.Types() {
		for seed := range uint64(60) {
			result := drift.RandomlyChanged(resourceType, seed)
			steps := advice.Advisor{}.Steps(&scan.Result{Result: result})
			if len(result.Changes) > 0 && (len(steps) == 0 || steps[0].HCL == "") {
				t.Errorf("%s, seed %d: no code for %d changes", resourceType, seed, len(result.Changes))
			}
			for _, step := range steps {
				if err := advicetest.Validate(resourceType.Schema(), step.HCL); err != nil {
					t.Errorf("%s, seed %d: %v\n%s", resourceType, seed, err, step.HCL)
				}
			}
		}
	}
}
