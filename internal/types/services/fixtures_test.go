package services_test

import (
	"testing"

	"driftscan/internal/testing/fixture"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

// forEachFixture fails for a type that has none.
func forEachFixture(t *testing.T, test func(*testing.T, *fixture.Fixture)) {
	for _, resourceType := range fixture.Types(services.All()) {
		t.Run(resourceType.Name, func(t *testing.T) {
			t.Parallel()
			test(t, load(t, resourceType))
		})
	}
}

func load(t *testing.T, resourceType *catalog.Type) *fixture.Fixture {
	t.Helper()
	f, err := fixture.Load(resourceType)
	if err != nil {
		t.Fatal(err)
	}
	if len(f.Objects) == 0 {
		t.Fatalf("the fixture has no objects. Run: go run ./tools/fixtures %s", resourceType)
	}
	return f
}

func report(t *testing.T, f *fixture.Fixture, faults []string) {
	t.Helper()
	for _, fault := range faults {
		t.Error(fault)
	}
	if len(faults) > 0 {
		t.Logf("A fixture has only the API fields that were read when it was made. "+
			"If the definition reads others now, run: go run ./tools/fixtures %s", f.Type)
	}
}

func TestEachTypeIsReadAsTheProviderReadsIt(t *testing.T) {
	forEachFixture(t, func(t *testing.T, f *fixture.Fixture) { report(t, f, f.Disagreements()) })
}

func TestEachFixtureSetsEveryAttribute(t *testing.T) {
	forEachFixture(t, func(t *testing.T, f *fixture.Fixture) { report(t, f, f.Coverage().Faults) })
}
