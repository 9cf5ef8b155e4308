package report

import (
	"testing"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

func TestManyUnmanagedResourcesOfOneTypeFold(t *testing.T) {
	g := group{heading: statusHeading(drift.Unmanaged)}
	for range 40 {
		g.resources = append(g.resources, &findings.Resource{Type: "google_compute_disk"})
	}
	g.resources = append(g.resources, &findings.Resource{Type: "google_kms_crypto_key"})
	shown, folded := foldByType(g)
	if len(shown) != 4 || shown[3].Type != "google_kms_crypto_key" || folded["google_compute_disk"] != 37 {
		t.Errorf("it shows %d, and folds %v", len(shown), folded)
	}
	g.heading = riskyHeading
	if shown, _ := foldByType(g); len(shown) != 41 {
		t.Errorf("it shows %d risky findings", len(shown))
	}
}
